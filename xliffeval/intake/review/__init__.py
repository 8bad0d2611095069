"""From rating sheets, error tables and marked text to the tables that `review` analyses."""
