"""Figures of groups of rows: speeds, gains, their intervals, adjustment and power."""
