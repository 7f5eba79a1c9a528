"""Checking cases against a model of the process, and discovering such a model."""
