"""A figure's plot, as SVG that is the same bytes for the same data."""

import io
import re
import warnings
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from verify.experiments.results import Chart, Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")

_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.grid": True,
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
_AT_MOST_ONE = "loss", "share"
_PANEL_WIDTH, _HEIGHT = 5.0, 4.2  # inches
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def svg_of(figure: Figure) -> str:
    text, count = io.StringIO(), len(figure.panels)
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # The viewer draws the text, so its fonts matter and matplotlib's do not.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas = Canvas(figsize=(count * _PANEL_WIDTH, _HEIGHT), layout="constrained")
        for panel, axis in zip(
            figure.panels, canvas.subplots(1, count, squeeze=False)[0], strict=True
        ):
            _draw(panel, axis)
        canvas.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return _NOT_XML.sub("\ufffd", text.getvalue())


def _draw(panel: Chart, axis: Any) -> None:
    lines = []
    for curve in panel.series:
        colour, xs = COLOURS[curve.style % len(COLOURS)], [point.x for point in curve.points]
        lines += axis.plot(
            xs,
            [point.mean for point in curve.points],
            color=colour,
            marker=MARKERS[(curve.style + curve.style // len(COLOURS)) % len(MARKERS)],
            markerfacecolor="white" if curve.dashed else colour,
            linestyle="--" if curve.dashed else "-",
        )
        low, high = zip(*(point.band for point in curve.points), strict=True)
        axis.fill_between(xs, low, high, color=colour, alpha=0.15, linewidth=0)
    axis.set(title=f"({panel.name}) {panel.title}", xlabel=panel.x_label, ylabel=panel.y_label)
    if panel.level is not None:
        axis.axhline(panel.level, color="black", linewidth=1, linestyle=":")
    if panel.logarithmic == "y":
        axis.set_yscale("log", nonpositive="mask")
        axis.yaxis.set_major_formatter("{x:g}")
        axis.yaxis.set_minor_formatter("")
    elif panel.y_label != "Ndim / kσ":  # whose bands are too thin to see beside 0
        axis.set_ylim(0, 1.03 if panel.y_label in _AT_MOST_ONE else None)
    if panel.logarithmic == "x":
        axis.set_xscale("log", base=2)
        axis.xaxis.set_major_formatter("{x:g}")
    elif all(isinstance(point.x, int) for point in panel.series[0].points):
        axis.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    # Labels are set afterwards, as matplotlib hides one that starts with an underscore.
    legend = axis.legend(
        lines,
        ["label"] * len(lines),
        loc="upper center",
        bbox_to_anchor=(0.5, -0.2),
        ncols=3 if max(len(curve.label) for curve in panel.series) < 12 else 2,
    )
    for text, curve in zip(legend.get_texts(), panel.series, strict=True):
        text.set_text(curve.label if len(curve.label) <= 30 else f"…{curve.label[-29:]}")
