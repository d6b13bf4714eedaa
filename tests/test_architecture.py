import ast
import subprocess
import sys

import pytest
from support import ROOT

LAYERS = [
    {"version", "limits", "errors", "phrases", "arrays", "progress", "interrupts"},
    {"spelling", "settings"},
    *({name} for name in ("data", "problems", "descent", "timeline", "views")),
    *({name} for name in ("scene", "export", "request", "animation", "api", "course", "cli")),
    {"__init__", "__main__"},
]
FIRST_USERS = {"matplotlib": "views", "mpl_toolkits": "views", "PIL": "views", "click": "cli"}
SOURCES = sorted(path.relative_to(ROOT / "gdanim") for path in (ROOT / "gdanim").rglob("*.py"))


def depth(name):
    (found,) = [number for number, layer in enumerate(LAYERS) if name in layer]
    return found


def imports(source):
    for node in ast.walk(ast.parse((ROOT / "gdanim" / source).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_go_one_way_and_reach_nothing_private():
    assert len(SOURCES) > 50
    for source in SOURCES:
        own = depth(source.parts[0].removesuffix(".py"))
        for package, *rest in imports(source):
            layer = rest[0] if package == "gdanim" else FIRST_USERS.get(package, "version")
            assert depth(layer) <= own, (source, package, rest)
            assert "pyplot" not in rest, source
            assert not any(part.startswith("_") and not part.endswith("__") for part in rest), (
                source
            )


@pytest.mark.parametrize(
    ("command", "unloaded"),
    [
        ("--help", {"matplotlib", "pandas"}),
        ("render --help", {"matplotlib", "pandas"}),
        ("fit --dataset mtcars --history a.csv", {"matplotlib", "pandas"}),
        ("render --dataset mtcars --frames 2", {"pandas", "matplotlib.pyplot", "pypdf"}),
    ],
)
def test_heavy_modules_load_only_when_needed(command, unloaded):
    arguments = [sys.executable, "-X", "importtime", "-m", "gdanim", *command.split()]
    log = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    loaded = {line.rsplit("|")[-1].strip() for line in log.splitlines()}
    assert "click" in loaded
    assert not loaded & unloaded
