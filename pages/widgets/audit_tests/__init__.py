"""The Audit page's tests on amounts and numbers."""
