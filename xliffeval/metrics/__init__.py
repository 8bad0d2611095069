"""Batches of strings to numbers. Nothing here knows of files or origins."""
