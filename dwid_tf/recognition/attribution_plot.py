"""A picture of a page, coloured by hand."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from dwid_tf.errors import printable
from dwid_tf.ink.ink import Ink
from dwid_tf.scoring.findings import AttributedLine
from dwid_tf.segmentation.tidying import upright

_WIDTH = 9.0  # inches
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b8860b", "#56b4e9", "#000000")


def plot_hands(documents: Sequence[tuple[str, Ink, Sequence[AttributedLine]]], path: Path) -> None:
    """Draw titled documents upright, one under another, in the format of the path's suffix."""
    documents = [(title, upright(ink), lines) for title, ink, lines in documents]
    shapes = [np.ptp(ink.xy, axis=0) + 1e-12 for _, ink, _ in documents]
    heights = [np.clip(0.8 * _WIDTH * tall / wide, 1, 1.4 * _WIDTH) + 0.5 for wide, tall in shapes]
    figure = Figure(figsize=(_WIDTH, sum(heights)), layout="constrained")
    panels = figure.subplots(len(documents), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (title, ink, lines) in zip(panels, documents, strict=True):
        _draw(axes, ink, lines)
        axes.set_title(title, fontsize=10, parse_math=False)
    with warnings.catch_warnings(action="ignore"):  # of letters in a name that the font lacks
        figure.savefig(path, dpi=130, bbox_inches="tight")


def _draw(axes: Axes, ink: Ink, lines: Sequence[AttributedLine]) -> None:
    """Ink that belongs to no hand is grey. Lines are labelled too, so colour is not needed."""
    strokes, colours = ink.strokes, ["0.7"] * len(ink.stroke_starts)
    for line in lines:
        if line.hand:
            colour = _COLOURS[(line.hand - 1) % len(_COLOURS)]
            x, y = np.concatenate([strokes[stroke] for stroke in line.strokes]).T
            for stroke in line.strokes:
                colours[stroke] = colour
            label = (
                f"  {line.hand}: {printable(line.writer)}" if line.writer else f"  hand {line.hand}"
            )
            axes.text(x.max(), np.median(y), label, color=colour, va="center", parse_math=False)
    axes.add_collection(LineCollection(strokes, colors=colours, linewidths=1.1, capstyle="round"))
    axes.set_aspect("equal")
    axes.autoscale()
    axes.invert_yaxis()
    axes.set_axis_off()
