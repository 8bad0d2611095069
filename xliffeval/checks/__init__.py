"""What is wrong in a translation: one set of checks for every command that asks."""
