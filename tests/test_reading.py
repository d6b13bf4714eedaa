"""Text files: their separators, headers, comments, encodings and stray rows."""

import re
from pathlib import Path

import numpy as np
import pytest
from reading import DATA, least_squares, load, read, short_id

import gdanim
from gdanim import limits

CLEAN = "name,Größe,score\nAnn,1.5,20.25\nBo,2.25,31\nCy,4,38.5\nDi,5.5,60\nEd,7,71.75\n"
X, Y = [1.5, 2.25, 4, 5.5, 7], [20.25, 31, 38.5, 60, 71.75]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
NUMBERS = re.sub(r"(?m)^\w+,", "", CLEAN)
HEADERLESS = NUMBERS.split("\n", 1)[1]


def with_index(text, header):
    names, *rows = text.splitlines()
    return "\n".join([header + names, *(f"{n + 1},{row}" for n, row in enumerate(rows))])


ORDINARY = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "spaces after commas": CLEAN.replace(",", " , "),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "quoted decimal commas": re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "all quoted": re.sub(r"([^,\n]+)", r'"\1"', CLEAN),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR and a title": ("Results\n\n" + CLEAN).replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "byte-order mark": NUMBERS.encode("utf-8-sig"),
    "Windows-1252": GERMAN.encode("cp1252"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "no header": HEADERLESS,
    "no header, decimal commas": HEADERLESS.replace(",", ";").replace(".", ","),
    "no header, decimal commas and spaces": HEADERLESS.replace(",", " ").replace(".", ","),
    "no header, title": "Results\n\n" + HEADERLESS,
    "unnamed index": with_index(CLEAN, ","),
    "R's row names": re.sub(r"(?m)^(\d),", r'"\1",', with_index(NUMBERS, "")).replace(",", " "),
    "R's unquoted row names": CLEAN.removeprefix("name,").replace(",", "\t"),
    "comments": '# From a survey, 2026\n# "as is\n#\n'
    + CLEAN.replace("Cy", "# 3,9,9\nCy")
    + "# end",
    "many comments": "# note, 1, 2\n" * 300 + CLEAN,
    "header in a comment": "# Survey\n# " + NUMBERS,
    "header in a comment, spaces": ("#" + NUMBERS).replace(",", "  ").replace("31", "31 # late"),
    "header in a comment, then a rule": "# Größe score\n# -----\n" + HEADERLESS.replace(",", " "),
    "a row commented out": NUMBERS.replace("4,", "#3,99\n4,"),
    "labels with a #": re.sub(r"(?m)^(?=\w+,\d)", "#", CLEAN),
    "a column named #": CLEAN.replace("name", "#"),
    "tabs that align": NUMBERS.replace(",", "\t\t").replace("2.25\t", "2.25"),
    "tabs and spaces": NUMBERS.replace(",", " \t ").replace("4 \t ", "4   "),
    "numbers in names, tabs": re.sub(r"(?m)^([A-E]\w+)", r"Plot 1 2 \1", CLEAN.replace(",", "\t")),
    "bars in a cell": re.sub(r"(?m)^([A-E]\w+)", r"\1|a|b", CLEAN),
    "a title over two lines": '"Results\nof 2026"\n' + CLEAN,
    "a name over two lines": CLEAN.replace("name", '"full\nname"'),
    "a note of empty cells": CLEAN + '"","",""\n',
    "a pupil named Max": CLEAN.replace("Di", "Max").replace("Cy", "Total Recall"),
    "empty rows": "\n" + CLEAN.replace("\nCy", "\n\n,,\n  \nCy") + ",,\n,,\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": re.sub(r"(\d)\n", r"\1,,\n", CLEAN),
    "title": "Results of 2026\n\n" + CLEAN,
    "export details": "Exported,2026-01-05\nRows,5\n" + CLEAN,
    "details as wide as the table": "Course,Statistics\n\n" + NUMBERS,
    "sep line": "sep=;\n" + GERMAN,
    "odd unused column": CLEAN.replace("Bo", '"inf, ""x""\n1;2"').replace("Cy", ""),
}


@pytest.mark.parametrize("kind", ORDINARY)
def test_an_ordinary_file_gives_the_clean_result(kind):
    data = read(ORDINARY[kind])
    assert (data.x[:, 0].tolist(), data.y.tolist(), data.dropped_rows) == (X, Y, 0)
    assert data.x_names == (("column 1",) if "no header" in kind else ("Größe",))


