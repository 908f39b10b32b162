"""A Python script that repeats an analysis on the user's own file."""

from gpcore.analysis.storage.script.steps import script

__all__ = ["script"]
