"""Fitting the model again: folds, the bootstrap and permutations."""
