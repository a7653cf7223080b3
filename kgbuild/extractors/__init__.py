"""Input files to papers. Private."""
