import csv
import json
import os
import shlex
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import COMMAND, files_here, posix_only

import gdanim
from gdanim.request import RENDER_SETTINGS
from gdanim.spelling import flag


def test_render_writes_to_outputs_and_reports_the_rate(cli):
    result = cli("render --dataset mtcars --frames 40 --size 480x200")
    assert Path(result.stdout.strip()) == Path("outputs/mtcars.gif")
    assert files_here() == ["outputs/mtcars.gif"]
    assert "lr=0.01: converged" in result.stderr


def test_fit_prints_the_result_beside_the_exact_solution(cli):
    table = cli("fit --dataset mtcars --iterations 100 --init 0.846187,0.422971").stdout
    (row,) = [line.split() for line in table.splitlines() if line.startswith("wt")]
    assert (row[1][:8], row[2], row[4]) == ("-0.68522", "-0.8676594", "-5.344472")


def test_a_value_may_start_with_a_minus(cli):
    report = json.loads(cli("fit --function -x^2+x^4/2 --init -0.5 --json").stdout)
    assert report["runs"][0]["parameters"] == {"x": pytest.approx(-1)}


def test_json_is_strict_and_lists_every_run(cli):
    result = cli("fit --dataset mtcars --lr 0.01 --lr 1e200 --json")
    report = json.loads(result.stdout, parse_constant=pytest.fail)
    assert (result.exit_code, report["rows"], report["dropped_rows"]) == (0, 32, 0)
    assert [run["status"] for run in report["runs"]] == ["converged", "diverged"]
    assert report["runs"][0]["original_units"]["wt"] == pytest.approx(-5.34447157)
    assert set(report["runs"][0]["optimum"]) == {"loss", "parameters", "original_units"}
    report = json.loads(cli("fit --function sin(x) --json").stdout)
    assert (
        report["rows"]
        is report["runs"][0]["optimum"]
        is report["runs"][0]["original_units"]
        is None
    )


def test_a_logistic_fit_names_class_one(cli):
    Path("data.csv").write_text("x,y\n1,fail\n2,pass\n3,fail\n4,pass\n")
    command = "fit --dataset data.csv --model logistic"
    assert cli(command).stdout.startswith("P(y = pass) on x: 4 rows")
    assert json.loads(cli(f"{command} --json").stdout)["runs"][0]["classes"] == ["fail", "pass"]


def test_divergence_fails_a_fit_but_makes_a_figure(cli):
    assert cli("fit --dataset mtcars --lr 2").exit_code == 1
    assert cli("render --dataset mtcars --lr 2 -o a.png").exit_code == 0


def test_the_history_is_the_python_one_at_full_precision(cli):
    cli("fit --dataset mtcars -x wt -x am --lr 0.1 --lr 0.2 --history steps.csv")
    runs = gdanim.compare("mtcars", x=["wt", "am"], lr=[0.1, 0.2])
    expected = pd.concat([run.history for run in runs], ignore_index=True)
    assert list(expected) == ["run", "iteration", "loss", "intercept", "wt", "am"]
    pd.testing.assert_frame_equal(pd.read_csv("steps.csv"), expected, check_exact=True)


def test_a_column_name_is_no_formula_in_the_history(cli):
    Path("data.csv").write_text("=1+1,y\n1,2\n2,5\n4,6\n")
    cli("fit --dataset data.csv --history steps.csv")
    assert next(csv.reader(Path("steps.csv").read_text().splitlines()))[-1] == "'=1+1"


def test_an_output_never_replaces_the_input(cli):
    content = "x,y\n1,2\n2,5\n4,6\n"
    Path("data.csv").write_text(content)
    os.link("data.csv", "twin.png")
    assert "is an input" in cli("fit --dataset data.csv --history ./data.csv").stderr
    assert "is an input" in cli("render --dataset data.csv -o twin.png").stderr
    with pytest.raises(gdanim.GdanimError, match="is an input"):
        gdanim.animate(gdanim.fit("data.csv")).save("twin.png")
    assert Path("data.csv").read_text() == content


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--dataset mtcar", "Did you mean 'mtcars'"),
        ("--dataset nowhere.csv", "cannot read nowhere.csv"),
        ("--lr -1", "--lr: must be above 0"),
        ("--lr nan", "not a finite number"),
        ("--lr 1 --lr 2 --scale none --scale features --scale none", "pair up"),
        ("--init 1,2,3", "--init needs 2 numbers"),
        ("--at 2000", "past the last iteration"),
        ("--iterations 1e9", "to 10,000,000"),
        ("--frames 1000000", "to 20,000"),
        ("--size 99999x400", "to 8,192"),
        ("--size big", "such as 1280x720"),
        ("--size 301x200 -o a.mp4", "even width"),
        ("--fps 60", "browsers slow down"),
        ("--view countour", "Did you mean 'contour'"),
        ("--view loss --residuals", "--residuals needs"),
        ("--parameters wt,hp", "unknown parameter 'hp'"),
        ("--theme drak", "Did you mean 'dark'"),
        ("--momentum 0.5", "needs --optimizer momentum or nesterov"),
        ("--function x^2", "can't go with --function"),
        ("-x wt -x hp --degree 2", "needs one predictor"),
        ("--strip", "needs a .png"),
        ("-o a.jpg", "must end in one of"),
        ("-o a.gif -o ./a.gif", "given twice"),
        (" ".join(f"-x c{number}" for number in range(201)), "limit of 200"),
    ],
    ids=lambda value: value[:25],
)
def test_a_mistake_gets_a_short_message_and_leaves_nothing(cli, options, cause):
    result = cli(f"render {'--dataset mtcars' * ('--dataset' not in options)} {options}")
    assert (result.exit_code, result.stdout, list(Path().iterdir())) == (1, "", [])
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1


