"""Detectors that judge a case by how far it lies from others."""
