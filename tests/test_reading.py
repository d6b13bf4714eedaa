import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdanim
from gdanim import limits

CLEAN = "name,Größe,score\nAnn,1.5,20.25\nBo,2.25,31\nCy,4,38.5\nDi,5.5,60\nEd,7,71.75\n"
X, Y = [1.5, 2.25, 4, 5.5, 7], [20.25, 31, 38.5, 60, 71.75]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
NUMBERS = re.sub(r"(?m)^\w+,", "", CLEAN)
HEADERLESS = NUMBERS.split("\n", 1)[1]


def read(content, **settings):
    Path("data.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return gdanim.fit("data.csv", iterations=1, **settings).objective.data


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
    "R's row names": with_index(NUMBERS, "").replace(",", " "),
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
        (CLEAN.replace("38.5", '"38,50 €"'), {}, "row 4.*Remove the unit"),
        ("x,y\n1,pass\n2,fail\n", {}, "--model logistic"),
        (CLEAN.replace("60", "-inf"), {}, "row 5, column 'score'.*infinite"),
        ('x,y\n"1,5",25.461\n2,28.972\n', {}, "row 2.*could mean 25.461 or 25461.*--decimal"),
        ('x,y\n1,"25,461"\n2,"28,972"\n', {}, "row 2.*could mean"),
        ("x;y\n1;1,5\n2;2.5\n", {}, "row 3.*with ',' as the decimal mark"),
        ("x,y\n1,2\n2,3,5\n4,4\n", {}, "row 3 has more cells"),
        ("x,y\n" + "1,2\n3,3\n" * 99 + "1,2,3,4,5\n", {}, "row 200 has more cells"),
        ("x z y\n1 2 3\n2 5\n4 4 4\n3 1 1\n", {}, "row 3 has fewer cells"),
        ('x,y\n1,2\n3,"4\n5,6\n', {}, "quote in row 3"),
        (CLEAN, {"x": "Größe", "y": "scroe"}, "unknown column 'scroe'. Did you mean 'score'"),
        (CLEAN, {"x": "score", "y": "Score"}, "used twice"),
        (HEADERLESS, {"x": "a", "y": "b"}, "no header.*position from 1 to 2"),
        ("a,b,c\n1,2,3\n2,4,7\n", {}, "-x and -y.*a, b, c"),
        ("x,x,y\n1,2,3\n2,4,7\n", {}, "both named"),
        ("", {}, "no rows"),
        ("sep=\r\n,\n,", {}, "no rows|-x and -y"),
        ("x,y\n", {}, "no rows"),
        ("x,y\n1,2\n", {}, "1 complete row"),
        ("x,y\n1,2\n1,3\n", {}, "'x' is constant"),
        ("x,y\n1e200,2\n1,3\n", {}, "outside the limits"),
        (b"\x89PNG\0\0\1", {}, "not text"),
        (GERMAN.encode("cp1252"), {"encoding": "utf-8"}, "as utf-8"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_message_that_names_the_cause(content, settings, message):
    with pytest.raises(gdanim.GdanimError, match=message):
        read(content, **settings)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ("no yes NO Yes", ("no", "yes")),
        ("2 10 2 10", ("2", "10")),
        ("nein ja nein ja", ("nein", "ja")),
        ("FALSE TRUE FALSE TRUE", ("False", "True")),
    ],
)
def test_any_two_labels_are_classes(labels, classes):
    rows = "".join(f"{x},{label}\n" for x, label in enumerate(labels.split()))
    data = read("x,y\n" + rows, model="logistic")
    assert (data.y.tolist(), data.classes) == ([0, 1, 0, 1], classes)


def test_workbooks():
    table = pd.DataFrame(
        {"hours": [*X, 9], "score": [*Y, "#DIV/0!"], "day": pd.Timestamp(2026, 1, 5)}
    )
    with pd.ExcelWriter("book.xlsx", engine="openpyxl") as book:
        pd.DataFrame({"notes": ["none"]}).to_excel(book, sheet_name="About")
        table.to_excel(book, sheet_name="Marks", startrow=2, startcol=1, index=False)
        book.sheets["Marks"]["A1"] = "Marks of 2026"
    data = gdanim.fit("book.xlsx", sheet="marks").objective.data
    assert (data.x[:, 0].tolist(), data.y.tolist(), data.dropped_rows) == (X, Y, 1)
    with pytest.raises(gdanim.GdanimError, match="row 4, column 'day'"):
        gdanim.fit("book.xlsx", sheet=2, x="day", y="score")
    with pytest.raises(gdanim.GdanimError, match="Did you mean 'Marks'"):
        gdanim.fit("book.xlsx", sheet="Mark")
    Path("broken.xlsx").write_text(CLEAN, encoding="utf-8")
    with pytest.raises(gdanim.GdanimError, match="not a readable xlsx"):
        gdanim.fit("broken.xlsx")


def test_frames_and_arrays():
    frame = pd.DataFrame({"a": pd.array([*X, None], dtype="Float64"), "b": [*Y, 1], "c": "text"})
    expected = np.polyfit(X, Y, 1)[::-1]
    for run in (gdanim.fit(frame), gdanim.fit(x=X, y=tuple(Y)), gdanim.fit(x=frame.a, y=frame.b)):
        assert list(run.optimum["original_units"].values()) == pytest.approx(expected)
        assert run.settings == {}
    assert list(gdanim.fit(frame, x=frame.columns[:1], y="b").parameters) == ["intercept", "a"]
    with pytest.raises(gdanim.GdanimError, match="shapes"):
        gdanim.fit(x=X, y=Y[1:])
    with pytest.raises(gdanim.GdanimError, match="different orders"):
        gdanim.fit(x=frame.a, y=frame.b.sort_values())


def test_a_file_past_the_limit_is_refused_unread():
    with Path("huge.csv").open("wb") as file:
        file.truncate(limits.TEXT_FILE_BYTES + 1)
    with pytest.raises(gdanim.GdanimError, match="limit of 500 MB"):
        gdanim.fit("huge.csv")


SCRAPS = [
    *',;\t "\n\n\r.-e',
    "x",
    "y",
    "1",
    "2",
    "30",
    "1,5",
    "1.234",
    "NA",
    "inf",
    "sep=",
    "é",
    "TRUE",
]
scraps = st.lists(st.sampled_from(SCRAPS), max_size=40).map("".join)


@given(st.binary(max_size=40) | scraps | st.builds("x,y\n1,2\n{}\n3,7\n".format, scraps))
def test_any_bytes_give_finite_data_or_a_message(content):
    try:
        data = read(content)
    except gdanim.GdanimError:
        return
    assert np.isfinite(data.x).all()
    assert np.isfinite(data.y).all()


@given(
    st.integers(0, 10**6),
    st.sampled_from(
        [(",", "."), (";", ","), (";", "."), ("\t", ","), ("\t", "."), (" ", "."), (" ", ",")]
    ),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16"]),
    st.sampled_from(["%.1f", "%.2f", "%.5f", "%.3e"]),
    st.booleans(),
)
def test_what_pandas_writes_is_read_back(seed, marks, line_end, encoding, digits, header):
    values = np.random.default_rng(seed).normal(size=(9, 2)) * [30, 4000]
    how = {"sep": marks[0], "decimal": marks[1], "lineterminator": line_end, "float_format": digits}
    text = pd.DataFrame(values, columns=["é", "ü"]).to_csv(index=False, header=header, **how)
    data = read(text.encode(encoding))
    assert np.c_[data.x, data.y].tolist() == np.char.mod(digits, values).astype(float).tolist()
