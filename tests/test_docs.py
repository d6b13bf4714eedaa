"""The manual's commands and Python examples run as written."""

import re
import shlex
from pathlib import Path

import pytest
from support import GALLERY, ROOT

from gdanim.cli.commands import render
from gdanim.cli.options import given
from gdanim.request import RenderRequest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'```(\w+)(?: title="(.+?)")?\n(.*?)```', re.DOTALL)


def text(page):
    return page.read_text(encoding="utf-8")


def commands(block):
    return [shlex.split(line)[1:] for line in block.replace("\\\n", "").splitlines()]


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("```(console|python)", text(page))],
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
    pattern = r"gallery/([\w-]+)\.gif\)\s+```console\n(.*?)```"
    shown = dict(re.findall(pattern, text(ROOT / "docs/gallery.md"), re.DOTALL))
    assert set(shown) == set(GALLERY)
    for name, block in shown.items():
        typed = RenderRequest.of(given(render.make_context("", commands(block)[0][1:]).params))
        built = RenderRequest.of(GALLERY[name] | {"frames": None, "fps": None})
        assert (typed.fit.runs, typed.figure) == (built.fit.runs, built.figure)
        assert typed.fit.source.changed() == built.fit.source.changed()
    assert sum(path.stat().st_size for path in (ROOT / "outputs/gallery").iterdir()) < 5_000_000


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", text(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []
