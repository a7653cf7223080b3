"""Which methods a paper compares. Private."""
