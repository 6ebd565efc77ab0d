"""A picture of how ink is cut up, after DeepWriterID's figure 3."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from dwid_tf.ink.ink import Floats, Ink
from dwid_tf.segmentation import SAMPLE_SPACING, Line, Segmentation, segment
from dwid_tf.segmentation.corners import bending_values
from dwid_tf.segmentation.resampling import resample

_WIDTH = 12.0  # inches
_LINE_COLOURS = ("#1f77b4", "#9467bd", "#8c564b")
_LEGEND = (
    "green to red: bending value    dots: corners    "
    "boxes: pseudo-characters, in a colour for each line    grey: ink left out"
)


def plot_segmentation(
    documents: Sequence[tuple[str, Ink]], path: Path, settings: Segmentation = Segmentation()
) -> None:
    """Draw titled documents one under another, in the format that the path's suffix names."""
    shapes = [np.ptp(ink.xy, axis=0) + 1e-12 for _, ink in documents]
    heights = [np.clip(_WIDTH * height / width, 1, _WIDTH) + 0.5 for width, height in shapes]
    figure = Figure(figsize=(_WIDTH, sum(heights) + 0.3), layout="constrained")
    panels = figure.subplots(len(documents), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (title, ink) in zip(panels, documents, strict=True):
        axes.add_collection(LineCollection(ink.strokes, colors="0.75", linewidths=0.6))
        for number, line in enumerate(segment(ink, settings)):
            _draw_line(axes, line, _LINE_COLOURS[number % len(_LINE_COLOURS)])
        axes.set_title(title, fontsize=10, parse_math=False)
        axes.set_aspect("equal")
        axes.autoscale()
        axes.invert_yaxis()
        axes.set_axis_off()
    figure.supxlabel(_LEGEND, fontsize=9, color="0.3")
    figure.savefig(path, dpi=130)


def _draw_line(axes: Axes, line: Line, colour: str) -> None:
    def on_page(xy: Floats) -> Floats:
        return xy * line.height + line.origin

    even, _ = resample(line.ink, SAMPLE_SPACING)
    moves = even.step_lengths > 0
    edges = np.stack([on_page(even.xy - even.steps), on_page(even.xy)], axis=1)[moves]
    bending = bending_values(even)[moves] / SAMPLE_SPACING
    style = {"cmap": "RdYlGn_r", "clim": (0, 0.6), "linewidths": 1.6, "capstyle": "round"}
    axes.add_collection(LineCollection(list(edges), array=bending, **style))  # type: ignore[arg-type]

    xy = on_page(line.ink.xy)
    corners = np.setdiff1d(line.segment_starts, line.ink.stroke_starts)
    axes.scatter(xy[corners, 0], xy[corners, 1], s=4, color="black", zorder=3)
    firsts = line.segment_starts[line.character_starts]
    for low, high in zip(
        np.minimum.reduceat(xy, firsts), np.maximum.reduceat(xy, firsts), strict=True
    ):
        axes.add_patch(Rectangle(low, *(high - low), fill=False, color=colour, linewidth=0.7))
