"""A Document as LaTeX."""
