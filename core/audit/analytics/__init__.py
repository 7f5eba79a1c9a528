"""The classic audit tests on case amounts."""
