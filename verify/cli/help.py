"""The layout of a command's `--help`: plain argument names, and options in sections."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from typer.core import TyperArgument, TyperCommand

_RANGES = re.compile(r"\s*\[(\d+<=)?x[<>]=\d+\]|; x>=\d+(?=\])|\s*\[required\]")


def with_sections(sections: Mapping[str, Sequence[str]]) -> type[TyperCommand]:
    """A command class that lists these parameters under these titles, and the rest as Options."""
    title_of = {name: title for title, names in sections.items() for name in names}

    class Command(TyperCommand):
        def collect_usage_pieces(self, ctx: Any) -> list[str]:
            arguments = [p for p in self.get_params(ctx) if isinstance(p, TyperArgument)]
            return [*map(_shown, arguments), "[OPTIONS]"]

        def format_options(self, ctx: Any, formatter: Any) -> None:
            rows: dict[str, list[tuple[str, str]]] = {
                title: [] for title in ("Arguments", *sections, "Options")
            }
            for parameter in self.get_params(ctx):
                usage, text = parameter.get_help_record(ctx) or ("", "")
                if isinstance(parameter, TyperArgument):
                    title, usage = "Arguments", _shown(parameter).strip("[].")
                else:
                    title = title_of.get(parameter.name or "", "Options")
                    usage = re.sub(r"<(.*\|.*)>", r"\1", re.sub(r"<int.*>", "N", usage))
                rows[title].append((usage, _RANGES.sub("", text)))
            for title in filter(rows.get, rows):
                with formatter.section(title):
                    formatter.write_dl(rows[title], col_max=24)

    return Command


def _shown(argument: TyperArgument) -> str:
    return argument.metavar or str(argument.name).upper()
