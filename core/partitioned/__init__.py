"""Logs larger than one machine: split by case, counted in parts, and merged."""
