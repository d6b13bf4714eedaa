"""Money, percentages, dates and categories, from text and from DataFrames."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest
from reading import DATA, least_squares, load, read, read_column, short_id

import gdanim
from gdanim.data.dataset import Variable

DAYS = [dt.datetime(2019, 1, 15), dt.datetime(2020, 3, 2), dt.datetime(2021, 7, 28)]
YEARS = [2019 + 14 / 365, 2020 + 61 / 366, 2021 + 208 / 365]


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        ("$1,200|($40.50)|-$7|$-8|$(9)|$ -", [1200, -40.5, -7, -8, -9, 0], "$"),
        ("1.210,00 €|−3,5\u00a0€|(2 €)", [1210, -3.5, -2], "€"),
        ("R$ 1.200,50|-R$ 3,00", [1200.5, -3], "R$"),
        ("£1,250|980|2,040", [1250, 980, 2040], "£"),
        ("CHF 1'200.50|CHF 3", [1200.5, 3], "CHF"),
        ("3.9%|(1.5%)|0|-2 %", [3.9, -1.5, 0, -2], "%"),
        ("(5)|+7|1E2", [-5, 7, 100], ""),
    ],
    ids=short_id,
)
def test_amounts_are_the_number_as_written(cells, values, unit):
    data = read_column(cells.split("|"))
    assert data.x[:, 0].tolist() == values
    assert data.predictors == (Variable("x", "number", unit, (), (0,)),)


@pytest.mark.parametrize(
    "written",
    [
        *("%Y-%m-%d", "%Y-%m-%dT%H:%M:%SZ", "%Y/%m/%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y"),
        *("%d.%m.%Y", "%d.%m.%y", "%m/%d/%y", "%d-%m-%Y %H:%M", "%m/%d/%Y %I:%M:%S %p"),
        *("%d-%b-%y", "%d %B %Y", "%b %d, %Y", "%A, %B %d, %Y", "%d%b%Y"),
    ],
)
def test_dates_are_decimal_years(written):
    data = read_column([*(day.strftime(written) for day in DAYS), "NA"])
    assert data.x[:, 0].tolist() == pytest.approx(YEARS, abs=1e-9)
    assert (data.predictors[0].kind, data.dropped_rows) == ("date", 1)


@pytest.mark.parametrize("cells", ["2019-01|2019-07", "Jan 2019|Jul 2019", "2019 Q1|2019 Q3"])
def test_months_and_quarters_count_from_their_first_day(cells):
    assert read_column(cells.split("|")).x[:, 0].tolist() == pytest.approx([2019, 2019 + 181 / 365])


def test_a_time_of_day_counts():
    data = read_column(["13/01/2019", "13/01/2019 12:00"])
    assert np.diff(data.x[:, 0]) == pytest.approx(0.5 / 365)


def test_the_date_format_settles_day_and_month():
    for column in ("iso", "day_first"):
        slope = least_squares(load(DATA / "dates.csv", x=column, y="level"))[1]
        assert slope == pytest.approx(1.2568, abs=5e-5)
    with pytest.raises(gdanim.GdanimError, match=r"%d/%m/%Y.* 1 February 2019.* 2 January 2019"):
        load(DATA / "dates.csv", x="ambiguous", y="level")
    for given, days in (("%d/%m/%Y", 31), ("%m/%d/%Y", 1)):
        data = load(DATA / "dates.csv", x="ambiguous", y="level", date_format=given)
        assert data.x[0, 0] == pytest.approx(2019 + days / 365, abs=1e-9)
    assert read_column([201901, 202001], date_format="%Y%m").x[:, 0].tolist() == [2019, 2020]


@pytest.mark.parametrize(
    ("cells", "levels", "coded"),
    [
        ("Yes|no|yes|No ", ("no", "Yes"), [[1], [0], [1], [0]]),
        ("ja|nein|ja", ("nein", "ja"), [[1], [0], [1]]),
        ("TRUE|FALSE|NA|TRUE", ("False", "True"), [[1], [0], [1]]),
        (
            "Faro|Évora|Braga|faro|évora",
            ("Braga", "Évora", "Faro"),
            [[0, 1], [1, 0], [0, 0], [0, 1], [1, 0]],
        ),
        ("2nd|1st|2nd", ("1st", "2nd"), [[1], [0], [1]]),
        ("None|Some|None", ("None", "Some"), [[0], [1], [0]]),
    ],
    ids=short_id,
)
def test_categories_are_coded_as_r_codes_them(cells, levels, coded):
    data = read_column(cells.split("|"))
    assert (data.predictors[0].levels, data.x.tolist()) == (levels, coded)
    assert data.x_names == tuple(f"x[{level}]" for level in levels[1:])


def test_a_level_that_only_dropped_rows_have_gets_no_column():
    data = read("g,x,y\na,1,NA\nb,2,3\nc,3,5\nb,5,4\n", x=["g", "x"])
    assert data.x_names == ("g[c]", "x")
    assert [predictor.columns for predictor in data.predictors] == [(0,), (1,)]
    assert data.take(np.array([2, 1])).x.tolist() == [[0, 5], [1, 3]]


@pytest.mark.parametrize(
    ("cells", "settings", "message"),
    [
        ("1|2|2|l|1|2", {}, "row 5.*'l' is not a number"),
        ("a|a|a|b|b|7", {}, "row 2.*'a' is not a number"),
        ("5 kg|7 kg|5 kg|7 kg", {}, "row 2.*move the unit"),
        ("$1.2M|$3M|$3M", {}, "row 2.*not a number"),
        ("12.3 (0.4)|13.1 (0.5)|12.3 (0.4)", {}, "row 2.*not a number"),
        ("Ann|Bo|Cy|Di|Bo", {}, "names and identifiers"),
        ("|".join(f"S{n // 3}" for n in range(90)), {}, "30 different values.*limit of 20"),
        ("9:00|9:30|9:00|9:30", {}, "times"),
        ("a|A|a ", {}, "constant"),
        ("$5|€7", {}, "row 3.*not in the unit of '\\$5' in row 2"),
        ("5%|0.07", {}, "row 3.*not in the unit"),
        ("(5|7", {}, "row 2.*not a number"),
        ("-(5)|7", {}, "row 2.*not a number"),
        ("2019-01-15|2019-02-30|2019-03-01", {}, "row 3.*not a date"),
        ("2019-01-15|2019-02-10|soon", {}, "row 4.*not a date"),
        ("25/01/2019|01/25/2019", {}, "row 3.*not a date"),
        ("1/25/55|1/25/99", {}, "row 2.*century"),
        ("25/01/2019|26/01/2019", {"date_format": "%m/%d/%Y"}, "row 2.*in the format"),
        ("1|2", {"date_format": "%m/%d/%Y"}, "no chosen column holds dates"),
        ("1|2", {"date_format": "dd/mm/yyyy"}, "such as %d/%m/%Y"),
    ],
    ids=short_id,
)
def test_a_column_is_never_read_as_what_it_is_not(cells, settings, message):
    with pytest.raises(gdanim.GdanimError, match=message):
        read_column(cells.split("|"), **settings)


def read_classes(labels):
    rows = "".join(f"{x},{label}\n" for x, label in enumerate(labels.split()))
    return read("x,y\n" + rows, classes=True)


@pytest.mark.parametrize(
    ("labels", "classes", "codes"),
    [
        ("no yes NO Yes", ("no", "yes"), [0, 1, 0, 1]),
        ("2 10 2 10.0", ("2", "10"), [0, 1, 0, 1]),
        ("FALSE TRUE FALSE TRUE", ("False", "True"), [0, 1, 0, 1]),
        ("c a b a NA c", ("a", "b", "c"), [2, 0, 1, 0, 2]),
    ],
)
def test_labels_are_classes(labels, classes, codes):
    data = read_classes(labels)
    assert (data.y.tolist(), data.classes) == (codes, classes)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("a b c d e f g h i j k " * 2, "11 different values.*limit of 10"),
        ("0 1 1 O 0 1", "row 5.*'O' is not a number"),
        ("1.5 2.7 3.1 4.8", "occur once"),
    ],
)
def test_what_cannot_be_classes_is_refused(labels, message):
    with pytest.raises(gdanim.GdanimError, match=message):
        read_classes(labels)


def test_the_only_columns_that_can_serve_are_chosen():
    data = read("level,day,note\n3,2019-01-15,a\n5,2020-03-02,b\n")
    assert (data.x_names, data.y_name) == (("day",), "level")
    assert read("hours,passed\n1,no\n2,yes\n", classes=True).response == "P(passed = yes)"


@pytest.mark.parametrize(
    ("column", "kind", "values"),
    [
        (pd.to_datetime([*DAYS, None]), "date", YEARS),
        (pd.to_datetime([*DAYS, None]).tz_localize("UTC+05:00"), "date", YEARS),
        (pd.PeriodIndex([*DAYS, None], freq="D"), "date", YEARS),
        ([*(day.date() for day in DAYS), pd.NaT], "date", YEARS),
        (pd.Categorical([8, 4, 8, None], [4, 6, 8]), "category", [1, 0, 1]),
        (pd.Categorical(["b", "a", "b", None]), "category", [1, 0, 1]),
        (pd.array([True, False, True, None], "boolean"), "category", [1, 0, 1]),
        (pd.array(["b", "a", "b", None], "string"), "category", [1, 0, 1]),
        (pd.array([3, 1, 2, None], "Int64"), "number", [3, 1, 2]),
        (["$3", "$1,000", "$2", None], "number", [3, 1000, 2]),
    ],
)
def test_a_frame_is_read_by_its_dtypes(column, kind, values):
    data = load(pd.DataFrame({"x": column, "y": [1, 2, 4, 5]}))
    assert (data.predictors[0].kind, data.dropped_rows) == (kind, 1)
    assert data.x[:, 0].tolist() == pytest.approx(values, abs=1e-9)


@pytest.mark.parametrize("column", [pd.to_timedelta([1, 2, 1], "D"), [[1], [2], [1]], [1j, 2j, 1j]])
def test_other_dtypes_are_refused(column):
    with pytest.raises(gdanim.GdanimError, match="column 'x'"):
        load(pd.DataFrame({"x": column, "y": [1, 2, 4]}))


def test_frames_and_arrays():
    x, y = [1.5, 2.25, 4, 5.5, 7], [20.25, 31, 38.5, 60, 71.75]
    frame = pd.DataFrame({"a": pd.array([*x, None], dtype="Float64"), "b": [*y, 1], "c": "text"})
    expected = np.polyfit(x, y, 1)[::-1]
    for run in (gdanim.fit(frame), gdanim.fit(x=x, y=tuple(y)), gdanim.fit(x=frame.a, y=frame.b)):
        assert list(run.optimum["original_units"].values()) == pytest.approx(expected)
        assert run.settings == {}
    assert list(gdanim.fit(frame, x=frame.columns[:1], y="b").parameters) == ["intercept", "a"]
    with pytest.raises(gdanim.GdanimError, match="shapes"):
        gdanim.fit(x=x, y=y[1:])
    with pytest.raises(gdanim.GdanimError, match="different orders"):
        gdanim.fit(x=frame.a, y=frame.b.sort_values())


def test_the_data_is_a_copy_of_the_callers():
    x, y = np.array([1.0, 2, 4]), np.array([3.0, 5, 6])
    data = load(None, x=x, y=y)
    x[0] = y[0] = 9
    assert (data.x[0, 0], data.y[0]) == (1, 3)
