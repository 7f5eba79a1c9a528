"""The seeded generator of the simulated sample logs."""
