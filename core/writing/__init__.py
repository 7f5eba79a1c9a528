"""Logs and tables out, as files that other programs open."""
