"""Write docs/reference.md from the declared settings. A test fails until this has been run."""

import re
from pathlib import Path

import click

from gdanim.cli.commands import OPTION_GROUPS, main
from gdanim.cli.options import spellings
from gdanim.settings import DEFAULT, Setting, declared_in
from gdanim.views.settings import view_keys

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"

INTRODUCTION = f"""\
# Options

<!-- Written by scripts/reference.py. Change a setting where it is declared, then run that. -->

An option has the same name, default and check on the command line, in [Python](python.md) and in
a [course file](courses.md): `--batch-size 8` is `batch_size=8` and `batch_size = 8`. `render`
takes all of these, and `fit` all but those that draw.

| Repeats | Giving the option again, or a list of values |
|---|---|
| compares | Makes another run. Values pair up in order, and one given once holds for every run. \
`{DEFAULT}`, or `None` in Python, leaves one run's value to gdanim |
| adds | Adds to the option's list |
| | Is an error |

An option that no run can use is an error too.

```console
gdanim fit --dataset mtcars --seed 1 --seed 2 --iterations 50
gdanim fit --dataset mtcars --lr {DEFAULT} --lr 0.1 --label usual --label bold
```"""


def table(title: str, header: list[str], rows: list[list[str]]) -> str:
    lines = [" | ".join(["", *(cell.replace("|", "\\|") for cell in row), ""]) for row in rows]
    head = [f"| {' | '.join(header)} |", "|" + "---|" * len(header)]
    return "\n".join([f"## {title}", "", *head, *map(str.strip, lines)])


def usage(names: list[str], metavar: str | None) -> str:
    return f"`{', '.join(names)}{f' {metavar}' if metavar else ''}`"


def as_markdown(help: str) -> str:
    help = re.sub(r"([*<\[$])", r"\\\1", help)
    return re.sub(r"(?<![\w`-])--[a-z][\w-]*", r"`\g<0>`", help)


def setting_row(name: str, setting: Setting) -> list[str]:
    return [
        usage(spellings(name), setting.metavar),
        f"`{setting.default}`" if setting.has_default else "",
        "compares" if setting.compares else "adds" * setting.repeats,
        as_markdown(setting.help),
    ]


def command_row(option: click.Option, context: click.Context) -> list[str]:
    metavar = None if option.is_flag else option.make_metavar(context)
    return [usage(option.opts, metavar), "adds" * option.multiple, as_markdown(option.help or "")]


def page() -> str:
    sections = [INTRODUCTION]
    for title, groups in OPTION_GROUPS.items():
        rows = [setting_row(*item) for item in declared_in(*groups).items()]
        sections.append(table(title, ["Option", "Default", "Repeats", "Meaning"], rows))
    settings = declared_in(*(group for groups in OPTION_GROUPS.values() for group in groups))
    for name, command in main.commands.items():
        rows = [
            command_row(option, click.Context(command))
            for option in command.params
            if isinstance(option, click.Option) and option.name not in settings
        ]
        if rows:
            sections.append(table(f"Only for `{name}`", ["Option", "Repeats", "Meaning"], rows))
    keys = [
        [
            f"`{key}={own.metavar}`",
            f"`{str(own.default).lower()}`" * own.has_default,
            as_markdown(own.help),
        ]
        for key, own in view_keys().items()
    ]
    sections.append(table("Keys of views", ["For `--set`", "Default", "Meaning"], keys))
    return "\n\n".join(sections) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
