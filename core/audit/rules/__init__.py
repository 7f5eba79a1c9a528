"""Named conditions, the cases that they hit, and the evidence."""
