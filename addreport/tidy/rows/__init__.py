"""The rows that are not individuals."""
