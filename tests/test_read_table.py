"""A learner's file gives the right table, or a message that says how to get it."""

import bz2
import gzip
import lzma
from contextlib import nullcontext

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import kmeans_lessons as kl
from kmeans_lessons.data import formats, read_purchases, read_table

CLEAN = "name,x,y\nAnn,1234.5,-2\nBo Li,8.25,\nCy,0.5,7\n"
TABLE = pd.DataFrame({"name": ["Ann", "Bo Li", "Cy"], "x": [1234.5, 8.25, 0.5], "y": [-2, None, 7]})
SEMI = CLEAN.replace(",", ";")
COMMAS = SEMI.replace(".", ",")
LAS = "~V\nVERS. 2.0 :\nWRAP. NO :\n~W\nNULL. -999 :\n~C\nDEPT.m :\nGR.gAPI :\n{}~A\n{}"


@pytest.fixture
def write(tmp_path):
    def write(content, name="my file (é).csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


SAME = {
    "clean": CLEAN,
    "semicolons": SEMI,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "decimal commas": COMMAS,
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "thousands points": COMMAS.replace("1234", "1.234"),
    "thousands spaces": COMMAS.replace("1234", "1\u00a0234"),
    "currency": CLEAN.replace("1234.5", "$1234.5").replace("8.25", "$8.25"),
    "accountant's minus": CLEAN.replace("-2", "(2)"),
    "typographic minus": CLEAN.replace("-2", "−2"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "title": "Sales, by person\n\n" + SEMI,
    "padded title": "Sales;;\n;;\n" + SEMI,
    "export details": "Made by,Ann\nShop,North\n\n" + CLEAN,
    "comments": "# made by hand, in May, twice\n" + CLEAN,
    "Excel's hint": "sep=;\n" + SEMI,
    "empty rows": CLEAN.replace("\nCy", "\n\n,,\n  \nCy") + ",,\n\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "pandas index": TABLE.to_csv(),
    **{
        f"missing as {mark}": CLEAN.replace("8.25,", f"8.25,{mark}")
        for mark in ["NA", "n/a", "NaN", "NULL", "None", "-", "?", "#N/A", "#DIV/0!", "-999.25"]
    },
}


@pytest.mark.parametrize("name", SAME)
def test_another_spelling_gives_the_same_table(write, name):
    assert_frame_equal(read_table(write(SAME[name])), TABLE)


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("BZ2", bz2), ("xz", lzma)])
def test_compressed_files(write, ending, module):
    packed = module.compress(CLEAN.encode())
    assert_frame_equal(read_table(write(packed, f"a.csv.{ending}")), TABLE)
    with pytest.raises(ValueError, match="cannot be read"):
        read_table(write(packed[:-20], f"a.csv.{ending}"))


@pytest.mark.parametrize(
    ("words", "encoding"),
    [("price £", "cp1252"), ("Größe °C", "cp1252"), ("Москва Казань", "cp1251")],
)
def test_a_windows_encoding_is_read_and_the_guess_is_said(write, words, encoding):
    path = write(f"x,{words}\n1,2\n3,4\n".encode(encoding))
    with pytest.warns(UserWarning, match="encoding="):
        assert list(read_table(path)) == ["x", words]
    assert list(read_table(path, encoding=encoding)) == ["x", words]


def test_an_accent_far_down_a_file_is_not_mangled(write):
    assert (
        read_table(write("x,y\n" + "1,abcdefghij\n" * 20_000 + "2,café\n"))["y"].iloc[-1] == "café"
    )


def test_the_spreadsheet_dialect(write):
    assert read_table(write("x;y\n1,5;2,5\n8,5;9,5\n")).to_numpy().tolist() == [
        [1.5, 2.5],
        [8.5, 9.5],
    ]


@pytest.mark.parametrize("text", ["1.5,2\n3,4\n5,6", "1,5;2\n3;4\n5;6", " 1.5  2\n 3  4\n 5  6"])
def test_with_no_header_every_row_is_kept(write, text):
    assert read_table(write(text)).to_numpy().tolist() == [[1.5, 2], [3, 4], [5, 6]]


@pytest.mark.parametrize("index", [[0, 1, 2], [70, 3, 12], ["p", "q", "r"]])
@pytest.mark.parametrize("columns", [["x"], ["x", "y"], [0, 1]])
def test_a_saved_index_is_not_a_feature(write, index, columns):
    saved = pd.DataFrame(np.outer([1.25, 2.5, 9], range(1, len(columns) + 1)), index, columns)
    assert_frame_equal(read_table(write(saved.to_csv())), saved.rename(columns=str))


