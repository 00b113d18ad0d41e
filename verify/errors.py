"""The failures that users meet. The command line prints each as one line."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """The input is malformed or past a stated limit (exit status 2)."""


class Undecided(RuntimeError):
    """A yes-or-no question ran out of time (exit status 3)."""


class EngineFault(RuntimeError):
    """A self-check failed, so the result is withheld (exit status 1)."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a file name or line in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
