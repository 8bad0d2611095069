"""The local page: a thin face over the API, for people who never open a terminal."""
