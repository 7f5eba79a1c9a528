"""The tabs of the Behaviour page."""
