"""What the log says about the process, as tables."""
