"""Source-side TM analysis, and rebuilding the suggestions that a delivery did not keep."""
