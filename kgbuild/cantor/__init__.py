"""Which methods a paper compares, and which it says extend others. Private."""
