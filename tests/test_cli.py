import csv
import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import COMMAND, files_here, posix_only

import gdanim
from gdanim.request import RENDER_SETTINGS
from gdanim.settings import declared_in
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
    report = json.loads(cli("fit --function x --json").stdout)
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


def table_rows(text):
    return {cells[0]: cells[1:] for line in text.splitlines() if (cells := re.split("  +", line))}


def test_validation_and_accuracy_are_those_of_the_printed_parameters(cli):
    settings = {"y": "am", "model": "logistic", "validation": 0.25, "ridge": 0.01}
    options = " ".join(f"{flag(name)} {value}" for name, value in settings.items())
    command = f"fit --dataset mtcars {options} --iterations 3 --history steps.csv"
    report = json.loads(cli(f"{command} --json").stdout)
    (run,) = report["runs"]
    held_out = gdanim.fit("mtcars", **settings).objective.validation
    intercept, slope = run["original_units"].values()
    right = np.abs(1 - held_out.y - 1 / (1 + np.exp(-intercept - slope * held_out.x[:, 0])))
    assert (report["rows"], report["validation_rows"], run["converged_at"]) == (24, 8, None)
    assert run["validation_loss"] == pytest.approx(-np.log(right).mean())
    assert run["validation_accuracy"] == (right > 0.5).mean()

    text = cli(command).stdout
    rows = table_rows(text)
    assert "24 rows, and 8 held out" in text
    assert float(rows["validation loss"][0]) == pytest.approx(run["validation_loss"])
    assert float(rows["validation loss"][1]) == pytest.approx(run["optimum"]["validation_loss"])
    assert rows["accuracy"][0] == f"{run['accuracy']:.1%}"
    last = pd.read_csv("steps.csv").iloc[-1]
    assert list(last.index[:5]) == ["run", "iteration", "loss", "intercept", "wt"]
    assert dict(last[5:]) == pytest.approx({name: run[name] for name in last.index[5:]})
    assert {"validation_loss", "accuracy", "validation_accuracy"} <= set(last.index)


def test_json_has_a_result_only_where_it_applies(cli):
    report = json.loads(cli("fit --dataset mtcars --json").stdout)
    (run,) = report["runs"]
    assert not {"validation_loss", "accuracy", "validation_accuracy"} & set(run)
    assert report["validation_rows"] == 0
    assert 0 < run["converged_at"] < run["iterations"]


def test_runs_on_different_rows_each_count_their_own(cli):
    command = "fit --dataset cars --validation 0.2 --validation 0.5 --iterations 1"
    runs = json.loads(cli(f"{command} --json").stdout)["runs"]
    assert [(run["rows"], run["validation_rows"]) for run in runs] == [(40, 10), (25, 25)]
    assert re.findall(r"(\d+) held out", cli(command).stdout) == ["10", "25"]


def test_a_network_s_table_is_short(cli):
    text = cli("fit --dataset moons --hidden 8,8 --iterations 20").stdout
    assert len(text.splitlines()) < 12
    assert "105 parameters" in text
    assert "exact" not in text


def test_a_local_minimum_is_not_called_exact(cli):
    local = table_rows(cli("fit --function x^4-3*x^2+x --init 2").stdout)
    assert local[""] == ["descent", "local minimum"]
    assert float(local["x"][1]) == pytest.approx(max(np.roots([4, 0, -6, 1])))
    assert "exact" in cli("fit --function (x-1)^2").stdout


def test_the_table_gives_a_rate_that_the_label_leaves_out(cli):
    command = "fit --function rosenbrock --optimizer gd --optimizer adam --iterations 2"
    text = cli(command).stdout
    for run in json.loads(cli(f"{command} --json").stdout)["runs"]:
        assert f"{run['label']} (lr={run['lr']:g}): " in text


def test_a_history_has_a_column_for_each_parameter_of_any_run(cli):
    cli("fit --dataset cars --degree 1 --degree 2 --iterations 2 --history steps.csv")
    runs = gdanim.compare("cars", degree=[1, 2], iterations=2)
    expected = pd.concat([run.history for run in runs], ignore_index=True)
    pd.testing.assert_frame_equal(pd.read_csv("steps.csv"), expected)
    assert expected.iloc[:, -1].isna().tolist() == [True] * 3 + [False] * 3


