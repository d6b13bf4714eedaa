"""The manual's commands and Python examples run as written."""

import os
import re
import shlex
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from support import GALLERY, ROOT

from gdanim.cli.commands import render
from gdanim.cli.options import given
from gdanim.request import RenderRequest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GALLERY_PAGE = ROOT / "docs/gallery.md"  # its figures are drawn by the tests of layout
BLOCK = re.compile(r'```(\w+)(?: title="(.+?)")?\n(.*?)```', re.DOTALL)


def text(page):
    return page.read_text(encoding="utf-8")


def commands(block):
    return [shlex.split(line)[1:] for line in block.replace("\\\n", "").splitlines()]


@pytest.mark.parametrize(
    "page",
    [
        page
        for page in PAGES
        if re.search("```(console|python)", text(page)) and page != GALLERY_PAGE
    ],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, cli):
    names = {}
    for language, file_name, block in BLOCK.findall(text(page)):
        if file_name:
            Path(file_name).write_text(block, encoding="utf-8")
        elif language == "python":
            exec(block, names)
        elif language == "console":
            for command in commands(block):
                result = cli(command)
                assert result.exit_code == 0, (command, result.stderr)


@pytest.mark.parametrize("name", ["", "render", "fit"])
def test_the_examples_in_the_help_run(name, cli):
    for command in commands(cli(f"{name} --help").stdout.split("Examples:\n")[1]):
        assert cli(command).exit_code == 0, command


def test_the_gallery_s_commands_are_those_of_its_pictures():
    pattern = r"gallery/([\w-]+)\.\w+\)\s+```console\n(.*?)```"
    shown = dict(re.findall(pattern, text(GALLERY_PAGE), re.DOTALL))
    assert list(shown) == list(GALLERY)
    for name, block in shown.items():
        typed = RenderRequest.of(given(render.make_context("", commands(block)[0][1:]).params))
        smaller = dict.fromkeys(("frames", "fps")) | ({} if typed.figure.size else {"size": None})
        built = RenderRequest.of(GALLERY[name] | smaller)
        assert (typed.fit.runs, typed.views) == (built.fit.runs, built.views), name
        assert typed.figure.changed() | {"size": 0} == built.figure.changed() | {"size": 0}, name
        assert typed.fit.name == built.fit.name
    assert sum(path.stat().st_size for path in (ROOT / "outputs/gallery").iterdir()) < 10_000_000


@pytest.mark.system
def test_the_example_notebook_runs():
    notebook = nbformat.read(ROOT / "docs/notebook.ipynb", as_version=4)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    NotebookClient(notebook, kernel_name="python3").execute(env=os.environ | {"PATH": path})
    shown = [cell.outputs[-1].data for cell in notebook.cells if cell.cell_type == "code"]
    assert all({"text/html", "image/png"} & set(data) for data in shown)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", text(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for target, anchor in re.findall(r"\]\(([^)#]*)#([^)]+)\)", text(page)):
        headings = re.findall(r"(?m)^#+ (.+)", text(page.parent / target if target else page))
        assert anchor in [re.sub(r"[^\w -]", "", own).lower().replace(" ", "-") for own in headings]
