"""A run: inputs, per-paper analysis, stored state and outputs. Private."""
