"""Options, exit statuses and printing that all commands share."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from typing import Annotated, Any

import typer

from verify.errors import InputError


class ExitStatus(IntEnum):
    DONE = 0
    FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERRUPTED = 130


JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
SeedOption = Annotated[int, typer.Option(min=0, help="Seed of the random choices.")]
TimeLimitOption = Annotated[
    float | None, typer.Option(metavar="SECONDS", min=0, help="Stop after this long.")
]
CertificateOption = Annotated[
    str | None, typer.Option(metavar="OUT", help="Write a certificate for `recheck`.")
]
WorkersOption = Annotated[
    int | None, typer.Option(min=1, max=4096, help="Cores to use.  [default: all]")
]

# Control characters, and those that reverse the direction of text.
_UNSAFE = *range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A)
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in _UNSAFE}


def one_line(text: str) -> str:
    """Users' names must not reach the terminal as escape sequences or new lines."""
    return text.translate(_ESCAPES)


def _inert(text: str) -> str:
    return "\n".join(map(one_line, text.split("\n")))


def say(text: str = "") -> None:
    """Print a result, on standard output."""
    print(_inert(text), flush=True)


def notice(text: str) -> None:
    """Print a remark or an error, on standard error."""
    print(_inert(text), file=sys.stderr, flush=True)


def refuse_options(when: str, **options: object) -> None:
    """An option that would be ignored is an error."""
    for name, value in options.items():
        if value is not None:
            raise InputError(f"--{name.replace('_', '-')} does not apply {when}")


def name_rules(rules: Sequence[str]) -> str:
    names = [f"the {rule.replace('-', ' ')}" if rule.endswith("-rule") else rule for rule in rules]
    return " and ".join(names) or "no rule"


def say_json(value: Any) -> None:
    print(json.dumps(value), flush=True)


def say_table(header: Sequence[str], rows: Sequence[Sequence[object]], align: str) -> None:
    """Print columns; `align` has "<" or ">" for each."""
    lines = [list(header), *([one_line(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, align, widths, strict=True)
        say("  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip())


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[..., None]]:
    """Yield `update(done, total, label=None)`, which draws a bar if stderr is a terminal."""
    if not sys.stderr.isatty():
        yield lambda *_arguments: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(label, total=None)

        def update(done: float, total: float, label: str | None = None) -> None:
            bar.update(task, completed=done, total=total, description=label)

        yield update
