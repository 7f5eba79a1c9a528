"""Scores, ranks and their reasons."""
