"""The local page: a thin face over the API."""
