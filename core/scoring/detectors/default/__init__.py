"""The default scorer. docs/ranking.md gives the method."""
