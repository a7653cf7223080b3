"""The graph as a web site and a SPARQL endpoint. Private."""
