"""The Rules tab, and hits on other pages."""
