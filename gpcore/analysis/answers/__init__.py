"""What a fit says to a question."""
