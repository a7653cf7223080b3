"""The public functions. Each imports its machinery when called, so that importing kgbuild stays quick."""
