"""Options, exit statuses and printing that all commands share."""

import json
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from typing import Annotated, Any, TextIO

import typer

from verify.errors import InputError


class ExitStatus(IntEnum):
    DONE = 0
    FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    FAULT = 4
    INTERRUPTED = 130
    UNREAD = 141  # as a shell reports a closed pipe


def seconds_option(help: str) -> Any:
    return typer.Option(metavar="SECONDS", min=0, help=help)


JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
SeedOption = Annotated[int, typer.Option(metavar="S", min=0, help="Seed of the random choices.")]
EpsilonOption = Annotated[
    str, typer.Option(metavar="RATE", help="The error ε in the paper's sample sizes.")
]
DeltaOption = Annotated[str, typer.Option(metavar="RATE", help="Their chance of failure δ.")]
TimeLimitOption = Annotated[float | None, seconds_option("Stop after this long.")]
CertificateOption = Annotated[
    str | None, typer.Option(metavar="OUT", help="Write a certificate for `recheck`.")
]
NetworkArgument = Annotated[
    str,
    typer.Argument(metavar="FILE", help="A network: a file, a folder, or - for standard input."),
]
ClaimsArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[CLAIM]...", help="A paper, an id, a pattern or your FILE.py.  [default: all]"
    ),
]
WorkersOption = Annotated[
    int | None, typer.Option(min=1, max=4096, help="Cores to use.  [default: all]")
]

# Set when files are still to be written, so that `| head` does not cost the user those.
finish_unread = threading.Event()

# Control characters, and those that reverse the direction of text.
_UNSAFE = *range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A)
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in _UNSAFE}


def one_line(text: str) -> str:
    """Users' names must not reach the terminal as escape sequences or new lines."""
    return text.translate(_ESCAPES)


def _inert(text: str) -> str:
    return "\n".join(map(one_line, text.split("\n")))


def _print(text: str, stream: TextIO) -> None:
    try:
        print(text, file=stream, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if stream is sys.stdout and not finish_unread.is_set():
            raise typer.Exit(ExitStatus.UNREAD) from None


def say(text: str = "") -> None:
    """Print a result, on standard output."""
    _print(_inert(text), sys.stdout)


def notice(text: str) -> None:
    """Print a remark or an error, on standard error."""
    _print(_inert(text), sys.stderr)


def refuse_options(context: typer.Context, when: str, *names: str) -> None:
    """An option that was given but would be ignored is an error."""
    for name in names:
        source = context.get_parameter_source(name)
        if source is not None and source.name == "COMMANDLINE":
            raise InputError(f"--{name.replace('_', '-')} does not apply {when}")


def say_rules(rules: Sequence[str], purpose: str = "") -> None:
    """The rules go by their claims' names, as in JSON and certificates."""
    names = ", ".join(rules) or "none beyond the definitions"
    say(f"Rules relied on: {names}" + (f" ({purpose})" if rules and purpose else ""))


def say_json(value: Any) -> None:
    _print(json.dumps(value), sys.stdout)


def say_table(
    header: Sequence[str],
    rows: Sequence[Sequence[Any]],
    align: str,
    wrap: Callable[[str], list[str]] | None = None,
) -> None:
    """Print columns; `align` has "<" or ">" for each. `wrap` breaks the last into lines."""
    if wrap:
        rows = [
            [*([""] * len(first) if number else first), line]
            for *first, last in rows
            for number, line in enumerate(wrap(last) or [""])
        ]
    lines = [list(header), *([one_line(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    row = "  ".join(f"{{:{side}{width}}}" for side, width in zip(align, widths, strict=True))
    say("\n".join(row.format(*line).rstrip() for line in lines))


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[..., None]]:
    """Yield `update(done, total, label=None)`, which draws a bar if stderr is a terminal.

    An endless total draws a bar that only pulses.
    """
    if not sys.stderr.isatty():
        yield lambda *_arguments: None
        return
    from rich import progress
    from rich.console import Console
    from rich.text import Text

    class TimeLeft(progress.TimeRemainingColumn):
        def render(self, task: progress.Task) -> Text:
            return Text() if task.time_remaining is None else super().render(task) + " left"

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        TimeLeft(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(label, total=None)

        def update(done: float, total: float, label: str | None = None) -> None:
            bar.update(
                task, completed=done, total=total if total < 1e18 else None, description=label
            )

        yield update
