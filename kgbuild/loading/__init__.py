"""An output folder into a triple store. Private."""
