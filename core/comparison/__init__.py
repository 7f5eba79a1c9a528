"""Two groups of cases, and what tells them apart."""
