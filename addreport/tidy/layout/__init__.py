"""Where the table stands in its file, and which way it runs."""
