"""Ways in which real pages differ from a corpus's clean ones. Each takes ink and gives new ink."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.interpolate import CubicSpline

from dwid_tf import Ink
from dwid_tf.ink.ink import Floats
from dwid_tf.segmentation import segment
from dwid_tf.segmentation.heights import stroke_height
from dwid_tf.segmentation.tidying import rotated
from dwid_tf.segmentation.tidying.spikes import remove_spikes

CORPUS_RATE = 70  # about what IAM-OnDB has, in Hz
LETTER = 2.0  # a letter with its ascender, in stroke heights


def each_stroke(change: Callable[[Floats], Floats], ink: Ink) -> Ink:
    """Strokes of under three points stay as they are."""
    return Ink.from_strokes(change(stroke) if len(stroke) > 2 else stroke for stroke in ink.strokes)


def turned(degrees: float, ink: Ink, flipped: bool = False) -> Ink:
    return Ink.from_strokes(rotated(ink, np.radians(degrees), flipped).strokes)


def by_hand(corners: Floats, unit: float) -> Floats:
    """A path through some corners, with a hand's wobble."""
    distance = np.append(0, np.hypot(*np.diff(corners, axis=0).T).cumsum()) / unit
    along = np.linspace(0, distance[-1], int(4 * distance[-1]) + 3)
    path = np.column_stack([np.interp(along, distance, axis) for axis in np.transpose(corners)])
    return path + 0.12 * unit * np.sin(along[:, None] / (2.3, 1.7) + corners[0] / unit)


def underlined(ink: Ink) -> Ink:
    """Half of each line, underlined as soon as the line is written."""
    strokes, unit = [], stroke_height(ink)
    for line in segment(ink):
        left, _, right, _ = line.box
        xy = line.given.xy[line.given.xy[:, 0] <= (left + right) / 2]
        y = np.quantile(xy[:, 1], 0.9) + 0.5 * unit
        strokes += [*line.given.strokes, by_hand(np.array([[left, y], [xy[:, 0].max(), y]]), unit)]
    return Ink.from_strokes(strokes or ink.strokes)


def with_diagram(ink: Ink) -> Ink:
    """Boxes, circles, arrows, a curve on axes with ticks, and shading, beside the text."""
    unit, angles = stroke_height(ink), np.linspace(0, 2 * np.pi, 40)
    circle, box = np.column_stack([np.cos(angles), np.sin(angles)]), np.array([[0, 0], [1, 0]])
    box = np.vstack([box, [[1, 1], [0, 1], [0, 0]]])
    shapes = [
        *(box * (8, 4), [[8, 2], [15, 2]], [[14, 1.3], [15, 2], [14, 2.7]], circle * 3 + (18, 2)),
        *([[18, 5], [12, 10]], [[12.3, 8.8], [12, 10]], [[13.2, 9.9], [12, 10]], box * 5 + (7, 10)),
        [[7.3 + 0.4 * n, 10.3 + 4.4 * (n % 2)] for n in range(12)],
        *([[24, 0], [24, 12]], [[24, 12], [40, 12]]),
        *([[x, 11.6], [x, 12.4]] for x in range(26, 40, 3)),
        np.column_stack([24 + 2.4 * angles, 6 + 4 * np.sin(1.5 * angles)]),
        *(circle * 0.5 + (x, 6) for x in (24, 29, 34)),
    ]
    corner = ink.xy[:, 0].max() + 4 * unit, np.median(ink.xy[:, 1]) - 6 * unit
    drawn = [by_hand(np.array(shape) * unit + corner, unit) for shape in shapes]
    return Ink.from_strokes([*ink.strokes, *drawn])


def quarter_rate(stroke: Floats) -> Floats:
    return np.vstack([stroke[:-1:4], stroke[-1]])


def smoothed(stroke: Floats) -> Floats:
    """As drawing apps do: the line trails the pen, closing 40% of the distance at each point."""
    trail = stroke.copy()
    for number in range(1, len(stroke)):
        trail[number] = trail[number - 1] + 0.4 * (stroke[number] - trail[number - 1])
    return np.vstack([trail, stroke[-1]])


def resampled(rate: float, stroke: Floats) -> Floats:
    last = len(stroke) - 1
    spline = CubicSpline(np.arange(last + 1), stroke)
    return np.asarray(spline(np.linspace(0, last, round(last * rate / CORPUS_RATE) + 1)))


def faster(rate: float, ink: Ink) -> Ink:
    """Spikes go first, since a curve through one would be no sensor's fault."""
    return each_stroke(partial(resampled, rate), remove_spikes(ink))


def in_pixels(rate: float, ink: Ink) -> Ink:
    """Whole pixels, with letters of 20."""
    dense, scale = faster(rate, ink), 20 / LETTER / stroke_height(remove_spikes(ink))
    return Ink.from_strokes(np.round(stroke * scale) for stroke in dense.strokes)


def noisy(ink: Ink) -> Ink:
    """At 1,000 Hz, with noise of 0.3% of a letter."""
    draw, size = np.random.default_rng(0), 0.003 * LETTER * stroke_height(remove_spikes(ink))
    dense = faster(1000, ink)
    return Ink.from_strokes(draw.normal(stroke, size) for stroke in dense.strokes)


def in_segments(ink: Ink) -> Ink:
    return Ink.from_strokes(
        stroke[at : at + 2] for stroke in ink.strokes for at in range(max(len(stroke) - 1, 1))
    )


ALTERATIONS: dict[str, Callable[[Ink], Ink]] = {
    "Clean": lambda ink: ink,
    "Tilted 10 degrees": partial(turned, 10),
    "Tilted 15 degrees": partial(turned, -15),
    "Turned 90 degrees": partial(turned, 90),
    "With y up": partial(turned, 0, flipped=True),
    "Half of each line underlined": underlined,
    "With a diagram": with_diagram,
    "A quarter of the sampling rate": partial(each_stroke, quarter_rate),
    "Smoothed": partial(each_stroke, smoothed),
    "Whole pixels at 240 Hz": partial(in_pixels, 240),
    "Whole pixels at 1,000 Hz": partial(in_pixels, 1000),
    "Noise at 1,000 Hz": noisy,
    "One stroke for each segment": in_segments,
}
