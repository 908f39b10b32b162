"""From the results of a first design to an analysis, as if they had come in a file."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.roles import Roles
from gpcore.analysis.data.source import Source
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search import Given, search, winner
from gpcore.errors import InputError
from gpcore.tables import column_kind, to_csv
from gpcore.tables.cells import MISSING_TEXT

FILE_NAME = "experiment.csv"
_FORMULA_SIGNS = "=", "+", "-", "@"


def first_fit(runs: pd.DataFrame, roles: Roles) -> tuple[Source, Recipe, Fit]:
    """The runs become a file, so that the script and the reading options work as for any other."""
    runs = runs if "round" in runs else runs.assign(round=1)
    kinds = {name: column_kind(column) for name, column in runs.items()}
    reading = {"header_row": 1, "column_types": kinds, "keep_footer": True, "decimal": "."}
    source = Source.read(FILE_NAME, to_csv(runs), reading)
    recipe = Recipe(roles, reading, keeps_strays=True)
    dataset = recipe.dataset(source.table.frame)
    return source, recipe, winner(search(dataset, Given.of(recipe, dataset)))


def require_writable(names: Sequence[str], bounds: Mapping[str, Sequence[Any]]) -> None:
    """Say so before any run is made, if the columns or categories would not survive in a file."""
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"“{repeated[0]}” is named twice. Give each column its own name.")
    categories = (each for ends in bounds.values() for each in ends if isinstance(each, str))
    for text in *names, *categories:
        if text in MISSING_TEXT or text.startswith(_FORMULA_SIGNS):
            raise InputError(
                f"A spreadsheet would take “{text}” for a blank or a formula. Choose another name."
            )
