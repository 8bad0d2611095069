"""Blind sheets for raters to fill in."""
