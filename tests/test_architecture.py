import ast
import graphlib
import subprocess
import sys

import pytest
from support import ROOT

# Each imports only from itself and those before it.
LAYERS = [
    {"version", "limits", "errors", "phrases", "arrays", "progress", "interrupts", "startup"},
    {"threads"},
    {"spelling", "checks", "settings"},
    {"data"},
    {"problems"},
    {"descent"},
    {"text"},
    {"figure"},
    {"views"},
    {"rendering"},
    {"export"},
    {"request", "keywords", "signatures", "animation", "execution", "api"},
    {"course"},
    {"cli"},
    {"__init__", "__main__"},
]
FIRST_USERS = {"matplotlib": "figure", "PIL": "figure", "click": "cli"}
NEVER_IMPORTED = ("scipy", "sklearn")
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted((ROOT / "gdanim").rglob("*.py"))
}


def imported_names(path):
    """Every import, also inside a function or under TYPE_CHECKING, as a dotted name."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


IMPORTS = {module: set(imported_names(path)) for module, path in SOURCES.items()}


def own_modules(names):
    modules = {name if name in SOURCES else name.rpartition(".")[0] for name in names}
    return modules & SOURCES.keys()


def depth(module):
    layer = [*module.split("."), "__init__"][1]
    found = [number for number, names in enumerate(LAYERS) if layer in names]
    assert found, f"give {module} a place in LAYERS"
    return found[0]


def test_a_layer_imports_only_from_those_before_it():
    assert len(SOURCES) > 50
    upward = [
        (module, other)
        for module, names in IMPORTS.items()
        for other in own_modules(names)
        if depth(other) > depth(module)
    ]
    assert upward == []


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: own_modules(names) for module, names in IMPORTS.items()}
    assert "gdanim.descent.run" in graph["gdanim.api"]
    graphlib.TopologicalSorter(graph).prepare()  # its CycleError lists the circle


def test_no_import_reaches_a_private_name():
    private = [
        (module, name)
        for module, names in IMPORTS.items()
        for name in names
        if any(part.startswith("_") and not part.endswith("__") for part in name.split("."))
    ]
    assert private == []


def test_libraries_stay_in_their_layers():
    for module, names in IMPORTS.items():
        for name in names:
            assert not name.startswith(NEVER_IMPORTED), (module, name)
            if first := FIRST_USERS.get(name.partition(".")[0]):
                assert depth(module) >= depth(f"gdanim.{first}"), (module, name)


def test_pyplot_only_makes_the_figure_that_draw_hands_to_its_caller():
    users = [module for module, names in IMPORTS.items() if any("pyplot" in own for own in names)]
    assert users == ["gdanim.api"]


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
