"""What the model shows: coordinates, coefficients, new samples and descriptive statistics."""