def test_a_predictor_keeps_its_column_beside_a_series_of_the_same_name():
    frame = pd.DataFrame({"accuracy": [1, 2, 3, 4], "won": [0, 1, 0, 1]})
    run = gdanim.fit(frame, x="accuracy", y="won", model="logistic")
    last = run.history.iloc[-1]
    assert (last["accuracy"], last["accuracy_"]) == (run.parameters["accuracy"], 0.5)


def test_a_variable_called_loss_leaves_the_loss_its_column():
    history = gdanim.minimize("J(loss) = loss^2", init=3, iterations=1).history
    assert history[["loss", "loss_"]].iloc[0].tolist() == [9, 3]


def test_divergence_fails_a_fit_but_makes_a_figure(cli):
    assert cli("fit --dataset mtcars --lr 2").exit_code == 1
    assert cli("render --dataset mtcars --lr 2 -o a.png").exit_code == 0


def test_the_history_is_the_python_one_at_full_precision(cli):
    cli("fit --dataset mtcars -x wt -x am --lr 0.1 --lr 0.2 --history steps.csv")
    runs = gdanim.compare("mtcars", x=["wt", "am"], lr=[0.1, 0.2])
    expected = pd.concat([run.history for run in runs], ignore_index=True)
    assert list(expected) == ["run", "iteration", "loss", "intercept", "wt", "am"]
    stored = pd.read_csv("steps.csv", converters=dict.fromkeys(expected.columns[2:], float))
    pd.testing.assert_frame_equal(stored, expected, check_exact=True)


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
        ("--label a --label b", "--label needs one name for each run"),
        ("--strip", "needs a .pdf, .png or .svg output"),
        ("-o a.jpg", "must end in one of"),
        ("-o a.gif -o ./a.gif", "given twice"),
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


def test_help_has_every_setting_with_the_common_ones_first(cli):
    text = cli("render --help").stdout
    listed = re.findall(r"^  (?:-o, )?(--?[\w-]+)", text, re.MULTILINE)
    assert sorted(listed) == sorted([*map(flag, declared_in(*RENDER_SETTINGS)), "-h"])
    assert {"--dataset", "--function", "--lr", "--view", "--output"} <= set(listed[:10])
    assert "--lr RATE *" in text
    assert text.splitlines()[-1].strip().startswith("gdanim render")


@pytest.mark.parametrize(
    "command",
    [
        "render --dataset mtcars --dataset cars",
        "render --dataset mtcars --facet --facet",
        "render --dataset mtcars --at 1 --at=2",
        "fit --dataset mtcars -y mpg -yhp",
        "fit --dataset mtcars --history a.csv --history b.csv",
        "build course.toml --jobs 1 --jobs 2",
    ],
)
def test_an_option_that_cannot_compare_is_given_once(cli, command):
    result = cli(command)
    assert (result.exit_code, files_here()) == (1, [])
    assert "is given 2 times" in result.stderr


def test_a_repeated_list_is_another_run(cli):
    command = "fit --dataset xor --iterations 2 --json --hidden none --hidden 8 --hidden 8,8"
    runs = json.loads(cli(command).stdout)["runs"]
    assert [len(run["parameters"]) for run in runs] == [3, 33, 105]


def test_two_formulas_write_two_files(cli):
    for formula in ("x^2+y^2", "x^2*y^2"):
        cli(f"render --function {formula} --frames 2 --iterations 1 --size 320x180 --view loss")
    assert len(files_here()) == 2


def test_list_and_version(cli):
    listing = cli("list").stdout
    assert all(name in listing for name in ("three-points-2d", "beale", "adam", "surface", "print"))
    assert cli("--version").stdout == f"gdanim {gdanim.__version__}\n"


@posix_only
def test_long_work_shows_progress_on_a_terminal_only():
    import pty

    command = [*COMMAND, *shlex.split("fit --dataset mtcars --batch-size 1 --lr 0.01 --iterations")]
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [*command, "5000000"], stdout=subprocess.DEVNULL, stderr=terminal
    ) as long:
        os.close(terminal)
        shown = os.read(screen, 4096)
        long.kill()
    os.close(screen)
    assert b"Descending" in shown
    piped = subprocess.run([*command, "100000"], capture_output=True, check=True)
    assert b"Descending" not in piped.stderr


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


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("--learning-rate", "--lr"), ("--steps", "--iterations"), ("--optimiser", "--optimizer")],
)
def test_another_name_for_an_option_suggests_the_right_one(cli, typed, meant):
    assert re.search(rf"Did you mean '?{meant}'?\?", cli(f"fit {typed}=1").stderr)
    assert meant not in cli(f"build {typed} 1").stderr
