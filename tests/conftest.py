import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from support import program

import gdanim
from gdanim.cli import main

# FUZZ=50 multiplies the examples, and draws new ones each time.
settings.register_profile(
    "gdanim",
    max_examples=60 * int(os.environ.get("FUZZ", "1")),
    derandomize="FUZZ" not in os.environ,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("gdanim")


def pytest_addoption(parser):
    parser.addoption("--update-snapshots", action="store_true", help="redraw the baseline images")


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli():
    return lambda command: CliRunner().invoke(main, command, catch_exceptions=False)


@pytest.fixture(scope="session")
def mtcars():
    return gdanim.fit("mtcars")


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def open_page(chromium):
    """Opens a file with a player, at rest. Any other request is refused and is a `problem`."""
    contexts = []

    def opened(name, **options):
        contexts.append(chromium.new_context(**{"reduced_motion": "reduce"} | options))
        page = contexts[-1].new_page()
        page.problems = []
        page.on("pageerror", lambda error: page.problems.append(error))
        page.on(
            "request",
            lambda request: request.is_navigation_request() or page.problems.append(request.url),
        )
        page.route(lambda url: not url.startswith("file:"), lambda route: route.abort())
        page.goto(Path(name).absolute().as_uri())
        if page.locator("gdanim-figure").count():
            page.locator("canvas[aria-label]").first.wait_for(state="attached")
        return page

    yield opened
    for context in contexts:
        context.close()
