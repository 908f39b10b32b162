"""The numbers behind each chart."""
