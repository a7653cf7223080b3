"""An output folder in other formats. Private."""
