"""The data under their design, and the linear model that compares the groups."""
