"""Any `Result` to the terminal, JSON, XLSX or HTML."""
