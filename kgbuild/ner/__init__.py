"""Names in a paper. Private."""
