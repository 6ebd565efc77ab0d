"""A picture of how ink is tidied and cut up, after DeepWriterID's figure 3."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from dwid_tf.ink.ink import Ink
from dwid_tf.segmentation import SAMPLE_SPACING, Line, Segmentation, cut_lines
from dwid_tf.segmentation.corners import bending_values
from dwid_tf.segmentation.resampling import resample
from dwid_tf.segmentation.tidying import rotated, tidy

_WIDTH = 12.0  # inches
_LINE_COLOURS = ("#1f77b4", "#9467bd", "#8c564b")
_LEGEND = (
    "green to red: bending value    dots: corners    "
    "boxes: pseudo-characters, in a colour for each line    grey: ink set aside"
)


def plot_segmentation(
    documents: Sequence[tuple[str, Ink]], path: Path, settings: Segmentation = Segmentation()
) -> None:
    """Draw titled documents upright, one under another, in the format of the path's suffix."""
    titles, inks = zip(*documents, strict=True)
    pages = [tidy(ink) for ink in inks]
    uprights = [rotated(i, page.turn, page.flipped) for i, page in zip(inks, pages, strict=True)]
    shapes = [np.ptp(ink.xy, axis=0) + 1e-12 for ink in uprights]
    heights = [np.clip(_WIDTH * height / width, 1, _WIDTH) + 0.5 for width, height in shapes]
    figure = Figure(figsize=(_WIDTH, sum(heights) + 0.3), layout="constrained")
    panels = figure.subplots(len(documents), squeeze=False, height_ratios=heights)[:, 0]
    for axes, title, ink, page, upright in zip(panels, titles, inks, pages, uprights, strict=True):
        axes.add_collection(LineCollection(upright.strokes, colors="0.65", linewidths=0.8))
        for number, line in enumerate(cut_lines(ink, page, settings)):
            _draw_line(axes, line, _LINE_COLOURS[number % len(_LINE_COLOURS)])
        axes.set_title("\n".join([title, *page.notes]), fontsize=10, parse_math=False)
        axes.set_aspect("equal")
        axes.autoscale()
        axes.invert_yaxis()
        axes.set_axis_off()
    figure.supxlabel(_LEGEND, fontsize=9, color="0.3")
    figure.savefig(path, dpi=130)


def _draw_line(axes: Axes, line: Line, colour: str) -> None:
    even, _ = resample(line.ink, SAMPLE_SPACING)
    moves = even.step_lengths > 0
    edges = np.stack([line.on_page(even.xy - even.steps), line.on_page(even.xy)], axis=1)[moves]
    bending = bending_values(even)[moves] / SAMPLE_SPACING
    style = {"cmap": "RdYlGn_r", "clim": (0, 0.6), "linewidths": 1.6, "capstyle": "round"}
    axes.add_collection(LineCollection(list(edges), array=bending, **style))  # type: ignore[arg-type]

    xy = line.on_page(line.ink.xy)
    corners = np.setdiff1d(line.segment_starts, line.ink.stroke_starts)
    axes.scatter(xy[corners, 0], xy[corners, 1], s=4, color="black", zorder=3)
    firsts = line.segment_starts[line.character_starts]
    for low, high in zip(
        np.minimum.reduceat(xy, firsts), np.maximum.reduceat(xy, firsts), strict=True
    ):
        axes.add_patch(Rectangle(low, *(high - low), fill=False, color=colour, linewidth=0.7))
