"""Groups of similar cases, and the rules that cases follow."""
