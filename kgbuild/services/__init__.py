"""Clients for arXiv and OpenAlex. Private."""
