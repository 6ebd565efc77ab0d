"""A picture of stroke types and their histograms, after SPDF's figure 3."""

from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from dwid_tf.errors import InkError
from dwid_tf.ink.ink import Ink
from dwid_tf.methods.spdf.histograms import TYPED
from dwid_tf.methods.spdf.strokes import Stroke, stroke_types
from dwid_tf.segmentation import segment

_PALETTE = colormaps["tab20"]([0, 6, 4, 2, 8, 10, 12, 16, 18, 1, 5, 3])
_COLOURS = np.vstack([(0.85, 0.85, 0.85, 1), (0.5, 0.5, 0.5, 1), _PALETTE])
_UNITS = {"velocity": "log2 heights / s", "pressure": "of the maximum"}


def plot_strokes(title: str, ink: Ink, path: Path) -> None:
    """Draw the ink coloured by stroke type, over each feature's histograms stacked by type."""
    figure = Figure(figsize=(12, 8), layout="constrained")
    grid = figure.add_gridspec(2, len(TYPED.features), height_ratios=(3, 1))
    page, counts = figure.add_subplot(grid[0, :]), np.zeros(TYPED.size)
    for line in segment(ink):
        xy, types = line.on_page(line.ink.xy), stroke_types(line)
        edges = np.stack([line.on_page(line.ink.xy - line.ink.steps), xy], axis=1)
        page.add_collection(
            LineCollection(list(edges), colors=_COLOURS[types + 1], capstyle="round")
        )
        page.scatter(xy[line.segment_starts, 0], xy[line.segment_starts, 1], 2, "black", zorder=3)
        try:
            counts += TYPED.count(line)
        except InkError:  # without dynamics there are types to show, but no histograms
            continue
    page.set_title(title, fontsize=10, parse_math=False)
    page.set_aspect("equal")
    page.invert_yaxis()
    page.set_axis_off()
    names = [
        f"{max(each, 0) or ''} {each.name.lower().replace('_', ' ')}".strip() for each in Stroke
    ]
    keys = [Line2D([], [], color=colour, linewidth=3) for colour in _COLOURS]
    figure.legend(keys, names, loc="outside right upper", frameon=False, fontsize=9)

    for column, (feature, table) in enumerate(
        zip(TYPED.features, TYPED.split(counts), strict=True)
    ):
        axes, limits = (
            figure.add_subplot(grid[1, column]),
            np.linspace(*feature.span, feature.bins + 1),
        )
        for top, colour in zip(table.cumsum(axis=0)[::-1], _PALETTE[::-1], strict=True):
            axes.stairs(top, limits, fill=True, color=colour, linewidth=0)
        unit = _UNITS.get(feature.name, "degrees") if table.any() else "not recorded"
        axes.set(xlabel=f"{feature.name} ({unit})", yticks=[])
    figure.savefig(path, dpi=120)
