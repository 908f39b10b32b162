"""Rows to predict at, from typed text or from a file."""

import re
from dataclasses import replace
from typing import Any

from gpcore.analysis.data.encoding import Encoding
from gpcore.errors import InputError
from gpcore.tables import Table, read_table


def typed_inputs(encoding: Encoding, text: str) -> Table:
    """One row a line, with semicolons between inputs; for one input, any list of values."""
    scales = encoding.inputs
    if len(scales) == 1:
        text = re.sub(r",?\s+|;" if scales[0].kind == "number" else ";", "\n", text)
    names = {f"column {i + 1}": scale for i, scale in enumerate(scales)}
    kinds = {name: scale.kind for name, scale in names.items()}
    if any(line.count(";") != len(scales) - 1 for line in text.splitlines() if line.strip()):
        raise InputError(f"Each line needs {len(scales)} values, with semicolons between them.")
    table = read_table(text.encode(), separator=";", header_row=0, column_types=kinds)

    def renamed(note: str) -> str:
        return re.sub(r"(?<=“)column \d+(?=”)", lambda found: names[found[0]].name, note)

    return replace(
        table,
        frame=table.frame.rename(columns={name: scale.name for name, scale in names.items()}),
        assumptions=[replace(each, text=renamed(each.text)) for each in table.assumptions],
    )


def read_inputs(encoding: Encoding, content: bytes, options: dict[str, Any]) -> Table:
    """A file of new inputs. Its other columns come back as they were: 007 stays 007."""
    table = read_table(content, **options)
    numeric = {scale.name for scale in encoding.inputs if scale.kind != "text"}
    texts, codes = dict(options.get("column_types") or {}), set(options.get("keep_codes") or ())
    for other in filter(None, (each.alternative for each in table.assumptions)):
        kinds = (other.get("column_types") or {}).items()
        texts |= {name: kind for name, kind in kinds if kind == "text" and name not in numeric}
        codes |= set(other.get("keep_codes") or ()) - numeric
    if not texts and not codes:
        return table
    return read_table(content, **options | {"column_types": texts, "keep_codes": sorted(codes)})
