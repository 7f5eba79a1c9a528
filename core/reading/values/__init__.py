"""Text to times and numbers, settled from the whole column."""
