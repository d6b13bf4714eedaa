"""The command line: a thin layer over the Python calls."""

from gdanim.cli.commands import main

__all__ = ["main"]
