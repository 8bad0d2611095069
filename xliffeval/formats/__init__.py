"""One module per file format. Each lists what it offers in `FORMATS`, as a plugin does."""
