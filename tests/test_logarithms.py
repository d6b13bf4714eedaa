"""Columns that are chosen as log(…)."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013
from reading_figures import header
from support import figure

import gdanim

INCOME = np.array([900, 2500, 11000, 48000, 120000])
LIFE = np.array([58, 66, 71, 80, 83])
TABLE = pd.DataFrame({"Income": INCOME, "Life": LIFE})


def coefficients(run):
    return run.optimum["original_units"]


@pytest.mark.parametrize(
    ("name", "function"), [("log", np.log), ("ln", np.log), ("log10", np.log10), ("log2", np.log2)]
)
def test_the_fit_is_that_of_the_logarithms(name, function):
    run = gdanim.fit(TABLE, x=f"{name.upper()}(income)")
    slope, intercept = np.polyfit(function(INCOME), LIFE, 1)
    assert coefficients(run) == approx({"intercept": intercept, f"{name}(Income)": slope})


def test_the_response_may_be_one_and_a_column_may_stand_beside_its_own():
    run = gdanim.fit(TABLE, x=["Income", "log(1)"], y="log(Life)")
    design = np.column_stack([np.ones(5), INCOME, np.log(INCOME)])
    assert list(coefficients(run).values()) == approx(np.linalg.lstsq(design, np.log(LIFE))[0])


def test_an_ordinary_file_gives_the_same():
    rows = "".join(f'"${income:,}";{life}\n' for income, life in zip(INCOME, LIFE, strict=True))
    Path("a.csv").write_text(f"Wealth;and health\n\nIncome;Life\n{rows};70\n", encoding="utf-8")
    fits = (gdanim.fit(data, x="log(Income)", y="Life") for data in ("a.csv", TABLE))
    assert coefficients(next(fits)) == approx(coefficients(next(fits)))


def test_a_column_of_that_very_name_comes_first():
    run = gdanim.fit(TABLE.assign(**{"log(Income)": [1, 2, 3, 4, 5]}), x="log(Income)", y="Life")
    assert coefficients(run)["log(Income)"] == approx(np.polyfit(range(5), LIFE, 1)[0])


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        ([3, 1, 0, 2, 5], "column 'a': '0.*' has no logarithm"),
        (list("ppqqp"), "holds no amounts"),
        (pd.date_range("2020", periods=5), "holds no amounts"),
    ],
)
def test_what_has_no_logarithm_is_refused(column, cause):
    with pytest.raises(gdanim.GdanimError, match=cause):
        gdanim.fit(TABLE.assign(a=column), x="log(a)", y="Life")


def test_the_equation_names_each_logarithm_in_full():
    table = pd.DataFrame({"Income in (USD)": INCOME, "Kilometres": LIFE**2, "Life": LIFE})
    animation = figure(dataset=table, x=["log10(1)", "log(2)"], y="Life", iterations=2)
    assert re.search(r"log10\(Income in\) .*log\(Kilometres\)", header(animation, 0)[1])


@pytest.mark.parametrize(("label", "shown"), [("Pay", "log10(Pay)"), ("Pay (log)", "Pay (log)")])
def test_an_axis_of_logarithms_says_so_under_any_label(label, shown):
    animation = figure(dataset=TABLE, x="log10(Income)", xlabel=label, iterations=2)
    assert animation.axes["fit"].get_xlabel() == shown
