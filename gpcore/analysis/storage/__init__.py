"""Whole analyses, as saved files and as scripts."""
