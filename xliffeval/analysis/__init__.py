"""From a table to a `Result`.

Queries run on polars' in-memory engine: the streaming one adds floats up in an order that changes
from run to run, and both sides of a bill must get the same figures.
"""
