"""The graph as RDF. Private."""
