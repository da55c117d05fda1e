"""The steps that the user asked for: a TidyTable to a Dataset."""
