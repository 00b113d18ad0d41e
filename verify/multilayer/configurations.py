"""A configuration is an integer whose bit v is the state of vertex v."""

import reprlib
from collections.abc import Iterable, Iterator

from verify.errors import InputError


def parse_bits(text: str, n: int) -> int:
    """Read a bit string with vertex 0 leftmost."""
    if not isinstance(text, str) or len(text) != n or set(text) - {"0", "1"}:
        raise InputError(f"a configuration is a string of {n} 0s and 1s, not {reprlib.repr(text)}")
    return int(text[::-1], 2)


def format_bits(configuration: int, n: int) -> str:
    return format(configuration, f"0{n}b")[::-1]


def from_active(vertices: Iterable[int]) -> int:
    """The configuration in which exactly these distinct vertices are in state 1."""
    return sum(1 << v for v in vertices)


def active_vertices(configuration: int) -> Iterator[int]:
    while configuration:
        lowest = configuration & -configuration
        yield lowest.bit_length() - 1
        configuration ^= lowest
