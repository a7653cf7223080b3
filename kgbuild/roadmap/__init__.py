"""The directed graph of methods. Private."""
