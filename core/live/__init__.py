"""Scoring one case at a time, as it arrives."""
