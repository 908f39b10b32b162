"""Gaussian process regression, on arrays and on tables."""
