"""Columns that are chosen as factor(…) or name[level], and numbers that code two groups."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013
from reading_figures import drawn_texts, moving
from support import figure, panels

import gdanim

LOANS = pd.DataFrame(
    {
        "score": [1, 2, 3, 4, 5, 6, 7, 8, 9],
        "outcome": ["Default", "default", "late", "repaid", "Default", *["repaid", "late"] * 2],
        "branch": [1, 2, 1, 2, 1, 2, 2, 1, 1],
        "amount": [3, 9, 4, 12, 8, 13, 16, 9, 12],
    }
)


def coefficients(run):
    return run.optimum["original_units"]


def test_a_factor_has_a_term_for_each_level_but_the_first():
    # R: lm(mpg ~ wt + factor(cyl), mtcars)
    run = gdanim.fit("mtcars", x=["wt", "Factor( cyl )"], y="mpg")
    known = {"intercept": 33.9908, "wt": -3.2056, "cyl[6]": -4.2556, "cyl[8]": -6.0709}
    assert coefficients(run) == approx(known, abs=1e-4)
    assert {"cyl: 4", "cyl: 8"} <= {own.text for own in drawn_texts(gdanim.animate(run))}


def test_one_level_is_predicted_against_all_the_others():
    run = gdanim.fit(LOANS, x="score", y="outcome[DEFAULT]", model="logistic")
    coded = gdanim.fit(x=LOANS.score, y=[1, 1, 0, 0, 1, 0, 0, 0, 0], model="logistic")
    assert run.path == approx(coded.path)
    assert gdanim.animate(run).axes["fit"].get_ylabel() == "P(outcome = Default)"


def test_naming_the_first_of_two_classes_turns_the_signs():
    fits = (gdanim.fit("mtcars", x="wt", y=y, model="logistic") for y in ("am", "am[0]"))
    usual, turned = (np.array([*coefficients(run).values()]) for run in fits)
    assert turned == approx(-usual)


def test_levels_are_predictors_in_an_ordinary_file():
    Path("a.csv").write_text("Loans of 2026\n\n" + LOANS.to_csv(index=False, sep=";"))
    run = gdanim.fit("a.csv", x=["outcome[default]", "outcome[repaid]"], y="amount")
    means = LOANS.groupby(LOANS.outcome.str.lower()).amount.mean()
    assert coefficients(run) == approx(
        {
            "intercept": means["late"],
            "outcome[Default]": means["default"] - means["late"],
            "outcome[repaid]": means["repaid"] - means["late"],
        }
    )


def test_a_column_of_that_very_name_comes_first():
    table = LOANS.assign(**{"outcome[late]": LOANS.score * 2})
    slope = coefficients(gdanim.fit(table, x="outcome[late]", y="amount"))["outcome[late]"]
    assert slope == approx(np.polyfit(LOANS.score * 2, LOANS.amount, 1)[0])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"y": "outcome[repayed]", "model": "logistic"}, "Did you mean 'repaid'"),
        ({"x": ["outcome[late]", "outcome[Late]"], "y": "amount"}, "used twice"),
        ({"x": "factor(outcom)", "y": "amount"}, "Did you mean 'outcome'"),
    ],
)
def test_mistakes_are_named(settings, cause):
    with pytest.raises(gdanim.GdanimError, match=cause):
        gdanim.fit(LOANS, **{"x": "score"} | settings)


@pytest.mark.parametrize("x", [["score", "branch"], ["branch", "score"]])
def test_a_code_of_two_values_gets_a_line_for_each(x):
    animation = figure(dataset=LOANS, x=x, y="amount")
    fitted = animation.runs[0].original_units
    lines = moving(animation, panels(animation)[0], -1)[:2]
    for branch, line in zip((1, 2), lines, strict=True):
        score, amount = line.points.T
        assert amount == approx(
            fitted["intercept"] + fitted["score"] * score + fitted["branch"] * branch
        )
    assert {"branch: 1", "branch: 2"} <= {own.text for own in drawn_texts(animation)}


def test_a_level_as_a_number_gives_the_linear_probability_model():
    run = gdanim.fit(LOANS, x="score", y="outcome[default]")
    slope, intercept = np.polyfit(LOANS.score, [1, 1, 0, 0, 1, 0, 0, 0, 0], 1)
    assert coefficients(run) == approx({"intercept": intercept, "score": slope})
    both = figure(dataset=LOANS, x="score", y="outcome[default]", model=["linear", "logistic"])
    assert list(both.axes) == ["fit", "fit 2"]


def test_a_code_is_not_squared_but_keeps_its_product():
    run = gdanim.fit(LOANS, x=["score", "branch"], y="amount", degree=2)
    score, branch = LOANS.score, LOANS.branch
    terms = {"intercept": score**0, "score": score, "branch": branch, "score^2": score**2}
    terms["score*branch"] = score * branch
    best = np.linalg.lstsq(np.column_stack([*terms.values()]), LOANS.amount)[0]
    assert coefficients(run) == approx(dict(zip(terms, best, strict=True)))


def test_a_category_alone_has_a_bar_at_each_group_s_mean():
    animation = figure(dataset=LOANS, x="outcome", y="amount", optimizer="newton")
    (panel,), means = panels(animation)[:1], LOANS.groupby(LOANS.outcome.str.lower()).amount.mean()
    ends = moving(animation, panel, -1)[0].points.reshape(3, 4, 2)[:, :3].mean(axis=1)
    assert ends == approx(np.column_stack([range(3), means]))
    assert [own.get_text() for own in panel.ax.get_xticklabels()] == ["Default", "late", "repaid"]
