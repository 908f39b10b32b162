"""Gaussian process regression, on arrays and on tables.

The names of `gpcore.api` load at their first use, so that the dashboard's server can start sooner.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gpcore.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        if name.isidentifier() and find_spec(f"gpcore.{name}"):
            return import_module(f"gpcore.{name}")
        globals()[name] = found = getattr(import_module("gpcore.api"), name)
        return found

    def __dir__() -> list[str]:
        return import_module("gpcore.api").__all__
