"""Install what the checks need into .venv, then lint, type-check, and test a built wheel.

Other arguments go to pytest: -k NAME chooses tests, and --update-snapshots redraws the baselines.
"""

import argparse
import os
import shutil
import sys
import sysconfig
import tempfile
import tomllib

from environment import ROOT, Environment, run


def floors() -> list[str]:
    """The oldest version of each dependency that gdanim supports."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    oldest = project["requires-python"].removeprefix(">=")
    if sysconfig.get_python_version() != oldest:
        sys.exit(f"The oldest libraries have no builds for this Python. Use Python {oldest}.")
    return [requirement.replace(">=", "==") for requirement in project["dependencies"]]


def run_tests_on_wheel(environment: Environment, *arguments: str) -> None:
    """Outside the checkout, so that a file left out of the wheel is missed."""
    with tempfile.TemporaryDirectory() as folder:
        environment.install("--no-deps", "--target", folder, ".")
        os.environ["PYTHONPATH"] = folder  # which comes before the editable install
        environment.run("pytest", ROOT / "tests", "--numprocesses=auto", *arguments, cwd=folder)


def check_javascript() -> None:
    """This also fetches reveal.js for the tests. A user's machine may lack Node.js; CI may not."""
    if not (npm := shutil.which("npm")):
        if os.environ.get("CI"):
            sys.exit("CI must have npm")
        print("The JavaScript is not checked: npm is not installed.")
        return
    run(npm, "install", "--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error")
    run(npm, "run", "--silent", "check")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument(
        "--floors", action="store_true", help="only test, with the oldest supported libraries"
    )
    options, for_pytest = parser.parse_known_args()
    if options.floors:
        oldest = floors()
        environment = Environment(".venv-floors")
        environment.install("--editable", ".[test]", *oldest)
        run_tests_on_wheel(environment, "-m", "not system", *for_pytest)
    else:
        environment = Environment()
        environment.install("--editable", ".[lint,test]")
        environment.run("ruff", "check", ".")
        environment.run("ruff", "format", "--check", ".")
        environment.run("mypy")
        check_javascript()
        run_tests_on_wheel(environment, *for_pytest)


if __name__ == "__main__":
    main()