@settings(max_examples=40, deadline=None, suppress_health_check=list(HealthCheck), derandomize=True)
@given(
    rows=st.lists(st.tuples(*[st.floats(-1e12, 1e12)] * 3), max_size=6),
    dialect=st.sampled_from([",.", ";.", ";,", "\t.", "\t,"]),
    header=st.booleans(),
)
def test_numbers_survive_any_dialect_exactly(write, rows, dialect, header):
    table = pd.DataFrame([(0.25, 7.5, -3.125), *rows], columns=list("abc"))
    table = table.mask(table.isin([-999.25, -999, -9999, -99999]), 0)
    text = table.to_csv(sep=dialect[0], decimal=dialect[1], header=header, index=False)
    assert read_table(write(text)).to_numpy().tolist() == table.to_numpy().tolist()


@pytest.mark.parametrize(
    ("text", "cause", "option", "first_row"),
    [
        ("a;b\n1.234;2\n3.456;4", "1.234 or 1234", {"decimal": ","}, [1234, 2]),
        ('a,b\n"1,234",2\n"3,456",4', "1234 or 1.234", {"decimal": "."}, [1234, 2]),
        ("a\n1,5\n2,5", "hold the separator", {"sep": ";"}, [1.5]),
        ("a,b\nm,kg\n1,2\n3,4\n5,6", "Rows 1 and 2", {"skip_rows": [2]}, [1, 2]),
        ("a,b\n1,2\n3,4\n5,6\n7,8,9", "Row 5 has 3 cells", {"skip_rows": [5]}, [1, 2]),
    ],
)
def test_ambiguity_names_the_argument_that_settles_it(write, text, cause, option, first_row):
    with pytest.raises(ValueError, match=f"{cause}.*{next(iter(option))}="):
        read_table(write(text))
    assert read_table(write(text), **option).iloc[0].tolist() == first_row


@pytest.mark.parametrize(
    ("text", "option", "settled"),
    [
        ("x\n1\nunknown\n3\n4", {"missing": ["unknown"]}, [1, np.nan, 3, 4]),
        ("x\n1\n-9999\n3", {"missing": [-9999]}, [1, np.nan, 3]),
        ("0,1\n1.5,3\n2.5,4", {"has_header": True}, [1.5, 2.5]),
        ("x,y\n1,2\n3,4\n5,6\n7", {"skip_rows": [5]}, [1, 3, 5]),
        ("x\n01/02/2024", {"dayfirst": True}, [pd.Timestamp("2024-02-01")]),
        ("x\n01/02/24", {"dayfirst": False}, [pd.Timestamp("2024-01-02")]),
    ],
)
def test_a_doubt_is_a_warning_that_names_its_argument(write, text, option, settled):
    with pytest.warns(UserWarning, match=f"{next(iter(option))}="):
        read_table(write(text))
    np.testing.assert_equal(read_table(write(text), **option).iloc[:, 0].tolist(), settled)


@pytest.mark.parametrize(
    "dates",
    [
        "2024-02-01\n2024-02-13",
        "01.02.2024\n13.02.2024",
        "2/1/2024\n2/13/2024",
        "1 Feb 2024\n13 Feb 2024",
    ],
)
def test_one_clear_date_settles_the_order_for_its_column(write, dates):
    days = read_table(write(f"day\n{dates}"))["day"]
    assert days.tolist() == [pd.Timestamp(2024, 2, 1), pd.Timestamp(2024, 2, 13)]


@pytest.mark.parametrize(
    ("cells", "warning"),
    [
        (["007", "012"], None),
        (["12345678901234567891", "12345678901234567892"], None),
        (["NA", "GB"], None),
        (["None", "Mild"], None),
        (["$5", "€6"], "differ in unit"),
        (["1,5", "2.5"], "decimal mark"),
        (["13/01/2024", "01/13/2024"], "one order"),
        (["2024-02-30", "2024-02-01"], "real dates"),
    ],
)
def test_text_that_a_conversion_would_spoil_stays_text(write, cells, warning):
    with pytest.warns(UserWarning, match=warning) if warning else nullcontext():
        table = read_table(write("a;b\n" + "".join(f"{cell};5\n" for cell in cells)))
    assert table["a"].tolist() == cells


