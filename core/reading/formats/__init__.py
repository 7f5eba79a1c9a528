"""One reader a file format. Each gives a `Table` and interprets nothing."""
