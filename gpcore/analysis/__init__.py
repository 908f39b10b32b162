"""The fit in the user's units: columns in, answers out."""
