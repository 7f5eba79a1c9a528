"""Scorers that need no labels."""
