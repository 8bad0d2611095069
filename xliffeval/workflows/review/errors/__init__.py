"""Error annotations."""
