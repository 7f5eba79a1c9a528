"""Scorers that learn from labels."""
