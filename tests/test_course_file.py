"""Reading a course file: what each figure inherits, may read and may write, and its command."""

import shlex
import tomllib
from pathlib import Path
from unittest.mock import ANY

import pandas as pd
import pytest
from support import ROOT, files_here, posix_only

import gdanim
from gdanim.cli.commands import render
from gdanim.cli.options import given
from gdanim.course import tasks
from gdanim.course.command import command
from gdanim.course.figure import Figure, flattened
from gdanim.course.file import read_course
from gdanim.course.folders import Folders
from gdanim.request import RenderRequest

RELEASED = ROOT / "tests/from-0.1.0"
TABLE = "x,y\n1,2\n2,5\n4,6\n"


def write(name, text=""):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def figures(text, name="course.toml", data_dirs=()):
    return read_course(write(name, text), None, data_dirs).figures


def checked(figure):
    job = tasks.check(figure)
    assert isinstance(job, tasks.Job), job
    return figure.without(job.left_out)


def assert_its_command_makes_it(figure):
    options = render.make_context("", shlex.split(command(figure))[2:]).params
    typed, built = RenderRequest.of(given(options)), figure.request
    assert (typed.fit.runs, typed.fit.labels) == (built.fit.runs, built.fit.labels)
    assert typed.fit.source.changed() == built.fit.source.changed()
    assert (typed.figure, typed.outputs) == (built.figure, built.outputs)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("iteratons = 5", "figure 'bad': unknown setting 'iteratons'. Did you mean 'iterations'?"),
        ("batch_size = -1", "figure 'bad': `batch_size`: must be"),
        ("facet = 'yes'", "must be true or false"),
        ("momentum = 0.5", "momentum"),
        ("output = 'figures/../Outputs/good.gif'", "figures 'good' and 'bad' both write"),
        ("output = '../escaped.gif'", "outside the folder"),
        ("dataset = 'outputs/good.gif'", "would overwrite the input"),
        ("dataset = '.gdanim-cache.json'", "would overwrite the input"),
        ("function = 'x + open(x)'", "'open'"),
        ("contuor = {levels = 5}", "unknown view 'contuor'. Did you mean 'contour'?"),
        ("contour = 5", "contour must be a table"),
        ("set = ['xlim=0,1']", "must name a view and a key"),
        ("set = 'loss.y=gap'\nloss = {y = 'gap'}", "loss.y is given twice"),
        ("[figure.typo]", "Did you mean 'figures'"),
        ("lr = ", "not TOML"),
    ],
)
def test_a_mistake_stops_the_build_before_it_starts(cli, table, cause):
    write("course.toml", f"[defaults]\ndataset = 'cars'\n[figures.good]\n[figures.bad]\n{table}\n")
    result = cli("build course.toml")
    assert (result.exit_code, files_here()) == (1, ["course.toml"])
    assert cause in result.stderr


def test_a_function_inherits_nothing_that_is_for_data():
    function, data = figures("""
        [defaults]
        dataset = "mtcars"
        x = ["wt", "hp"]
        scale = ["none", "features"]
        parameters = ["wt", "hp"]
        units = "original"
        residuals = true
        batch_size = 8
        iterations = 5
        [figures.function]
        function = "ravine"
        lr = ["slow", "optimal", "diverging"]
        [figures.data]
    """)
    assert list(checked(function).inherited) == ["iterations"]
    assert len(data.inherited) == 8


def test_a_default_reaches_only_the_figures_that_can_use_it():
    plain, heavy = figures("""
        [defaults]
        function = "ravine"
        momentum = 0.5
        [figures.plain]
        dataset = "cars"
        [figures.heavy]
        optimizer = "momentum"
    """)
    assert plain.inherited == {}
    assert heavy.request.fit.runs[0][1].momentum == 0.5


def test_a_default_that_no_figure_uses_gets_a_notice():
    with pytest.warns(gdanim.GdanimWarning, match=r"\[defaults\]: momentum$"):
        figures("[defaults]\nmomentum = 0.5\nlr = 1\n[figures.a]\ndataset = 'cars'\nlr = 2")


def test_a_figure_s_epochs_take_the_place_of_the_default_iterations():
    (figure,) = figures("[defaults]\niterations = 5\n[figures.a]\ndataset = 'cars'\nepochs = 2")
    assert "--iterations" not in command(checked(figure))


def test_view_tables_merge_key_by_key_and_loss_is_also_a_setting():
    defaults = flattened({"loss": "half-mse", "contour": {"levels": [2], "xlim": [0, 1]}})
    own = flattened({"loss": {"y": "gap"}, "set": ["contour.xlim=-1,4"], "fit": {"exact": False}})
    figure = Figure("a", own, defaults, Folders.of(Path("course.toml"), None, []))
    assert command(figure) == (
        "gdanim render --loss half-mse --set contour.levels=2, --set contour.xlim=-1,4 "
        "--set loss.y=gap --set fit.exact=false --output outputs/a.gif"
    )


def test_a_default_table_for_a_view_that_is_not_shown_is_ignored():
    surface, curve, own = figures("""
        [defaults.contour]
        levels = [0.5]
        xlim = [-1, 4]
        [figures.surface]
        function = "beale"
        loss = {y = "gap", title = "a=b, c"}
        [figures.curve]
        function = "double-well"
        [figures.own]
        function = "double-well"
        contour = {levels = 5}
    """)
    assert "--set contour.xlim=-1,4" in command(checked(surface))
    assert_its_command_makes_it(surface)
    assert "contour" not in command(checked(curve))
    assert isinstance(tasks.check(own), tasks.Mistake)


