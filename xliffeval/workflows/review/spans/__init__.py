"""Word-level marks."""
