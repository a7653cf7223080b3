"""SPARQL over a finished graph. Private."""
