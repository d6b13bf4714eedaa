"""Install what the checks need into .venv, then lint, type-check and test.

Arguments go to pytest: --update-snapshots redraws the baseline images.
"""

import sys

from environment import install, python

install(".[dev]")
python("-m", "ruff", "check", ".")
python("-m", "ruff", "format", "--check", ".")
python("-m", "mypy")
python("-m", "pytest", "--numprocesses=auto", *sys.argv[1:])