def test_columns_are_found_in_any_case_and_by_position():
    assert read(CLEAN.replace("score", " Score "), x=" größe", y="SCORE").y.tolist() == Y
    assert read(HEADERLESS, x=2, y=1).y.tolist() == X
    assert read("Y,z,X\n1,5,2\n2,1,3\n5,3,9\n").y.tolist() == [1, 2, 5]
    assert read("land,2019,2020\na,1,2\nb,2,5\nc,4,4\n", x="2019", y="2020").y.tolist() == [2, 5, 4]


@pytest.mark.parametrize("marker", ["", " ", "NA", "n/a", "N/a", "?", "#DIV/0!", "#N/A", "NaN"])
def test_missing_values_drop_their_row_with_a_notice(marker):
    with pytest.warns(gdanim.GdanimWarning, match="dropped 1 row with a missing value in score"):
        data = read(CLEAN.replace("31", marker))
    assert (data.y.tolist(), data.dropped_rows) == ([Y[0], *Y[2:]], 1)


@pytest.mark.parametrize(
    ("content", "settings", "y"),
    [
        ('x,y\n1,"1,234.5"\n2,"12,000"\n4,7\n', {}, [1234.5, 12000, 7]),
        ("x;y\n1;1.234,5\n2;12.000\n4;7\n", {}, [1234.5, 12000, 7]),
        ("x;y\n1;1 234\n2;12'000\n4;−7\n", {}, [1234, 12000, -7]),
        ("x,y\n1,25.461\n2,28.972\n", {}, [25.461, 28.972]),
        ('x,y\n"1,5",25.461\n2,28.972\n', {"decimal": ","}, [25461, 28972]),
        ('x,y\n1,"25,461"\n2,"28,972"\n', {"decimal": "."}, [25461, 28972]),
        ("x;y\n1;3.772e+00\n2;1.000e+01\n", {}, [3.772, 10]),
        ("a,1990,2010\nb,1995,1995\nc,1980,2001\n", {}, [2010, 1995, 2001]),
        ("x;y\n1,5;1.250\n2;980\n", {}, [1250, 980]),
        ("x\ty\n1.5\t1.250\n2\t980\n", {}, [1.25, 980]),
        ('x,y\n1,"$1,250"\n2,$980\n', {}, [1250, 980]),
        ('x,y\n1,"€1,250"\n2,€980\n', {}, [1250, 980]),
        ('x,y\n1,"1,23,456"\n2,980\n', {}, [123456, 980]),
        ("0,1\n5,7\n6,9\n", {"header": "none"}, [1, 7, 9]),
        ("0,1\n5,7\n6,9\n", {"header": 1}, [7, 9]),
        ("2022,2023\n5,7\n6,9\n", {"x": "2022", "y": "2023"}, [7, 9]),
        ("a,b\nc,d\n5,7\n6,9\n", {"header": 2, "x": "c", "y": "d"}, [7, 9]),
        ("# c d\n# cm kg\n5 7\n6 9\n", {"header": 1, "x": "c", "y": "d"}, [7, 9]),
        ("# c d\n# cm kg\n5 7\n6 9\n", {"x": "c", "y": "d"}, [7, 9]),
        ("# of rooms,price\n5,7\n6,9\n", {"x": "# of rooms"}, [7, 9]),
        ("land,1/22/20,1/23/20\na,1,50\nb,2,55\n", {}, [50, 55]),
        ("часы;балл\n1;2\n2;5\n".encode("cp1251"), {"encoding": "cp1251", "y": "балл"}, [2, 5]),
        ("x\ty\n1\t1 130,247\n2\t980\n", {}, [1130.247, 980]),
        ("name,x,y\nA,1,2\nB,3,6\nC,2,4\nMax,3,4\n", {}, [2, 6, 4, 4]),
        ('x,y\n"$312,400","1,250"\n"$9,100","2,040"\n', {}, [1250, 2040]),
        ("x;y\n1.5;1,250\n2;980\n", {}, [1250, 980]),
        (
            "x,y\n" + "".join(f"2020-03-1{n},{2**n}\n" for n in range(9)),
            {},
            [2**n for n in range(9)],
        ),
        ("x;y\n1;$312,400\n2;$9,100\n", {}, [312400, 9100]),
        ("x:y\n1:2\n2:5\n", {"sep": ":"}, [2, 5]),
        ("x,y\n1,2\n2,5\n".encode("utf-16-le"), {"encoding": "utf-16-le"}, [2, 5]),
        ("x,y\n1,0.000000001234567891234\n2,0\n", {}, [1.234567891234e-9, 0]),
        ("land;2022;2023\na;1;50\nb;2;55\n", {"x": 2, "y": 3}, [50, 55]),
        ("x,y\n1,2\n2,4\n3,6\n", {}, [2, 4, 6]),
        ("x,y,rating\n1,2,good\n3,4,average\n2,3,average\n", {}, [2, 4, 3]),
    ],
)
def test_numbers_are_read_as_meant(content, settings, y):
    assert read(content, **settings).y.tolist() == y


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        (CLEAN.replace("38.5", "abc"), {}, "row 4, column 'score': 'abc' is not a number"),
        ("Title\n\n" + CLEAN.replace("38.5", "38 %"), {}, "row 6, column 'score': '38 %'"),
        (CLEAN.replace("Ann", ",cm,points\nAnn"), {}, "row 2, column 'Größe': 'cm'.*units"),
        (CLEAN + "Total,20.25,221.5\n", {}, "row 7 holds totals"),
        (NUMBERS + "20.25,221.5\n", {}, "row 7 holds totals"),
        (CLEAN + "Average,4.05,44.3\n", {}, "row 7 holds totals"),
        (CLEAN + "Class median,4,38.5\n", {}, "row 7 holds totals"),
        (CLEAN.replace("38.5", '"38,50 €"'), {}, "row 4.*with '.' as the decimal mark"),
        ("x,y\n1,pass\n2,fail\n", {}, 'model="logistic"'),
        (CLEAN.replace("60", "-inf"), {}, "row 5, column 'score'.*infinite"),
        ('x,y\n"1,5",25.461\n2,28.972\n', {}, "row 2.*decimal.* 25.461, or .* 25461"),
        ('x,y\n1,"25,461"\n2,"28,972"\n', {}, "row 2.*more than one way"),
        ("x;y\n1;1,5\n2;2.5\n", {}, "row 3.*with ',' as the decimal mark"),
        ("x,y\n1,2\n2,3,5\n4,4\n", {}, "row 3 has more cells"),
        ("x,y\n" + "1,2\n3,3\n" * 99 + "1,2,3,4,5\n", {}, "row 200 has more cells"),
        ("x z y\n1 2 3\n2 5\n4 4 4\n3 1 1\n", {}, "row 3 has fewer cells"),
        ('x,y\n1,2\n3,"4\n5,6\n', {}, "quote in row 3"),
        (CLEAN, {"x": "Größe", "y": "scroe"}, "unknown column 'scroe'. Did you mean 'score'"),
        (CLEAN, {"x": "score", "y": "Score"}, "used twice"),
        (CLEAN + "Total (5 students),20,222\n", {}, "row 7 holds totals"),
        (CLEAN + "Min,1.5,20.25\nMax,7,71.75\n", {}, "row 7 holds totals"),
        (CLEAN + "Std. dev.,2.26,21.15\n", {}, "row 7 holds totals"),
        (CLEAN + "\n,20.3,222\n", {}, "row 8 holds totals"),
        (CLEAN.replace("31", "NA") + ",20.25,190.5\n", {}, "row 7 holds totals"),
        (CLEAN.replace("Ann", "All,20.25,221.5\nAnn"), {}, "row 2 holds totals"),
        (CLEAN.replace("Di", "Subtotal,7.75,89.75\nDi") + "F,1,2\n" * 30, {}, "row 5 holds totals"),
        ("x,y\n1,-5\n2,7\n3,-9\n4,3\n10,-4\n", {}, "row 6 holds totals"),
        ("x,y\n-1.25,-5.12\n2.5,7.31\n-3.75,-9.5\n4.01,3\n1.51,-4.31\n", {}, "row 6 holds totals"),
        ("x,y\n1,850\n2,987\n3,1.120\n", {}, "row 4.*1.12, or .* 1120"),
        ("x\ty\n" + "1\t850\n" * 500 + "3\t1.120\n", {}, "row 502.*decimal"),
        ("x;y\n1;1.120\n2;1.289\n", {}, "row 2.*decimal"),
        ("1,5 200,5\n2,5 310,5\n", {}, "sep"),
        ("2022,2023\n5,7\n6,9\n", {}, "row 1 .*header=1"),
        (",0,1\n0,5,7\n1,6,9\n", {}, "row 1 .*header=1"),
        ("1,2\n50,70\n60,90\n", {}, "row 1 .*header=1"),
        ("age,2020\n50,70\n60,90\n", {}, "row 1 .*header=1"),
        (CLEAN, {"header": 40}, "header=40.*empty"),
        (CLEAN, {"header": 0}, "from 1 to"),
        (CLEAN, {"sheet": "a"}, "only for xlsx"),
        ('x y site\n1 2 A\n2 4 "\n3 9 "\n4 8 B\n', {}, "quote in row 3"),
        (HEADERLESS, {"x": "a", "y": "b"}, "no header.*position from 1 to 2"),
        ("a,b,c\n1,2,3\n2,4,7\n", {}, "`x` and `y`.*a, b, c"),
        ("x,x,y\n1,2,3\n2,4,7\n", {}, "both named"),
        ("", {}, "no rows"),
        ("sep=\r\n,\n,", {}, "no rows"),
        ("x,y\n", {}, "no rows"),
        ("x,y\n1,2\n", {}, "1 complete row"),
        ("x,y\n1,2\n1,3\n", {}, "'x' is constant"),
        ("x,y\n1e200,2\n1,3\n", {}, "outside the limits"),
        (b"\x89PNG\0\0\1", {}, "not text"),
        (GERMAN.encode("cp1252"), {"encoding": "utf-8"}, "as utf-8"),
    ],
    ids=short_id,
)
def test_a_bad_file_gets_a_message_that_names_the_cause(content, settings, message):
    with pytest.raises(gdanim.GdanimError, match=message):
        read(content, **settings)


