"""Separators, headers, preambles and footers: one small file for each kind."""

import numpy as np
import pandas as pd
import pytest

from gpcore.errors import InputError
from gpcore.tables import read_table

XY = {"x": [1.0, 3.0, 5.0], "y": [2.5, 4.5, 6.5]}
BODY = "1,2.5\n3,4.5\n5,6.5\n"
NAN = np.nan


def assert_reads(text, expected, **options):
    table = read_table(text.encode(), **options)
    pd.testing.assert_frame_equal(table.frame, pd.DataFrame(expected), check_exact=True)
    return table


SAME_TABLE = {
    "semicolons": "x;y\n1;2,5\n3;4,5\n5;6,5",
    "pasted": "x\ty\r\n1\t2.5\r\n3\t4.5\r\n5\t6.5\r\n",
    "old mac": "x,y\r1,2.5\r3,4.5\r5,6.5",
    "markdown": "| x | y |\n|:-|-:|\n| 1 | 2.5 |\n| 3 | 4.5 |\n| 5 | 6.5 |",
    "aligned": "A title\n-------\n\n  x    y\n--------\n  1  2.5\n  3\t4.5\n  5 6.5\n",
    "padded quotes": '"x" , "y"\n"1", "2.5"\n"3", "4.5"\n"5", "6.5"',
    "declared separator": "sep=;\nx;y\n1;2.5\n3;4.5\n5;6.5",
    "padded title": "Results,\n,\nx,y\n" + BODY,
    "keys and values": "Operator,Ada\nSerial,123\nx,y\n" + BODY,
    "long preamble": "".join(f"Setting {i}: {i} Hz\n" for i in range(900)) + "x,y\n" + BODY,
    "commented header": "# made by hand\n# x y\n1 2.5\n3 4.5\n# a pause\n5 6.5",
    "row commented out": "x,y\n1,2.5\n#2,9\n3,4.5\n5,6.5",
    "units": "x,y\ns,m/s\n" + BODY,
    "several header rows": "x,y\n,adjusted\n,[ppm]\n" + BODY,
    "labelled header": "Points:  3\n\nData:  x  y\n1  2.5\n3  4.5\n5  6.5",
    "annotated row": "x y\n1 2.5\n3 4.5\n5 6.5 provisional",
    "no units": "x,y\n-,-\n" + BODY,
    "groups": "Run,Run\nx,y\n" + BODY,
    "footer": "x,y\n" + BODY + "\nSource: a survey, 2020\nEnd of file",
    "total": "x,y\n" + BODY + "Total,13.5",
    "bold total": "| x | y |\n|-|-:|\n| 1 | 2.5 |\n| 3 | **4.5** |\n| 5 | 6.5 |\n| **Total** | 9 |",
    "mixed line ends": "x,y\r\n1,2.5\r3,4.5\n5,6.5\r\n",
    "empty rows and columns": ",x,,y,\n,1,,2.5,\n,,,,\n,3,,4.5,\n  \n,5,,6.5,\n,,,,\n",
    "trailing separators": "x,y\n1,2.5,\n3,4.5,\n5,6.5,",
    "joined files": "x,y\n1,2.5\nx,y\n3,4.5\n5,6.5",
    "more settings than rows": "Slit,2\nSpeed,200\nGain,3\nScans,8\nLamp,1\n\nx,y\n" + BODY,
    "summary above": "id,peak\n7,6.5\n\nx,y\n(s),(N)\n" + BODY,
    "another table below": "x,y\n" + BODY + "\nSecond run\nt,v\n7,8\n9,10",
    "doubled tabs": "x\ty\n1\t2.5\n3\t\t4.5\n5\t6.5",
    "commas in a commented header": "# x, y\n1 2.5\n3 4.5\n5 6.5",
    "footnote marks": "x y\n1 2.5*\n3 4.5\n5 6.5 *",
    "code fence": "```csv\nx,y\n" + BODY + "```",
}


