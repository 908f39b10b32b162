"""A Python script that rebuilds a fit from the user's own file. Their text enters only by repr."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.warp import Warp
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.parameters import form_of
from gpcore.analysis.storage.saving import Analysis
from gpcore.errors import InputError
from gpcore.kernels import Kernel, Product, Sum
from gpcore.solvers import as_solver

_OPENING = '''"""Reproduces a Gaussian process fit. Run it beside the data file."""

import gpcore as gp'''
_WIDTH = 68  # of a bracket's line, which leaves room within 100 for its name and indentation


def script(analysis: Analysis) -> str:
    fit, source = analysis.fit, analysis.source
    options = {**analysis.recipe.reading, "row_numbers": source.table.options.get("row_numbers")}
    options = {name: value for name, value in options.items() if value not in (None, [], {})}
    reading = [repr(source.name), *_keywords(options)]
    tables: dict[str, str] = {}  # the definitions of long lists, by name
    steps = [
        f"frame = {_block('gp.read_table(', reading, ')')}.frame",
        *(f"frame = gp.add_round(frame, {_literal(runs)})" for runs in analysis.recipe.rounds),
        *_row_choice(analysis.recipe, tables),
        "",
        "# These values are for standardised columns. To fit afresh, call gp.fit(frame, x, y).",
        *(line for at in range(len(fit.rivals)) for line in _fit_lines(fit, at + 1, tables)),
        *_fit_lines(fit, 0, tables),
        "",
        "# Any DataFrame of the inputs will do here.",
        "print(fit.predict(fit.dataset.frame.head(10)))",
    ]
    body = "\n".join(steps)
    if tables:  # In a function, the steps can come before the numbers that they use.
        main = "\ndef main():\n" + textwrap.indent(body + "\nreturn fit", "    ") + "\n"
        body = "\n\n".join([main, *tables.values(), "fit = main()"])
    return f"{_OPENING}\n\n{body}\n"


def _named(tables: dict[str, str], name: str, comment: str, values: Iterable[Any]) -> str:
    """Define `name` in `tables`, as a list that fills its lines."""
    texts = [repr(each) for each in values]
    # Short items share lines. A long one, such as a row of a table, starts its own.
    rows = [", ".join(texts)] if max(map(len, texts), default=0) < 30 else texts
    lines = (textwrap.fill(f"{row},", 96, subsequent_indent=" " * (rows is texts)) for row in rows)
    items = textwrap.indent("\n".join(lines), "    ")
    tables[name] = f"# {comment}\n{name} = [\n{items}\n]"
    return name


def _block(opening: str, items: Iterable[str], closing: str) -> str:
    """Items in brackets: on one line if that is short, or else one to a line."""
    items = list(items)
    if len(line := opening + ", ".join(items) + closing) < _WIDTH:
        return line
    body = "".join("    " + item.replace("\n", "\n    ") + ",\n" for item in items)
    return f"{opening}\n{body}{closing}"


def _literal(value: Any) -> str:
    if isinstance(value, Mapping):
        return _block("{", (f"{_literal(k)}: {_literal(v)}" for k, v in value.items()), "}")
    if isinstance(value, list | tuple):
        items = [_literal(each) for each in value]
        if len(items) > 3 and all(isinstance(each, int | float) for each in value):
            items = [
                line.rstrip(",")
                for line in textwrap.wrap(", ".join(items), _WIDTH, break_on_hyphens=False)
            ]
        return _block("[", items, "]")
    return repr(value.item() if isinstance(value, np.generic) else value)


def _keywords(arguments: Mapping[str, Any]) -> list[str]:
    if not all(name.isidentifier() for name in arguments):
        raise InputError(f"These are not all names of options: {list(arguments)}.")
    return [f"{name}={_literal(value)}" for name, value in arguments.items()]


def _kernel_source(kernel: Kernel) -> str:
    if isinstance(kernel, Sum | Product):
        parts = f"\n{kernel.sign.lstrip()}".join(map(_kernel_source, kernel.parts))
        return "(\n    " + parts.replace("\n", "\n    ") + "\n)"
    return _call(kernel.to_dict())


def _call(description: Mapping[str, Any]) -> str:
    arguments = {name: value for name, value in description.items() if name != "kind"}
    return _block(f"gp.{description['kind']}(", _keywords(arguments), ")")


def _fit_lines(whole: Fit, member: int, tables: dict[str, str]) -> Iterator[str]:
    """The lines that define `fit`, or one of its rivals."""
    fit, suffix = whole.members[member], f"_{member}" * (member > 0)
    yield f"kernel = {_kernel_source(fit.model.kernel)}"
    yield f"model = gp.GP(kernel, likelihood={_call(fit.model.likelihood.to_dict())})"
    arguments = _block("gp.Fit.of(", _fit_arguments(fit, suffix, tables), ")")
    yield f"rival{suffix} = {arguments}\n" if member else f"fit = {arguments}"


def _fit_arguments(fit: Fit, suffix: str, tables: dict[str, str]) -> Iterator[str]:
    record, encoding = fit.to_record(), fit.encoding
    yield "frame"
    yield from _keywords({k: v for k, v in vars(fit.dataset.roles).items() if v not in (None, ())})
    yield "model=model"
    if warps := encoding.warps.items():
        calls = (
            f"{_literal(k)}: {_block('gp.Warp(', _keywords(_set_in(w)), ')')}" for k, w in warps
        )
        yield _block("warps={", calls, "}")
    if profile := encoding.noise_profile:
        points = "The noise is set at these standardised inputs."
        weights = "The weight of each of those points in the log of the noise variance."
        arguments = [
            _kernel_source(profile.kernel),
            "points="
            + _named(tables, f"NOISE_POINTS{suffix}", points, np.array(profile.points).tolist()),
            "weights="
            + _named(tables, f"NOISE_WEIGHTS{suffix}", weights, map(float, profile.weights)),
            *_keywords({"offset": profile.offset, "doubt": profile.doubt}),
        ]
        yield _block("noise_profile=gp.NoiseProfile(", arguments, ")")
    if not encoding.is_centred:
        yield "centred=False"
    if fit.plausible:
        yield _block("plausible=[", _plausible_models(fit, suffix, tables), "]")
    if fit.rivals:
        pairs = (f"({float(share)!r}, rival_{at})" for at, (share, _) in enumerate(fit.rivals, 1))
        yield _block("rivals=[", pairs, "]")
    name, options = record["solver"]["name"], record["solver"]["options"]
    if fit.solver != as_solver(name):
        yield _block(f"solver=gp.solvers.SOLVERS[{name!r}](", _keywords(options), ")")
    elif name != "auto":
        yield f"solver={name!r}"


def _set_in(warp: Warp) -> dict[str, Any]:
    return {name: value for name, value in vars(warp).items() if value is not None}


def _plausible_models(fit: Fit, suffix: str, tables: dict[str, str]) -> Iterator[str]:
    """Other settings of the model as a table of numbers, and other forms of model in full."""
    settings = []
    for weight, model in fit.plausible:
        if form_of(model) == form_of(fit.model):
            settings.append([weight, *(each.value for each in model.parameters)])
        else:
            parts = _kernel_source(model.kernel), f"likelihood={_call(model.likelihood.to_dict())}"
            yield _block("(", [repr(float(weight)), _block("gp.GP(", parts, ")")], ")")
    comment = "Predictions average over these: [weight, the values of the model's parameters]."
    table = _named(tables, f"SETTINGS{suffix}", comment, np.array(settings).tolist())
    yield f"*((weight, model.with_values(values)) for weight, *values in {table})"


def _row_choice(recipe: Recipe, tables: dict[str, str]) -> Iterator[str]:
    """Lines that keep the recipe's rows. Those with a missing value need none."""
    if rows := sorted({*recipe.outliers, *recipe.strays}):
        if "\n" in (source := _literal(rows)):
            source = _named(tables, "LEFT_OUT", "The rows that the fit does not use.", rows)
        yield f"frame = frame.drop(index={source})"
    for name, each in recipe.filters.items():
        column = f"frame[{_literal(name)}]"
        if each.test == "between":
            ends = zip((">=", "<="), each.values, strict=True)
            tests = [f"{column} {sign} {_literal(end)}" for sign, end in ends if end is not None]
        else:
            test = f"{column}.isin({_literal([text for text in each.values if text is not None])})"
            test = f"({test} | {column}.isna())" if None in each.values else test
            tests = [test if each.test == "only" else f"~{test}"]
        yield from (f"frame = frame[{test}]" for test in tests)
