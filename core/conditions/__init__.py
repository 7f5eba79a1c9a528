"""Predicates on cases. A filter keeps the cases that meet one."""
