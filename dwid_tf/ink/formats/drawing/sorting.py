"""Telling handwriting from the rest of a drawing: paper, erasers, figures and typeset text.

PDF and SVG do not say which tool made a path, so each rule here goes by shape and paint.
"""

import numpy as np

from dwid_tf.ink.formats.colours import NO_COLOUR, components
from dwid_tf.ink.formats.drawing.paths import Drawing
from dwid_tf.ink.formats.drawing.runs import TOUCHING, Runs
from dwid_tf.ink.ink import Mask

_FEWEST_CONTOUR_NODES = 8
_FEWEST_COPIES = 3
_FEWEST_SYMBOLS = 5
_MOST_SYMBOL_NODES = 24  # of a chart's marker; a larger shape that recurs is pasted writing
_MOST_GLYPH_NODES = 100
_FREEHAND_SHARE = 0.2  # of a pen's lines; the rest are dots, dashes and ruled shapes
_FEWEST_WITH_FLAT_CAPS = 30  # strokes that it takes to tell a pen from a chart beside typeset text
_MOST_OPENING_MARKS = 3
_MOST_BARE_LINES = 20
_MOST_ARROW_NODES = 17
_FEWEST_OUTLINE_NODES = 300  # beside typeset text; about three letters
_TYPE_SQUARENESS = 0.35
_NEIGHBOURS = 4


def page_sized(runs: Runs, drawing: Drawing) -> Mask:
    """Areas that cover half the page or more."""
    return runs.filled & (np.abs(runs.area) >= drawing.size.prod() / 2)


def erasers(runs: Runs, drawing: Drawing) -> Mask:
    """Opaque marks in the paper's colour."""
    opaque = (runs.opacity > 0.99) & ~runs.paint.blended
    sheets = runs.colour[page_sized(runs, drawing) & opaque]
    paper = sheets[-1] if len(sheets) else drawing.backdrop
    like_paper = opaque & (np.abs(components(runs.colour) - components(paper)).max(axis=1) < 0.03)
    if drawing.backdrop == NO_COLOUR:
        # White may be the pen, on a dark picture or on no background at all.
        white, others = (runs.width[each & ~runs.plain] for each in (like_paper, ~like_paper))
        if (len(white) > len(others) and np.median(white) <= others.max(initial=0)) or not len(
            others
        ):
            return like_paper & runs.filled & runs.plain
    return like_paper


def contours(runs: Runs, among: Mask) -> Mask:
    """Closed lines that go round a stroke or a glyph. A hand hardly ever closes a line exactly."""
    curved = among & ~runs.filled & ~runs.plain
    closed = curved & (runs.gap <= TOUCHING * runs.paint.width) & (runs.area != 0)
    closed &= runs.nodes >= _FEWEST_CONTOUR_NODES
    thin = closed & (np.abs(runs.area) < runs.length**2 / 50) & (runs.length > 8 * runs.paint.width)
    if thin.any() and 2 * closed.sum() > curved.sum():
        return closed
    # The outline of an o is two wide rings in one path.
    rings = np.bincount(runs.path, closed)[runs.path]
    return thin | closed & (rings > 1)


def pen_lines(runs: Runs, among: Mask, drawing: Drawing) -> Mask:
    """The lines that a pen drew, with the dots and ruled shapes that go with them.

    An app gives all its strokes one kind of cap, so each kind is judged as a whole.
    """
    is_symbol = (runs.copies >= _FEWEST_SYMBOLS) & (runs.nodes <= _MOST_SYMBOL_NODES)
    freehand = among & ~runs.plain & ~is_symbol & (runs.gap > 0)
    if not freehand.any():
        # A few slanting lines on an otherwise blank page may be all that a mouse drew.
        slanting = among & (runs.squareness < 0.99) & (runs.gap > 0)
        is_blank = not drawing.has_text and not (runs.filled & ~runs.plain).any()
        return slanting & (is_blank and slanting.sum() <= _MOST_BARE_LINES)
    lines = among & ~_paper(runs, among, freehand, drawing)
    telling = freehand & ~runs.one_way if drawing.has_text else freehand
    written = np.zeros_like(among)
    for is_round in (True, False):
        group = lines & (runs.paint.round_cap == is_round)
        fewest = _FEWEST_WITH_FLAT_CAPS if drawing.has_text and not is_round else 1
        if (telling & group).sum() >= max(
            fewest, _FREEHAND_SHARE * (group & (runs.length > 0)).sum()
        ):
            written |= group
    return written


def _paper(runs: Runs, among: Mask, freehand: Mask, drawing: Drawing) -> Mask:
    """Rules, grids and frames: plain lines that cross the page, or that lie under all writing."""
    plain = among & runs.plain
    crossing = (runs.squareness > 0.99) & (runs.high - runs.low >= 0.7 * drawing.size).any(axis=1)
    under = among & (np.cumsum(freehand) == 0) & ~crossing
    # A page may well begin with a dot or a dash, in the colour of the pen.
    in_pen_colour = under & np.isin(runs.colour, runs.colour[freehand])
    if in_pen_colour.sum() <= _MOST_OPENING_MARKS:
        under &= ~in_pen_colour
    is_grid = plain & (runs.copies >= 20) & ~np.isin(runs.colour, runs.colour[freehand])
    return plain & crossing | under | is_grid


def pen_outlines(runs: Runs, among: Mask, drawing: Drawing) -> Mask:
    """The rings that may outline pen strokes, without boxes, grids and text that was set as paths.

    Type designers put nodes where a curve is level or upright, and glyphs recur. One ring proves
    little, so each goes with most of those that were painted around it in the same colour.
    """
    boxes = np.bincount(runs.path, ~runs.plain)[runs.path] == 0
    is_set = (runs.copies >= _FEWEST_COPIES) | (runs.squareness > _TYPE_SQUARENESS)
    is_set &= runs.nodes <= _MOST_GLYPH_NODES
    rings = np.flatnonzero(among & ~boxes)
    rings = rings[np.argsort(runs.colour[rings], kind="stable")]
    colours, places = runs.colour[rings], np.arange(len(rings))
    first = np.maximum(places - _NEIGHBOURS, np.searchsorted(colours, colours))
    last = np.minimum(places + _NEIGHBOURS + 1, np.searchsorted(colours, colours, "right"))
    # Longer rings count for more, since some pens are drawn as rows of equal discs.
    votes = np.append(0, np.cumsum(np.where(is_set, -runs.length, runs.length)[rings]))
    drawn = np.zeros(len(among))
    drawn[rings] = (votes[last] > votes[first]) - 0.5
    outlines = among & (np.bincount(runs.path, drawn * runs.length)[runs.path] > 0)
    # The arrows of a printed figure are thin shapes too, but simple ones.
    nodes = np.bincount(runs.path, runs.nodes * outlines)
    is_figure = drawing.has_text and nodes[nodes > _MOST_ARROW_NODES].sum() < _FEWEST_OUTLINE_NODES
    return outlines & (not is_figure)