@pytest.mark.parametrize("kind", SAME_TABLE)
def test_one_table_in_many_forms(kind):
    table = assert_reads(SAME_TABLE[kind], XY)
    assert_reads(SAME_TABLE[kind], XY, **table.options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\n1", {"x": [1.0]}),
        ("x,y\n1,2", {"x": [1.0], "y": [2.0]}),
        ("flow rate\n1,5\n2,25", {"flow rate": [1.5, 2.25]}),
        ("car name\nford torino", {"car name": ["ford torino"]}),
        ("1,2\n3,4", {"column 1": [1.0, 3.0], "column 2": [2.0, 4.0]}),
        ("Data from the lab\n1 2\n3 4", {"column 1": [1.0, 3.0], "column 2": [2.0, 4.0]}),
        ("1990,2000\n1991,2010", {"column 1": [1990.0, 1991.0], "column 2": [2000.0, 2010.0]}),
        ("k,2019,2020\nb,1,2\nc,3,4", {"k": ["b", "c"], "2019": [1.0, 3.0], "2020": [2.0, 4.0]}),
        (" y ,y,y (2)\n1,2,3", {"y": [1.0], "y (3)": [2.0], "y (2)": [3.0]}),
        (",x\n0,1.5\n1,2.5", {"column 1": [0.0, 1.0], "x": [1.5, 2.5]}),
        ("#,x\n1,1.5", {"#": [1.0], "x": [1.5]}),
        ("Made by,Ada\nt,V\n1,2", {"t": [1.0], "V": [2.0]}),
        ("k,y\nb,\nc,2\nd,", {"k": ["b", "c", "d"], "y": [NAN, 2, NAN]}),
        ("k,y\ns2,\ns3,2", {"k": ["s2", "s3"], "y": [NAN, 2]}),
        ("Title,run\nPoints,1\n[Data]\n1,2", {"column 1": [1.0], "column 2": [2.0]}),
        ("x,y\n1 s,5 kg\n2 s,6.5kg", {"x": [1.0, 2.0], "y": [5.0, 6.5]}),
        ("x,y\n1,5 kg\n2,600 g", {"x": [1.0, 2.0], "y": ["5 kg", "600 g"]}),
        ("x\ty\nb\t1\t2\nc\t3\t4", {"column 1": ["b", "c"], "x": [1.0, 3], "y": [2.0, 4]}),
        ("x y\n1 5 6\n2 7 8", {"column 1": [1.0, 2], "x": [5.0, 7], "y": [6.0, 8]}),
        (",0\n0,0.5\n1,0.25", {"column 1": [0.0, 1], "0": [0.5, 0.25]}),
        ("t,Mass,\n,mean,sd\n1,2,3", {"t": [1.0], "Mass mean": [2.0], "Mass sd": [3.0]}),
        ("k,y\nb,1\nc,3\nMean,2\nSD,1.4", {"k": ["b", "c"], "y": [1.0, 3]}),
        ("k,y\nND,1\nSC,3\nSD,2", {"k": ["ND", "SC", "SD"], "y": [1.0, 3, 2]}),
        ("x,y\n1,2\n3\n5,6", {"x": [1.0, 3, 5], "y": [2, NAN, 6]}),
        ("Time (s) Mass (g)\n1 2", {"Time (s)": [1.0], "Mass (g)": [2.0]}),
        ('x n\n1 "a b"\n2 c', {"x": [1.0, 2.0], "n": ["a b", "c"]}),
        ("k      y\nA b    1\nC      2", {"k": ["A b", "C"], "y": [1.0, 2.0]}),
        ("a b c\n1 2 3\n4   6\n7 8 9", {"a": [1.0, 4, 7], "b": [2, NAN, 8], "c": [3.0, 6, 9]}),
        ('x,n\n1,"a,\n""b"""\n2,5" pipe', {"x": [1.0, 2.0], "n": ['a,\n"b"', '5" pipe']}),
        ("x,n\n1,a|b\n2,c|d", {"x": [1.0, 2.0], "n": ["a|b", "c|d"]}),
        ('"","k"\n"1","b"\n"2","c"', {"column 1": [1.0, 2], "k": ["b", "c"]}),
        (",k\n0,b\n1,c", {"column 1": [0.0, 1], "k": ["b", "c"]}),
        (
            "   t  wind speed\n0  4  5\n1  6  7",
            {"column 1": [0.0, 1], "t": [4.0, 6], "wind speed": [5.0, 7]},
        ),
        (
            "Pot name\tDry mass\nP 0 0\t1\nP 0 1\t2",
            {"Pot name": ["P 0 0", "P 0 1"], "Dry mass": [1.0, 2]},
        ),
        (
            "k,2020,2021,2022\nb,1850,1990,2010",
            {"k": ["b"], "2020": [1850.0], "2021": [1990.0], "2022": [2010.0]},
        ),
        (
            "Site,Lat,Lon\nQuay,51.5,3.2\nt,u,v\n1,2,3\n4,5,6",
            {"t": [1.0, 4], "u": [2.0, 5], "v": [3.0, 6]},
        ),
        ("##PLACE=Hill, north\n1, 2.5\n3, 4.5", {"column 1": [1.0, 3], "column 2": [2.5, 4.5]}),
        ("Price,hi,lo\nTicker,AB,AB\nt,,\n1,3,2", {"t": [1.0], "hi": [3.0], "lo": [2.0]}),
        ("2\n1 2.5\n3 4.5", {"column 1": [1.0, 3], "column 2": [2.5, 4.5]}),
        (
            "Slit,2\nSpeed,200\n\nnm,A\n400,0.5\n401,1\n402,2",
            {"nm": [400.0, 401, 402], "A": [0.5, 1, 2]},
        ),
        (
            "k,u,v\nb,ND,ND\nc,1,2\nd,3,4",
            {"k": ["b", "c", "d"], "u": [NAN, 1, 3], "v": [NAN, 2, 4]},
        ),
        ("k,y\nS0,lost\nS1,1\nS2,3", {"k": ["S0", "S1", "S2"], "y": [NAN, 1, 3]}),
        ("k,error\nb,1\nc,3", {"k": ["b", "c"], "error": [1.0, 3]}),
        ("k,y\n#b,5\nc,3\nd,9", {"k": ["#b", "c", "d"], "y": [5.0, 3, 9]}),
        ("k,y\n#101,5\n#102,3", {"k": ["#101", "#102"], "y": [5.0, 3]}),
        ("k,v\nb,1;2;3\nc,4;5;6", {"k": ["b", "c"], "v": ["1;2;3", "4;5;6"]}),
        ("k,y\nb,1\nc,2\n\nSource: a survey, 2020", {"k": ["b", "c"], "y": [1.0, 2]}),
        ("k,y\nb,1\nWest Bank and Gaza,", {"k": ["b", "West Bank and Gaza"], "y": [1, NAN]}),
        ("k,y\nb,1\nc\nd,2", {"k": ["b", "c", "d"], "y": [1, NAN, 2]}),
        ("k,1,2,5\nb,0.5,1.5,2.5", {"k": ["b"], "1": [0.5], "2": [1.5], "5": [2.5]}),
        ("# site: 42\n1 2 3", {"column 1": [1.0], "column 2": [2.0], "column 3": [3.0]}),
        ("# lat 51.2\n1 2.5\n3 4.5", {"column 1": [1.0, 3], "column 2": [2.5, 4.5]}),
        (
            "Id;7\nHz;5\n\nb;1;2\nc;3;4",
            {"column 1": ["b", "c"], "column 2": [1.0, 3], "column 3": [2.0, 4]},
        ),
        ("10,00\n11,93", {"column 1": [10, 11.93]}),
        ("k,y\n1A,1\n1B,2\n2A,3", {"k": ["1A", "1B", "2A"], "y": [1.0, 2, 3]}),
        ("![x](y),<b>\n=1+1,%{y}", {"![x](y)": ["=1+1"], "<b>": ["%{y}"]}),
    ],
)
def test_layouts(text, expected):
    assert_reads(text, expected, **assert_reads(text, expected).options)


