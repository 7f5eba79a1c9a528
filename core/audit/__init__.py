"""Rules, audit tests and sampling."""
