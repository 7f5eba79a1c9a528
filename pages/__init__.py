"""The dashboard's pages. Each connects widgets to functions in core."""
