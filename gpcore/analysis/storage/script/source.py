"""Values as Python source. A user's text enters only by repr."""

import math
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from gpcore.errors import InputError

_WIDTH = 76  # of a bracket's line, which leaves room within 100 for its name and indentation


def named(tables: dict[str, str], name: str, comment: str, values: Iterable[Any]) -> str:
    """Define `name` in `tables`, as a list that fills its lines."""
    texts = [repr(each) for each in values]
    # Short items share lines. A long one, such as a row of a table, starts its own.
    rows = [", ".join(texts)] if max(map(len, texts), default=0) < 30 else texts
    lines = (textwrap.fill(f"{row},", 96, subsequent_indent=" " * (rows is texts)) for row in rows)
    items = textwrap.indent("\n".join(lines), "    ")
    tables[name] = f"# {comment}\n{name} = [\n{items}\n]"
    return name


def block(opening: str, items: Iterable[str], closing: str) -> str:
    """Items in brackets: on one line if that is short, or else one to a line."""
    items = list(items)
    if len(line := opening + ", ".join(items) + closing) < _WIDTH:
        return line
    body = "".join("    " + item.replace("\n", "\n    ") + ",\n" for item in items)
    return f"{opening}\n{body}{closing}"


def literal(value: Any) -> str:
    if isinstance(value, Mapping):
        return block("{", (f"{literal(k)}: {literal(v)}" for k, v in value.items()), "}")
    if isinstance(value, list | tuple):
        items = [literal(each) for each in value]
        if len(items) > 3 and all(isinstance(each, int | float) for each in value):
            items = [
                line.rstrip(",")
                for line in textwrap.wrap(", ".join(items), _WIDTH, break_on_hyphens=False)
            ]
        return block("[", items, "]")
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return repr(value.item() if isinstance(value, np.generic) else value)


def keywords(arguments: Mapping[str, Any]) -> list[str]:
    if not all(name.isidentifier() for name in arguments):
        raise InputError(f"These are not all names of options: {list(arguments)}.")
    return [f"{name}={literal(value)}" for name, value in arguments.items()]