def test_an_unwritable_path_fails_before_the_work(cli):
    Path("file").touch()
    assert "cannot write" in cli("render --dataset nowhere.csv -o file/a.gif").stderr


def test_python_refuses_a_misspelt_setting(mtcars):
    with pytest.raises(gdanim.GdanimError, match="Did you mean 'iterations'"):
        gdanim.fit("mtcars", iteration=5)
    with pytest.raises(gdanim.GdanimError, match="Did you mean 'view'"):
        gdanim.animate(mtcars, views="fit")


def test_help_groups_every_setting_and_ends_with_examples(cli):
    text = cli("render --help").stdout
    assert all(f"{flag(name)} " in text for group in RENDER_SETTINGS for name in group.declared())
    assert text.index("How it descends:") < text.index("--lr") < text.index("What is drawn:")
    assert text.splitlines()[-1].strip().startswith("gdanim render")


def test_list_and_version(cli):
    listing = cli("list").stdout
    assert all(name in listing for name in ("three-points-2d", "beale", "adam", "surface", "print"))
    assert cli("--version").stdout == f"gdanim {gdanim.__version__}\n"


@posix_only
def test_long_work_shows_progress_on_a_terminal_only():
    import pty

    command = [*COMMAND, *shlex.split("fit --dataset mtcars --batch-size 1 --iterations 400000")]
    screen, terminal = pty.openpty()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal):
        os.close(terminal)
        assert b"Descending" in os.read(screen, 4096)
        assert b"Descending" not in subprocess.run(command, capture_output=True).stderr
    os.close(screen)


SUBJECTS = [
    *({"dataset": name} for name in ("mtcars", "three-points", "three-points-2d")),
    {"dataset": "mtcars", "scale": ["none", "standard"], "x": "disp"},
    {"dataset": "cars", "degree": 10, "scale": "features"},
    {"dataset": "three-points", "degree": 4, "batch_size": 1},
    {"dataset": "mtcars", "x": ["wt", "hp", "qsec"], "batch_size": 5, "residuals": True},
    *(
        {"dataset": "mtcars", "x": x, "y": "am", "model": "logistic"}
        for x in ("wt", ["wt", "qsec"], ["wt", "hp", "qsec"])
    ),
    *(
        {"function": text}
        for text in (
            "beale",
            "double-well",
            "x",
            "0*x*y",
            "1/x",
            "x^2 - y^2",
            "log(x*y)",
            "exp(x^2)",
        )
    ),
]
CHOICES = {
    "lr": [1e-300, 1e-3, 0.5, 30, 1e300, "optimal", "diverging", [0.01, 5]],
    "optimizer": ["nesterov", "adagrad", ["gd", "adam"]],
    "init": ["zeros", [1e30, -1e30], [1e-30, 0]],
    "tol": [1e-3, 1e9],
    "at": ["motion", [1]],
    "view": ["fit", "contour,step", "surface", "coefficients,loss"],
    "facet": [True],
    "units": ["original"],
    "size": ["120x120", "900x120", "200x600"],
    "lang": ["de"],
    "notation": ["wb"],
    "title": [" ", "$\\x{ \n" * 20],
}


@settings(max_examples=settings.default.max_examples * 2 // 3)
@given(
    st.sampled_from(SUBJECTS),
    st.fixed_dictionaries(
        {}, optional={name: st.sampled_from(own) for name, own in CHOICES.items()}
    ),
    st.sampled_from([1, 7, 300]),
    st.sampled_from([".gif", ".png", ".svg", ".html"]),
)
def test_any_options_render_or_give_a_gdanim_error(subject, options, iterations, suffix):
    try:
        (path,) = gdanim.render(
            **subject, **options, iterations=iterations, frames=4, output="a" + suffix
        )
    except gdanim.GdanimError:
        return
    assert path.stat().st_size > 300
    path.unlink()
