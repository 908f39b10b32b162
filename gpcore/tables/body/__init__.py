"""The rows of data, split into columns and rid of what is not data."""
