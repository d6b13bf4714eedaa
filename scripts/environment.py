"""The checkout's own virtual environments, for a machine that has only Python."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def run(*command: str | Path, cwd: str | Path = ROOT) -> None:
    """Stop if it fails."""
    if status := subprocess.run(command, cwd=cwd, check=False).returncode:
        sys.exit(status)


class Environment:
    def __init__(self, name: str = ".venv") -> None:
        self._python = ROOT / name / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        if not self._python.exists():
            venv.create(ROOT / name, with_pip=True)

    def run(self, module: str, *arguments: str | Path, cwd: str | Path = ROOT) -> None:
        run(self._python, "-m", module, *arguments, cwd=cwd)

    def install(self, *arguments: str | Path) -> None:
        self.run("pip", "install", "--quiet", "--disable-pip-version-check", *arguments)