@pytest.mark.parametrize(
    "table",
    [
        "init = [-1, 1e-9]\nat = [1, 5]\nsize = [300, 200]\nview = ['fit', 'loss']",
        "init = [[0, 1], 'zeros']\nlr = [0.1, 'optimal']\nlabel = ['a, b', '-c']\nfacet = true",
        "x = ['wt', 'a, b']\nparameters = ['a, b', 'wt']\nresiduals = false",
        "title = \"<b>it's</b> $HOME\"\ndegree = [1, 2]\noutput = ['a b.gif', 'a.pdf']",
        "hidden = [8, 8]",
        "hidden = [[8, 8], [4]]",
        "hidden = [[], [4]]",
        "slider = {init = true}",
        "slider = {hidden = [[], [4], [8, 8]], lr = '0.01..0.1:3'}",
        "slider = [{init = [[0, 0], [1, 1]]}, 'lr=0.1,0.2']",
        "fix = [['intercept', 0]]",
        "fix = {intercept = 0}",
        "fix = ['intercept=0']\nridge = [0.1, 1]\nvalidation = 0.25\nepochs = 3",
        "slider = ['lr=0.01..0.1', 'seed=1,2']\noutput = 'a.html'",
    ],
)
def test_a_figure_s_command_makes_it(table):
    (figure,) = figures(f"[figures.a]\ndataset = 'mtcars'\n{table}")
    assert_its_command_makes_it(figure)


@posix_only
@pytest.mark.parametrize(
    "line",
    [
        "dataset = '../../private/marks.csv'",
        "dataset = '{private}/marks.csv'",
        "dataset = 'link.csv'",
        "dataset = 'linked/marks.csv'",
        "dataset = '../../repository-2/../private/marks.csv'",
        "dataset = 'cars'\ntheme = 'linked/own.mplstyle'",
    ],
)
def test_a_course_reads_outside_its_folders_only_where_it_is_let(cli, monkeypatch, line):
    private = write("private/marks.csv", TABLE).parent.absolute()
    write("repository/.git")
    course = write("repository/week/course.toml", f"[figures.a]\n{line.format(private=private)}")
    monkeypatch.chdir(course.parent)
    Path("link.csv").symlink_to(private / "marks.csv")
    Path("linked").symlink_to(private)
    assert f"give --data-dir {private.resolve()}" in cli("build course.toml").stderr
    assert read_course(Path("course.toml"), None, [Path("../../private")]).figures


def test_a_course_reads_under_its_repository_and_the_working_folder(monkeypatch):
    text = "[figures.a]\ndataset = '../data/marks.csv'\ntitle = '../data/marks.csv'"
    (figure,) = figures(text, "week/course.toml")
    assert figure.request.inputs == [Path("week/../data/marks.csv")]
    assert figure.request.figure.title == "../data/marks.csv"
    monkeypatch.chdir("week")
    with pytest.raises(gdanim.GdanimError, match="outside the course's folder"):
        figures(text)
    Path("../.git").mkdir()
    assert figures(text)


@posix_only
@pytest.mark.parametrize("target", ["marks.csv", "course.toml", "lecture.tex", "lecture.pdf"])
@pytest.mark.parametrize("link", ["a.pdf", ".gdanim-cache.json", "index.html"])
def test_a_link_gets_nothing_replaced(cli, link, target):
    write("course.toml", "[figures.a]\ndataset = 'marks.csv'\noutput = 'a.pdf'")
    for name in ("marks.csv", "lecture.tex", "lecture.pdf"):
        write(name, TABLE)
    Path(link).symlink_to(target)
    before = {name: Path(name).read_bytes() for name in files_here()}
    assert f"{link} is a link to {target}" in cli("build course.toml --index").stderr
    assert {name: Path(name).read_bytes() for name in files_here()} == before


@posix_only
def test_a_link_leads_no_output_out_of_the_folder(cli, tmp_path):
    write("course/course.toml", "[figures.a]\ndataset = 'cars'")
    Path("course/outputs").symlink_to(tmp_path)
    assert "outside the folder" in cli("build course/course.toml").stderr


@pytest.mark.parametrize("name", ["gallery.toml", "manual.toml"])
def test_a_course_file_of_the_first_release_opens_whole(name):
    text = (RELEASED / name).read_text(encoding="utf-8")
    tables = tomllib.loads(text)
    for figure, own in zip(figures(text), tables["figures"].values(), strict=True):
        assert checked(figure).entries == {"output": ANY} | tables["defaults"] | own
        assert_its_command_makes_it(figure)


def test_a_history_of_the_first_release_opens_whole(cli):
    old = pd.read_csv(RELEASED / "history.csv")
    problem = "--dataset mtcars -x wt -x qsec"
    cli(f"fit {problem} --lr 0.01 --lr 0.1 --iterations 50 --at 1,2,5,10,50 --history new.csv")
    pd.testing.assert_frame_equal(pd.read_csv("new.csv"), old, rtol=1e-9)
    replayed = gdanim.replay(
        old[["intercept", "wt", "qsec"]][:3], "mtcars", x=["wt", "qsec"], scale="standard"
    )
    assert replayed.losses == pytest.approx(old["loss"][:3].tolist())
    as_data = gdanim.fit(RELEASED / "history.csv", x="iteration", y="loss")
    assert as_data.objective.data.y == pytest.approx(old["loss"].tolist())
