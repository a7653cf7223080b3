"""One method's roadmap: chosen from a finished graph, laid out and written. Private."""
