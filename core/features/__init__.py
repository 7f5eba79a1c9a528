"""Cases as rows of numbers, each with a name that a person can read."""
