"""Wires the commands together and turns failures into one line and an exit status."""

import gc
import logging
import os
import pkgutil
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated, cast

import typer

from verify import __version__
from verify.cli import commands
from verify.cli.common import ExitStatus, notice
from verify.errors import EngineFault, InputError, Undecided

_STATUS_OF = {
    InputError: ExitStatus.BAD_INPUT,
    Undecided: ExitStatus.UNDECIDED,
    EngineFault: ExitStatus.FAILED,
}


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(f"note: {record.getMessage()}")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"verify {__version__}")
        raise typer.Exit


def _root(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Check the theorems of two learning-theory papers by machine."""


def build_app(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [name for name in names if [name] == arguments[:1]] or names:
        app.command(name)(import_module(f"{commands.__name__}.{name}").command)
    return app


def run(arguments: list[str]) -> int:
    """Run one command line and return its exit status."""
    log = logging.getLogger("verify")
    log.handlers, log.propagate = [_Notices()], False
    log.setLevel(logging.INFO)
    try:
        app = build_app(arguments)
        status = app(arguments, prog_name="python -m verify", standalone_mode=False)
    except (InputError, Undecided, EngineFault) as error:
        notice(f"error: {error}")
        return next(status for kind, status in _STATUS_OF.items() if isinstance(error, kind))
    except typer.TyperException as error:
        notice(f"error: {error.format_message()}" if arguments else error.format_message())
        return ExitStatus.BAD_INPUT
    except (KeyboardInterrupt, typer.Abort):
        return ExitStatus.INTERRUPTED
    return status or ExitStatus.DONE


def main() -> None:
    # numpy's BLAS threads are never used, and starting them slows every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A terminal that lacks σ or ≤ shows an escape instead of ending the run.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    # Loading numba makes many objects and no garbage, so frequent collections only cost time.
    gc.set_threshold(100_000)
    try:
        status = run(sys.argv[1:])
    except OSError as error:
        notice(f"error: {error}")
        os._exit(ExitStatus.BAD_INPUT)
    if status == ExitStatus.INTERRUPTED:
        os._exit(status)  # a thread that is compiling cannot be stopped, so do not wait for it
    gc.freeze()
    sys.exit(status)