def test_years_as_names_repeated_names_and_a_total(write):
    assert list(read_table(write("place,2023,2024\nA,5,1\nB,3,4"))) == ["place", "2023", "2024"]
    assert list(read_table(write("x,x,,x (2)\n1,2,3,4"))) == ["x", "x (3)", "column 3", "x (2)"]
    with pytest.warns(UserWarning, match="'Total'"):
        assert_frame_equal(read_table(write(CLEAN + "Total,1243.25,5\n")), TABLE)


def test_a_workbook_keeps_its_numbers_and_says_which_sheet(tmp_path):
    rows = [["Report"], [], [None, "x", "y"], [None, 1.234, "2,5"], [None, 5.678, "#N/A"]]
    path = workbook(tmp_path / "a.xlsx", notes=[["a"], [1]], results=rows)
    with pytest.warns(UserWarning, match="'results' is read. Pass sheet="):
        assert_frame_equal(read_table(path), pd.DataFrame({"x": [1.234, 5.678], "y": [2.5, None]}))
    assert read_table(path, sheet="notes")["a"].tolist() == [1]
    with pytest.raises(ValueError, match="The sheets are"):
        read_table(path, sheet="other")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_las_nulls_never_become_a_centre(write, line_end):
    text = "# a comment\n" + LAS.format("", "1 20\n2 22\n3 -999.25\n4 120\n5 122\n6 -999\n")
    text = text.replace("\n", line_end)
    table = read_table(write(gzip.compress(text.encode()), "well.las.gz"))
    assert table["GR"].isna().tolist() == [False, False, True, False, False, True]
    assert table.attrs["units"] == {"DEPT": "m", "GR": "gAPI"}
    assert sorted(kl.kmeans(table[["GR"]].dropna(), 2, random_state=0).centers.flat) == [21, 121]


@pytest.mark.parametrize(
    ("rows", "doubt"),
    [("1 20\n2 22\n", "numbers of curves"), ("1 20 5\n2 22\n3 40\n4 50\n5 60 7\n", "out of order")],
)
def test_a_las_file_with_values_missing_is_doubted(write, rows, doubt):
    with pytest.warns(UserWarning, match=doubt):
        read_table(write(LAS.format("SP.mV :\n", rows)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("x,y\n", "no rows"),
        ('x,y\n"1,2\n3,4\n', "Row 2 has an unmatched quote"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\0\0\0\xff\xfe", "not a CSV"),
        (b"PK\x03\x04 and no more", "workbook"),
        (LAS.format("", ""), "no data"),
    ],
)
def test_a_broken_file_is_refused(write, content, cause):
    with pytest.raises(ValueError, match=cause):
        read_table(write(content))


def test_the_size_limit_counts_what_a_file_unpacks_to(write, tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MAX_MEGABYTES", 1)
    big = b"1,2\n" * 300_000
    far_corner = workbook(tmp_path / "a.xlsx", only=[["x"], *[[]] * 2000, {"ZZ": 1}])
    for path in write(big), write(gzip.compress(big), "a.csv.gz"), far_corner:
        with pytest.raises(ValueError, match="limit of 1 MB"):
            read_table(path)
    with pytest.raises(FileNotFoundError, match="working folder"):
        read_table(tmp_path / "absent.csv")


def test_purchases_are_renamed_cut_to_days_and_checked(write):
    path = write("who;when;sum\n7;2024-01-05 10:30;1,5\n;2024-01-06 09:00;2\n7;2024-01-07 08:00;-1")
    with pytest.warns(UserWarning, match="1 row"):
        purchases = read_purchases(path, "who", "when", "sum")
    expected = [[7, pd.Timestamp(2024, 1, 5), 1.5], [7, pd.Timestamp(2024, 1, 7), -1]]
    assert purchases[["customer", "date", "amount"]].to_numpy().tolist() == expected
    with pytest.raises(ValueError, match=r"amount='total' .* 'sum'"):
        read_purchases(path, "who", "when", "total")
    with pytest.raises(ValueError, match="must be numbers"):
        read_purchases(path, "who", "when", "when")


def test_only_numbers_that_spell_a_date_are_dates(write):
    path = write("who,spelt,serial,sum\n1,20240105,45296,3\n")
    assert read_purchases(path, "who", "spelt", "sum")["date"][0] == pd.Timestamp(2024, 1, 5)
    with pytest.raises(ValueError, match="not read as dates"):
        read_purchases(path, "who", "serial", "sum")
