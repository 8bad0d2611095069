"""Who did which work: links the versions of each document, and credits each segment once."""
