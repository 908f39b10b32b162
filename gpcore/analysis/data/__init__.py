"""The chosen columns and rows, and how they become the numbers that a GP sees."""