def test_header_row_counts_lines_as_an_editor_does():
    text = "Title\n\nx,y\nfirst,second\n" + BODY
    assert assert_reads(text, XY, header_row=3).options["header_row"] == 3


def test_a_guess_at_the_header_offers_the_other_reading():
    text = "2000,2001\n1.5,2.5\n3.5,4.5"
    (note,) = assert_reads(text, {"2000": [1.5, 3.5], "2001": [2.5, 4.5]}).assumptions
    assert note.ambiguous
    assert len(read_table(text.encode(), **note.alternative).frame) == 3


@pytest.mark.parametrize(
    ("text", "taken", "other"),
    [
        ("x,y\n1,2\n3,4\n\nt,v\n5,6", [[1, 2], [3, 4]], [[5, 6]]),
        ("x,y\n1,2\n\nt,v\n3,4\n5,6", [[3, 4], [5, 6]], [[1, 2]]),
        ("k,y\nAda,1\nMax,2", [["Ada", 1]], [["Ada", 1], ["Max", 2]]),
        ("12,317\n12,634", [[12, 317], [12, 634]], [[12317], [12634]]),
    ],
)
def test_the_other_reading_is_one_step_away(text, taken, other):
    table = read_table(text.encode())
    (note,) = (note for note in table.assumptions if note.ambiguous)
    assert table.frame.to_numpy().tolist() == taken
    assert read_table(text.encode(), **note.alternative).frame.to_numpy().tolist() == other


