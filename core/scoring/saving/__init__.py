"""Models as files that hold only data, and what a model must know of the log it came from."""
