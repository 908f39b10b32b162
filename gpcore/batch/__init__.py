"""One analysis, applied to other files."""
