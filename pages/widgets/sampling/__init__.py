"""The Audit page's sampling."""
