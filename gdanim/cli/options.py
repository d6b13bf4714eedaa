"""Makes click options from the declared settings, and groups them in --help."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import click

from gdanim.settings import OTHER_NAMES, Setting, Settings, declared_in
from gdanim.spelling import flag

_SHORT = {"output": ["-o"]}
_COMMON = (
    "dataset",
    "x",
    "y",
    "function",
    "model",
    "lr",
    "optimizer",
    "iterations",
    "view",
    "output",
)
_COMPARES = "*"


class Command(click.Command):
    """Refuses an option that is given twice, where click would keep the last in silence.

    For another library's name of an option, it suggests gdanim's.
    """

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            _, _, typed = self.make_parser(ctx).parse_args(list(args))
        except click.NoSuchOption as error:
            meant = OTHER_NAMES.get(error.option_name.lstrip("-").replace("-", "_"))
            if meant and any(param.name == meant for param in self.params):
                message = f"No such option {error.option_name!r}. Did you mean {flag(meant)!r}?"
                raise click.UsageError(message, ctx) from None
            raise
        for param, count in Counter(typed).items():
            if count > 1 and not param.multiple:
                name = max(param.opts, key=len)
                raise click.ClickException(f"{name} is given {count} times, and can't be repeated")
        return super().parse_args(ctx, args)


class GroupedCommand(Command):
    def __init__(
        self, *args: Any, groups: Mapping[str, Sequence[type[Settings]]], **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        options = {
            title: [_option(*entry) for entry in declared_in(*settings).items()]
            for title, settings in groups.items()
        }
        self._grouped = [option for own in options.values() for option in own]
        self.params += self._grouped
        common = [option for name in _COMMON for option in self._grouped if option.name == name]
        self._groups: dict[str, Sequence[click.Parameter]] = {"Common options": common} | {
            title: [option for option in own if option not in common]
            for title, own in options.items()
        }

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        super().format_help_text(ctx, formatter)
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(f"Repeat an option marked {_COMPARES} to compare runs.")

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        others = [param for param in self.get_params(ctx) if param not in self._grouped]
        for title, params in [*self._groups.items(), ("Other options", others)]:
            with formatter.section(title):
                formatter.write_dl(
                    [row for param in params if (row := param.get_help_record(ctx))], 24
                )


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """Only what the user typed; the defaults are the settings' own."""
    return {name: value for name, value in options.items() if value not in (None, (), False)}


def spellings(name: str) -> list[str]:
    return [*_SHORT.get(name, []), flag(name)]


def _option(name: str, setting: Setting) -> click.Option:
    notes = [f"[default: {setting.default}]"] if setting.has_default else []
    if setting.repeats:
        notes.append("[repeatable]")
    return click.Option(
        spellings(name),
        is_flag=None if setting.metavar else True,  # with False, click takes -1 for an option
        multiple=setting.repeats or setting.compares,
        metavar=f"{setting.metavar} {_COMPARES}" if setting.compares else setting.metavar,
        help=" ".join([setting.help, *notes]),
    )
