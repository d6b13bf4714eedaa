"""The checkout's own virtual environments, for a machine that has only Python."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


class Environment:
    def __init__(self, name: str = ".venv") -> None:
        self._python = ROOT / name / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        if not self._python.exists():
            venv.create(ROOT / name, with_pip=True)

    def run(self, module: str, *arguments: str | Path, cwd: str | Path = ROOT) -> None:
        """Run one of the environment's modules, and stop if it fails."""
        command = [self._python, "-m", module, *arguments]
        if status := subprocess.run(command, cwd=cwd, check=False).returncode:
            sys.exit(status)

    def install(self, *arguments: str | Path) -> None:
        self.run("pip", "install", "--quiet", "--disable-pip-version-check", *arguments)
