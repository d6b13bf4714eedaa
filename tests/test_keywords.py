"""What help(), editors, type checkers and the reference know of the settings."""

import inspect
import os
import pydoc
import re
import runpy
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest
from support import ROOT

import gdanim
from gdanim import keywords
from gdanim.data.source import Source
from gdanim.descent.method import Method
from gdanim.problems.problem import Problem
from gdanim.request import DATA_SETTINGS, FIT_SETTINGS, RENDER_SETTINGS, Labels
from gdanim.settings import declared_in
from gdanim.views.settings import ViewSettings

DECLARED = declared_in(*RENDER_SETTINGS)
FOR_FIT = set(declared_in(*FIT_SETTINGS))
FOR_ONE_PANEL = (
    "at",
    "xlabel",
    "ylabel",
    "units",
    "residuals",
    "parameters",
    "theme",
    "lang",
    "notation",
)
TAKEN = {
    gdanim.fit: FOR_FIT,
    gdanim.minimize: set(declared_in(Problem, Method, Labels)) - set(DATA_SETTINGS),
    gdanim.compare: FOR_FIT,
    gdanim.replay: {*declared_in(Source, Problem), "at", "seed", "label"},
    gdanim.animate: set(DECLARED) - FOR_FIT - {"output"},
    gdanim.draw: {*declared_in(ViewSettings), *FOR_ONE_PANEL},
    gdanim.render: set(DECLARED),
}


def typed(call):
    (unpacked,) = get_args(call.__annotations__["settings"])
    return unpacked


@pytest.mark.parametrize("call", TAKEN, ids=lambda call: call.__name__)
def test_a_call_types_exactly_the_settings_that_it_takes(call):
    known = set(typed(call).__annotations__) | set(call.__annotations__) & set(DECLARED)
    where = f"{typed(call).__name__} in gdanim/keywords.py"
    assert not TAKEN[call] - known, f"add {sorted(TAKEN[call] - known)} to {where}"
    assert not known - TAKEN[call], f"remove {sorted(known - TAKEN[call])} from {where}"


def test_compare_types_a_list_for_each_setting_that_compares():
    many = keywords.CompareKeywords.__annotations__
    for name, one in keywords.FitKeywords.__annotations__.items():
        if DECLARED[name].compares:
            wanted = set(get_args(one) or [one])
            *alone, listed = [kind for kind in get_args(many[name]) if kind is not type(None)]
            advice = f"give {name} the type Compared[...] in gdanim/keywords.py"
            assert wanted <= {*alone, type(None)}, advice
            assert wanted <= set(get_args(get_args(listed)[0])), advice
        elif name not in ("label", "function"):
            assert many[name] == one, f"{name} doesn't compare, so it has one type for both"


def test_a_default_of_none_can_be_written_out():
    for call in TAKEN:
        for name, kind in typed(call).__annotations__.items():
            if DECLARED[name].default is None:
                assert type(None) in get_args(kind), f"add `| None` to {name} in gdanim/keywords.py"


def test_each_word_in_a_type_is_a_value_of_its_setting():
    for name, kind in keywords.FitKeywords.__annotations__.items():
        words = [word for part in get_args(kind) for word in get_args(part) if type(word) is str]
        assert [DECLARED[name].check(word) for word in words] == words
    with pytest.raises(gdanim.GdanimError) as refusal:
        gdanim.fit("cars", lr="oops")
    rates = re.search(r"also takes: (.*)\.", str(refusal.value))
    assert set(rates[1].split(", ")) == set(get_args(get_args(keywords.Rate)[1]))


@pytest.mark.parametrize("call", TAKEN, ids=lambda call: call.__name__)
def test_help_shows_each_keyword_with_its_default_and_meaning(call):
    parameters = inspect.signature(call).parameters
    text = " ".join(pydoc.render_doc(call, renderer=pydoc.plaintext).split())
    assert "settings" not in parameters
    assert "--" not in call.__doc__
    for name in typed(call).__annotations__:
        assert parameters[name].default == DECLARED[name].default
        assert f"{name}: {' '.join(DECLARED[name].help.split('--')[0].split()[:3])}" in text


def test_a_notebook_completes_keywords():
    from IPython.core.completer import IPCompleter, provisionalcompleter

    line = "gdanim.fit('cars', batch"
    with provisionalcompleter():
        found = IPCompleter(namespace={"gdanim": gdanim}).completions(line, len(line))
        assert "batch_size=" in [completion.text for completion in found]


CALLS = """
from pathlib import Path
import numpy as np
import gdanim
from gdanim.views import Loss

run = gdanim.fit("mtcars", x=["wt", "hp"], lr="optimal", init=np.zeros(3), at=range(5))
gdanim.fit(x=np.ones((3, 2)), y=[1, 2, 3], batch_size="full")
gdanim.minimize(lambda p: p @ p, lambda p: 2 * p, init=[1, 2])
runs = gdanim.compare(Path("a.csv"), lr=["slow", 0.1, None], init=[[0, 0], "zeros"])
gdanim.replay(run.path, lambda p: p @ p, label="mine")
gdanim.animate(runs, view=["fit", "loss"], size=(640, 360)).save("a.gif")
gdanim.animate(run, view=[Loss(y="gap"), "fit"], set={"fit.exact": False})
gdanim.draw(runs, Loss(), at=5, lang="de").set_title("Mine")
gdanim.render(function="beale", optimizer=["gd", "adam"], output=["a.gif", Path("a.pdf")])

gdanim.fit("mtcars", learning_rate="oops")  # call-arg
gdanim.fit("mtcars", lr="oops")  # arg-type
gdanim.fit("mtcars", lr=[0.1, 0.2])  # arg-type
gdanim.fit("mtcars", view="fit")  # call-arg
gdanim.fit({"x": [1, 2]})  # arg-type
gdanim.minimize("beale", batch_size=4)  # call-arg
gdanim.compare("mtcars", iterations="many")  # arg-type
gdanim.replay([[0], [1]], function="x^2", lr=0.1)  # call-arg
gdanim.animate("mtcars")  # arg-type
gdanim.animate(run, facet="yes")  # arg-type
gdanim.draw(run, fps=5)  # call-arg
gdanim.draw(run, at="first")  # arg-type
gdanim.render("mtcars", frames=2.5)  # arg-type
"""


@pytest.mark.system
def test_strict_mypy_refuses_the_wrong_calls_and_only_those():
    Path("calls.py").write_text(CALLS)
    options = ["--strict", "--follow-imports=silent", f"--cache-dir={ROOT / '.mypy_cache/calls'}"]
    report = subprocess.run(
        [sys.executable, "-m", "mypy", *options, "calls.py"],
        capture_output=True,
        text=True,
        env=os.environ | {"MYPYPATH": str(ROOT)},
    ).stdout
    found = re.findall(r"^calls\.py:(\d+): error: .*\[([\w-]+)\]$", report, re.MULTILINE)
    lines = enumerate(CALLS.splitlines(), 1)
    assert found == [(str(at), line.split("# ")[1]) for at, line in lines if "#" in line], report


def test_the_reference_is_that_of_the_declarations():
    script = runpy.run_path(str(ROOT / "scripts/reference.py"))
    written = script["PAGE"].read_text(encoding="utf-8")
    assert written == script["page"](), "run `python scripts/reference.py`"
    assert "| `--fps N` | `25` |" in written
