"""Any input as one table."""
