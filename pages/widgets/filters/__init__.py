"""Filters, as every page shows and edits them."""
