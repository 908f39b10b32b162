"""What a fit says to a question, and where to measure next."""
