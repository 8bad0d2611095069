"""Puts reviewers' corrections back into copies of the CAT files."""