def test_a_long_preamble_above_bare_numbers():
    preamble = "Spectrum\n\n3\n" + "".join(f"Gain {i} on\n" for i in range(500))
    assert read_table((preamble + "1 2.5 7 1\n" * 50).encode()).frame.shape == (50, 4)


def test_a_second_table_far_down_is_found():
    text = "Title\n\nx,y\n" + "1,2\n" * 500 + "\nt,v\n" + "3,4\n" * 100
    assert read_table(text.encode()).frame.shape == (500, 2)


def test_columns_of_different_lengths():
    lines = [f"{i},{i}.5,{1900 + i}" for i in range(5)] + [f",,{i}.5" for i in range(60)]
    assert read_table("\n".join(lines).encode()).frame.count().tolist() == [5, 5, 65]
    assert list(read_table("\n".join(["a,b,c", *lines]).encode()).frame) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("year,people\n2020,1,200\n2021,1,350", "fewer names"),
        ("x, y\n1,5, 2,5\n2,5, 3,5", "no header"),
        ("a,b\n" + "1,2\n" * 20 + "\nx,y,z\n" + "1,2,3\n" * 50, "Skipped 21 lines"),
        ("t sst\n1 24.6-0.4\n2 24.8-0.2", "run together"),
        ("Growth curve\n1 2.5\n3 4.5", "may be a title"),
        ("Trial 4, greenhouse\n1,2.5\n3,4.5", "may be a title"),
        ("t,1,2,3,4\ny,2.5,3.5,1.5,2", "one observation a column"),
        ("day,2024-01-01,2024-01-02,2024-01-03\ny,2,3,1", "one observation a column"),
        ("0,1,2,3,4,5,6,7,8,9\n5,3,6,2,7,1,8,3,4,2", "one observation a column"),
        ("x,y\n1,2\n2,3\nx,y\n1,7\n2,8", "another measurement"),
        ("day,y\n45296,1\n45297,2", "may stand for dates"),
        ("x,y\n1,25%\n2,0.3", "%"),
        ("k,y\nb,1\nb Total,1\nc,2", "b Total"),
        ("x,y\n1,2\n2,3\n3,4\n,9", "sum of the others"),
        ("zip,y\n02134,1\n10001,2", "leading zeros"),
        ("card,y\n12345678901234567891,1", "last digits"),
        ("day,y\nJan 15,1\nJan 16,2", "days of the month"),
        ("t,y\n" + "10:00,1\n" * 9 + "10:75,2", "10:75"),
        ("x,price\n1,120\n2,9999\n3,800\n4,9999", "9999"),
    ],
)
def test_doubtful_readings_are_pointed_out(text, doubt):
    notes = read_table(text.encode()).assumptions
    assert any(doubt in note.text for note in notes if note.ambiguous)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1,5", [[1.5]]),
        ("2024-03-01", [[pd.Timestamp("2024-03-01")]]),
        ("93.5; 4; Ideal", [[93.5, 4, "Ideal"]]),
        ("2019; 2020\n1.5; 2.5", [[2019, 2020], [1.5, 2.5]]),
        ("#1; 4\nMean; 5", [["#1", 4], ["Mean", 5]]),
        ("12:30; 4", [["12:30", 4]]),
        ("oops; 4\n1; 5\n2; 6\noops; 7", [[NAN, 4], [1, 5], [2, 6], [NAN, 7]]),
    ],
)
def test_with_no_header_each_typed_line_is_a_row(text, rows):
    names = [f"column {i + 1}" for i in range(len(rows[0]))]
    texts = {n: "text" for n, cell in zip(names, rows[0], strict=True) if isinstance(cell, str)}
    frame = read_table(text.encode(), separator=";", header_row=0, column_types=texts).frame
    pd.testing.assert_frame_equal(frame, pd.DataFrame(rows, columns=names), check_dtype=False)


