"""The command: a thin layer over the library."""
