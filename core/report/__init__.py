"""The workpaper and its re-performance."""
