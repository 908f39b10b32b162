"""Random tables in random dialects read back as they were written."""

import csv
import io
import random
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

from gpcore.errors import InputError
from gpcore.tables import read_table

NAMES = ["time", "Température", "flow rate", "CO2 (ppm)", "a, b", "y", "cost €", "site"]
WORDS = ["north", "Zürich", "two words", "with, comma", 'say "hi"', "a;b"]
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%d %b %Y", "%m/%d/%Y %I:%M %p"]


def random_column(rng, kind, rows, decimal):
    """Values, and the cells that spell them."""
    if kind == "text":
        values = rng.choices(WORDS, k=rows)
        return pd.Series(values), values
    if kind == "date":
        spelling = rng.choice(DATES)
        minutes = [1440 * 20, *rng.sample(range(10**7), rows - 1)]  # The 21st settles the order.
        cells = list(pd.to_datetime(minutes, unit="m", origin="2001-01-01").strftime(spelling))
        return pd.Series(pd.to_datetime(cells, format=spelling).as_unit("us")), cells
    spelling, scale = rng.choice([".2f", ",.1f", ".6e", ".4f"]), 10 ** rng.randint(0, 6)
    cells = [format(rng.gauss(0, scale), spelling) for _ in range(rows)]
    values = [float(cell.replace(",", "")) for cell in cells]
    if decimal == ",":
        cells = [cell.translate(str.maketrans(".,", ",.")) for cell in cells]
    for i in rng.sample(range(rows), rows // 5):
        values[i], cells[i] = np.nan, rng.choice(["NA", "?", "***"])
    return pd.Series(values), cells


def random_file(rng):
    separator, rows = rng.choice(",;\t| "), rng.randint(3, 40)
    decimal = "." if separator == "," else rng.choice(".,")
    kinds = ["number", *rng.choices(["number", "number", "date", "text"], k=rng.randint(1, 4))]
    rng.shuffle(kinds)
    columns = [random_column(rng, kind, rows, decimal) for kind in kinds]
    names = rng.sample(NAMES, len(kinds))
    text = io.StringIO()
    text.write(rng.choice(["", "Results of the run\n\n", "# made in 2020, by hand\n"]))
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n")
    writer.writerows([names, *zip(*(cells for _, cells in columns), strict=True)])
    text.write(rng.choice(["", "\n\n", "\nSource: our own work\n"]))
    data = text.getvalue().replace("\n", rng.choice(["\n", "\r\n", "\r"]))
    frame = pd.DataFrame({name: values for name, (values, _) in zip(names, columns, strict=True)})
    return data.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])), frame


@pytest.mark.parametrize("seed", [*range(150), 1148, 2708])
def test_random_dialects(seed):
    data, frame = random_file(random.Random(seed))
    pd.testing.assert_frame_equal(read_table(data).frame, frame, check_exact=True)


def damaged(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 12)):
        at = rng.randrange(len(data) + 1)
        junk = rng.choice([rng.randbytes(2), b'"', b"\n", b",", b" ", b"#", b"-999", b""])
        data[at : at + rng.choice([0, 1, 5, 200])] = junk
    return bytes(data)


def test_damaged_files_give_a_table_or_an_input_error():
    rng, kinds = random.Random(0), set()
    for _ in range(150):
        with suppress(InputError):
            kinds.update(map(str, read_table(damaged(rng, random_file(rng)[0])).frame.dtypes))
    assert kinds == {"float64", "datetime64[us]", "str"}
