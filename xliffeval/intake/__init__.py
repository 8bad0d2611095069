"""From paths, folders and packages to one scored table."""
