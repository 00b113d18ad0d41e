"""The look that all plots share, and SVG that is the same bytes for the same data."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")

_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.prop_cycle": f"cycler(color={[colour[1:] for colour in COLOURS]})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "font.size": 10,
    "grid.color": "#e6e6e6",
    "legend.fontsize": 9,
    "legend.frameon": False,
    "lines.markersize": 4,
    "svg.fonttype": "none",  # text stays text, which can be searched and needs no glyphs
    "svg.hashsalt": "verify",
    "text.parse_math": False,  # a name with dollar signs is no formula
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@contextmanager
def figure(
    columns: int = 1, width: float = 5.0, height: float = 3.6
) -> Iterator[tuple[Figure, list[Any]]]:
    """A row of panels, each of the given size in inches. Call `svg_text` inside the block."""
    with matplotlib.style.context(["default", _STYLE]):
        canvas = Figure(figsize=(columns * width, height), layout="constrained")
        yield canvas, list(canvas.subplots(1, columns, squeeze=False)[0])


def svg_text(canvas: Figure) -> str:
    text = io.StringIO()
    with warnings.catch_warnings():
        # The viewer draws the text, so its fonts matter and matplotlib's do not.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return _NOT_XML.sub("\ufffd", text.getvalue())
