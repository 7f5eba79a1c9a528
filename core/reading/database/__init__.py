"""A table or query in PostgreSQL becomes an extract, which is then read like any file."""
