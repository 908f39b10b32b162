"""A model conditioned on a data set, and what it predicts in the data's own units."""