def test_any_separator_can_be_given():
    assert_reads("x~y\n" + BODY.replace(",", "~"), XY, separator="~")


def test_late_misfits_keep_their_place_or_are_reported():
    lines = [f"{i},{i}" for i in range(20_000)]
    lines[15_000], lines[16_000], lines[17_000] = "15000", "16000,1,5", "17000,oops"
    table = read_table("\n".join(["x,y", "", *lines]).encode())
    assert table.frame.x.tolist() == [i for i in range(20_000) if i != 16_000]
    assert table.frame.x[table.frame.y.isna()].tolist() == [15_000, 17_000]
    doubts = " ".join(note.text for note in table.assumptions if note.ambiguous)
    assert "16000,1,5" in doubts and "oops" in doubts


def test_an_open_quotation_mark_does_not_swallow_rows():
    with pytest.raises(InputError, match="line 3"):
        read_table(b'x,n\n1,a\n2,"b\n3,c\n4,d\n')


def test_lines_that_could_have_been_rows_are_listed():
    text = (
        "Title\nx,k,y\n#0,a,1\n1,a,2\n2,b, c,3\n\n#3,a,4\nx,k,y\npump off\n4,a,5\n5,b,6\nTotal,,13"
    )
    table = read_table(text.encode())
    assert table.frame.x.tolist() == [1, 4, 5]
    assert table.dropped == {
        "more cells than the table has columns": ["2,b, c,3"],
        "a remark or a comment among the data": ["#0,a,1", "pump off", "#3,a,4"],
        "below the data": ["Total,,13"],
    }
    assert read_table(("x,y\ns,m\n" + BODY).encode()).dropped == {}


def blocks(*titles, restart=True):
    rows = (
        "".join(f"{j + (0 if restart else 3 * i)}\t{i}.5\t2\n" for j in range(3))
        for i in range(len(titles))
    )
    return "\n".join(
        f"{title}\n\nt\ta\tb\n{body}" for title, body in zip(titles, rows, strict=True)
    )


@pytest.mark.parametrize(
    ("titles", "restart"), [(("Density", "Acidity"), False), (("Plate 1", "Plate 2"), True)]
)
def test_titled_tables_with_one_header_are_not_pooled(titles, restart):
    text = blocks(*titles, restart=restart).encode()
    table = read_table(text)
    (note,) = (note for note in table.assumptions if note.ambiguous)
    assert table.frame.a.tolist() == [0.5] * 3 and not table.dropped
    assert titles[0] in note.text and titles[1] in note.alternative_label
    assert read_table(text, **note.alternative).frame.a.tolist() == [1.5] * 3


def test_the_pages_of_one_table_are_joined():
    assert len(read_table(blocks("Page 1", "Page 2", restart=False).encode()).frame) == 6


def test_a_space_may_follow_a_closing_quotation_mark():
    assert_reads('x,n\n1,"a\nb"\n2,"b" \n', {"x": [1.0, 2], "n": ["a\nb", "b"]})


def test_quotation_marks_round_whole_lines_are_removed():
    assert_reads('"x,""k"""\r\n"1,""a, b"""\r\n"2,c"', {"x": [1.0, 2], "k": ["a, b", "c"]})
    assert_reads('"x"\n"1,5"\n"2,5"', {"x": [1.5, 2.5]})
    assert_reads('"y, kg"\n"1,5"\n"2,5"', {"y, kg": [1.5, 2.5]})
