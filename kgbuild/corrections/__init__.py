"""What the user knows better than the models. Private."""
