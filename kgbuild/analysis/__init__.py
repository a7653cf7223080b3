"""Trends, impact and recommendations, computed from a finished graph. Private."""
