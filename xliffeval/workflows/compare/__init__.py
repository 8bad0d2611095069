"""MT engines side by side, against references."""
