"""Data loaders, networks, trainers and export. Private; needs the `train` extra."""
