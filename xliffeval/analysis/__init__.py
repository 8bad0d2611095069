"""From a table to a `Result`."""
