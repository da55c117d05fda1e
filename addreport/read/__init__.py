"""One module for each format: bytes to cells. It knows nothing of groups."""
