"""Outliers, skewness, normality and influence."""
