import os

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
