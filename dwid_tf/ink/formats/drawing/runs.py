"""Runs: the unbroken lines and rings of a drawing, and the measures that tell what each is."""

from functools import cached_property

import numpy as np

from dwid_tf.ink.formats.colours import NO_COLOUR
from dwid_tf.ink.formats.drawing.paths import CLOSE, MOVE, Drawing, flattening
from dwid_tf.ink.ink import Floats, Indices, Mask

TOUCHING = 0.01  # of a line's width: enough for rounding, and less than a pen moves when lifted
_LEVEL = 1e-3  # the slope up to which an edge lies along an axis
_FEWEST_FREEHAND_NODES = 5


class Runs:
    """The subpaths of a drawing. Stroked ones that continue one another count as one.

    Each attribute but `xy` has a value for each run.

    Attributes:
        path: the number of its first path.
        paint: that path's paint, with the run's darkest colour, greatest opacity and mean width.
        filled: whether it bounds an area of ink. Otherwise it is a line.
        nodes: how many nodes it has, with the controls of curves.
        low, high: the corners of its box.
        gap: the distance from its last point to its first.
        length: along its points.
        area: that it encloses, with a sign for the direction.
        squareness: the share of the polygon through its nodes that lies along the axes.
    """

    def __init__(self, drawing: Drawing) -> None:
        paints = drawing.paints
        # An outline is often edged in its own colour, while a filled figure has a line round it.
        is_edged = (paints.fill_colour == paints.stroke_colour) & (
            paints.fill_opacity >= paints.stroke_opacity
        )
        is_filled = is_edged | (paints.stroke_colour == NO_COLOUR)
        kept = ~_joints(drawing, is_filled)
        nodes, kinds, paths = drawing.nodes[kept], drawing.kinds[kept], drawing.path_of_node[kept]
        firsts = np.flatnonzero(kinds == MOVE)
        self.path, self.nodes = paths[firsts], np.diff(firsts, append=len(nodes))
        self.filled: Mask = is_filled[self.path]
        self.paint = paints[self.path].view(np.recarray)
        self.paint.stroke_opacity = np.maximum.reduceat(paints.stroke_opacity[paths], firsts)
        self.paint.stroke_colour = np.minimum.reduceat(paints.stroke_colour[paths], firsts)
        self.paint.width = np.add.reduceat(paints.width[paths], firsts) / self.nodes

        edges = np.abs(_steps(nodes, firsts))
        longer, shorter = np.maximum(*edges.T), np.minimum(*edges.T)
        square = np.add.reduceat(longer * (shorter <= _LEVEL * longer), firsts)
        self._polygon = np.add.reduceat(longer, firsts)
        self.squareness = np.nan_to_num(square / self._polygon, nan=1.0)

        self.xy, point_of_node = flattening(nodes, kinds)
        self._starts = starts = point_of_node[firsts]
        self._ends = np.append(starts[1:], len(self.xy))
        self.low = np.minimum.reduceat(self.xy, starts)
        self.high = np.maximum.reduceat(self.xy, starts)
        self.gap = np.hypot(*(self.xy[self._ends - 1] - self.xy[starts]).T)
        self._steps = _steps(self.xy, starts)
        self.length = np.add.reduceat(np.hypot(*self._steps.T), starts)
        x, y = (self.xy - np.repeat(self.xy[starts], self._ends - starts, axis=0)).T
        self.area = np.add.reduceat(x * self._steps[:, 1] - y * self._steps[:, 0], starts) / 2

    def points(self, run: int) -> Floats:
        """(points, 2) along one run."""
        return self.xy[self._starts[run] : self._ends[run]]

    @cached_property
    def colour(self) -> Indices:
        """Of its ink."""
        return np.where(self.filled, self.paint.fill_colour, self.paint.stroke_colour)

    @cached_property
    def opacity(self) -> Floats:
        """Of its ink."""
        return np.where(self.filled, self.paint.fill_opacity, self.paint.stroke_opacity)

    @cached_property
    def width(self) -> Floats:
        """Of its ink. For a filled path it is that of a band with the same area and edge."""
        area, edge = (np.bincount(self.path, each) for each in (self.area, self.length + self.gap))
        band = np.nan_to_num(2 * np.abs(area) / edge)
        return np.where(self.filled, band[self.path], self.paint.width)

    @cached_property
    def plain(self) -> Mask:
        """Whether a ruler could have drawn it: a dot, a straight line, an arrowhead or a box."""
        is_boxy = (self.squareness > 0.99) & (self.nodes < 4 * _FEWEST_FREEHAND_NODES)
        return (self.nodes < _FEWEST_FREEHAND_NODES) | is_boxy

    @cached_property
    def one_way(self) -> Mask:
        """Whether it never moves left, or never right, as the graph of a function does."""
        across = self._steps[:, 0]
        least, most = (f.reduceat(across, self._starts) for f in (np.minimum, np.maximum))
        return (least >= 0) | (most <= 0)

    @cached_property
    def copies(self) -> Indices:
        """How many runs on the page have the same shape, itself included."""
        unit = max(np.median(self._polygon), 1e-12) / 200
        sizes = np.round(np.column_stack([self.high - self.low, self._polygon]) / unit)
        keys = np.column_stack([sizes, self.nodes]) @ np.sqrt([2, 3, 5, 7])
        _, shape, counts = np.unique(keys, return_inverse=True, return_counts=True)
        return counts[shape]


def _joints(drawing: Drawing, is_filled: Mask) -> Mask:
    """The moves that go nowhere. Apps start a new path wherever a stroke's width changes."""
    moves = np.flatnonzero(drawing.kinds == MOVE)[1:]
    before, after = drawing.path_of_node[moves - 1], drawing.path_of_node[moves]
    jump = np.hypot(*(drawing.nodes[moves] - drawing.nodes[moves - 1]).T)
    touching = jump <= TOUCHING * drawing.paints.width[after]
    lines = ~is_filled[before] & ~is_filled[after] & (drawing.kinds[moves - 1] != CLOSE)
    joints = np.zeros(len(drawing.kinds), bool)
    joints[moves] = touching & lines
    return joints


def _steps(xy: Floats, starts: Indices) -> Floats:
    steps = np.diff(xy, axis=0, prepend=xy[:1])
    steps[starts] = 0
    return steps
