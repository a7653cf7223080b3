"""What a paper did with each name. Private."""