def test_a_file_past_the_limit_is_refused_unread():
    with Path("huge.csv").open("wb") as file:
        file.truncate(limits.TEXT_FILE_BYTES + 1)
    with pytest.raises(gdanim.GdanimError, match="limit of 250 MB"):
        gdanim.fit("huge.csv")


def test_a_table_past_the_limits_is_refused_before_it_is_parsed():
    with pytest.raises(gdanim.GdanimError, match="20,001 rows of 1,000 columns are past the limit"):
        read("x,y" + ",z" * 998 + "\n" + "1,2\n" * 20_001)


@pytest.mark.parametrize("gap", ["NA,NA,NA", ",?,", "Zoe,,", "#N/A,#N/A,#N/A"])
def test_a_row_that_is_all_missing_is_counted_and_a_blank_one_is_not(gap):
    data = read(CLEAN.replace("Cy", f"{gap}\n,,\n\nCy"))
    assert (data.y.tolist(), data.dropped_rows) == (Y, 1)


def test_a_first_row_with_a_missing_value_is_counted_without_a_header():
    assert read("north,NA\nsouth,7\nnorth,6\nsouth,9\n").dropped_rows == 1


def test_a_guessed_encoding_is_named():
    with pytest.warns(gdanim.GdanimWarning, match="Windows-1252.*encoding"):
        load(DATA / "cyrillic.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_the_file_is_decoded(encoding):
    text = "x,y\n" + "Cafe,1\nBar,3\n" * 20_000 + "Café,2\n"
    assert read(text.encode(encoding)).predictors[0].levels == ("Bar", "Cafe", "Café")


@pytest.mark.parametrize(
    ("name", "x", "y", "rows", "expected"),
    [
        ("money.csv", "Area", "Price", 5, (33778.636213, 226.013812)),
        ("money.csv", "Vacancy", "Change", 5, (10331.761424, -2330.100956)),
        ("euros.csv", "Fläche", "Miete", 4, (-90.183460, 14.409643)),
        ("categories.csv", ["hours", "tutored"], "score", 8, (41.4, 4.35, 10.35)),
        (
            "categories.csv",
            ["hours", "school"],
            "score",
            8,
            (48.055556, 3.611111, 0.944444, 5.944444),
        ),
        ("commented.txt", "year", "mean", 5, (-1894.662, 0.958)),
        ("tabs-and-spaces.txt", 3, 1, 4, (41.437741, -0.0071461)),
        ("stars.csv", "Year", "Annual", 4, (-230.979, 0.116)),
        ("hidden-first-sheet.xlsx", None, None, 5, (46.5, 4.7)),
    ],
)
def test_awkward_files_give_their_least_squares(name, x, y, rows, expected):
    data = load(DATA / name, x=x, y=y)
    assert len(data.y) == rows
    np.testing.assert_allclose(least_squares(data), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("numbered-header.csv", "--header 1 .*--header none"),
        ("ditto-marks.csv", "row 3"),
        ("summary-rows.csv", "row 7"),
        ("thousands.tsv", "--decimal . for 1.12, or --decimal , for 1120"),
        ("longer-rows.tsv", "row 2 has more cells than the header"),
    ],
)
def test_ambiguous_files_are_refused(cli, name, message):
    assert re.search(message, cli(["fit", "--dataset", str(DATA / name)]).stderr)
