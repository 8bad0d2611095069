"""Sets up a productivity test."""
