"""The steps that the user asked for: a Table to a Dataset."""
