"""A script's steps: read the file, choose the rows, fit, and ask."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.storage.saving import Analysis
from gpcore.analysis.storage.script.model import model_lines, role_arguments
from gpcore.analysis.storage.script.source import block, keywords, literal, named

type Call = tuple[str, dict[str, Any]]  # a function of `gpcore.questions`, and its arguments

_OPENING = '''"""Reproduces a Gaussian process analysis. Run it beside the data file."""

import gpcore as gp'''


def script(analysis: Analysis, questions: Sequence[Call] = (), is_found: bool = False) -> str:
    """If the fit `is_found` by the search, so does the script; otherwise it sets each value."""
    fit, source, recipe = analysis.fit, analysis.source, analysis.recipe
    options = {**recipe.reading, "row_numbers": source.table.options.get("row_numbers")}
    options = {name: value for name, value in options.items() if value not in (None, [], {})}
    finds_strays = recipe.likelihood is None and fit.dataset.y not in recipe.transforms  # in gp.fit
    searches = is_found and not (finds_strays and recipe.keeps_strays)
    left_out = {*recipe.outliers, *(() if searches and finds_strays else recipe.strays)}
    tables: dict[str, str] = {}  # the definitions of long lists, by name
    steps = [
        f"frame = {block('gp.read_table(', [repr(source.name), *keywords(options)], ')')}.frame",
        *(f"frame = gp.add_round(frame, {literal(runs)})" for runs in recipe.rounds),
        *_row_choice(recipe, sorted(left_out), tables),
        *([_search_line(analysis)] if searches else ["", *model_lines(fit, tables)]),
        "",
        'print(*gp.headlines(fit), sep="\\n")',
        *(_question_line(*each) for each in questions),
        "print(fit.predict(fit.dataset.frame.head()))  # Any DataFrame of the inputs will do.",
    ]
    body = "\n".join(steps)
    if tables:  # In a function, the steps can come before the numbers that they use.
        main = "\ndef main():\n" + textwrap.indent(body + "\nreturn fit", "    ") + "\n"
        body = "\n\n".join([main, *tables.values(), "fit = main()"])
    return f"{_OPENING}\n\n{body}\n"


def _search_line(analysis: Analysis) -> str:
    recipe, dataset = analysis.recipe, analysis.fit.dataset
    arguments = role_arguments(analysis.fit)
    if dataset.roles.subject is not None:  # Otherwise they would be guessed.
        arguments["groups"] = dataset.roles.groups
    settled = {
        "mean": None if recipe.mean == "constant" else recipe.mean,
        "likelihood": recipe.likelihood,
        "transforms": recipe.transforms_of(dataset) or None,
        "changes": recipe.changes,
    }
    arguments |= {name: each for name, each in settled.items() if each is not None}
    return f"fit = {block('gp.fit(', ['frame', *keywords(arguments)], ')')}"


def _question_line(kind: str, arguments: dict[str, Any]) -> str:
    return f"print({block(f'gp.questions.{kind}(', ['fit', *keywords(arguments)], ')')}.sentence)"


def _row_choice(recipe: Recipe, rows: list[Any], tables: dict[str, str]) -> Iterator[str]:
    """Lines that drop `rows` and filter the rest. Those with a missing value need none."""
    if rows:
        if "\n" in (source := literal(rows)):
            source = named(tables, "LEFT_OUT", "The rows that the fit does not use.", rows)
        yield f"frame = frame.drop(index={source})"
    for name, each in recipe.filters.items():
        column = f"frame[{literal(name)}]"
        if each.test == "between":
            ends = zip((">=", "<="), each.values, strict=True)
            tests = [f"{column} {sign} {literal(end)}" for sign, end in ends if end is not None]
        else:
            test = f"{column}.isin({literal([text for text in each.values if text is not None])})"
            test = f"({test} | {column}.isna())" if None in each.values else test
            tests = [test if each.test == "only" else f"~{test}"]
        yield from (f"frame = frame[{test}]" for test in tests)
