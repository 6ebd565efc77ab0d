import contourpy
import numpy as np
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath
from scipy.spatial import KDTree

import dwid_tf
from dwid_tf.ink.outlines import pen_paths
from dwid_tf.ink.outlines.drawing import STYLES, as_outlines
from dwid_tf.ink.synthetic import Hand
from dwid_tf.segmentation.heights import stroke_height

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

INK = Hand.numbered(0).write(lines=2)
WIDTH = 0.15 * stroke_height(INK)
TURNS = np.linspace(0, 2 * np.pi, 32, endpoint=False)
CIRCLE = np.column_stack([np.cos(TURNS), np.sin(TURNS)])


def box(x, y, width, height):
    return np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (width, height) + (x, y)


def evenly(stroke, count=200):
    along = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())
    at = np.linspace(0, along[-1], count)
    return np.column_stack([np.interp(at, along, values) for values in stroke.T])


def assert_follows(found, strokes, width=WIDTH):
    """Each stroke is found once, and at each share of its length is where the pen was then."""
    assert [len(paths) for paths in found] == [1] * len(strokes)
    pairs = zip(found, strokes, strict=True)
    misses = [np.hypot(*(evenly(path) - evenly(true)).T).max() / width for (path,), true in pairs]
    assert np.median(misses) < 0.4
    assert max(misses) < 1.5


def flat(found):
    return [path for paths in found for path in paths]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("seed", range(3))
def test_strokes_come_back_in_their_direction(style, seed):
    draw = np.random.default_rng(seed)
    ink = Hand.numbered(seed).write(lines=1, seed=seed)
    # Any unit, place and angle, and mirrored half of the time.
    turn, scale = np.linalg.qr(draw.normal(size=(2, 2)))[0], 10 ** draw.uniform(-3, 3)
    strokes = [(stroke @ turn + 1e4) * scale for stroke in ink.strokes]
    width = draw.uniform(0.08, 0.2) * stroke_height(ink) * scale
    assert_follows(pen_paths(as_outlines(strokes, style, width, seed)), strokes, width)


@pytest.mark.parametrize("style", STYLES)
def test_loops_and_retraced_lines_are_followed(style):
    time = np.linspace(0, 40 * np.pi, 800)
    loops = np.column_stack([time + 4 * np.sin(time), 8 * np.cos(time)])
    retraced = evenly(np.array([(0, 0), (0, 20), (0.1, 5), (8, 5), (8, 20)]), 60)
    for stroke in loops, retraced:
        ((path,),) = pen_paths(as_outlines([stroke], style, 1))
        assert np.hypot(*(evenly(path) - evenly(stroke)).T).max() < 1.5


def test_an_app_that_starts_rings_where_the_pen_lifted_is_seen_through(page):
    shapes = as_outlines([stroke[::-1] for stroke in page.strokes], "segments", WIDTH)
    assert_follows(pen_paths(shapes), page.strokes)


def test_strokes_in_one_shape_stay_apart():
    (paths,) = pen_paths([flat(as_outlines(INK.strokes, "segments", WIDTH))])
    assert_follows([[path] for path in paths], INK.strokes)


@pytest.mark.parametrize("style", ["capsules", "quads"])
def test_pieces_painted_as_shapes_of_their_own_meet_exactly(style):
    time = np.linspace(0, 12, 120) ** 1.5 / 3
    stroke = np.column_stack([3 * time, 6 * np.sin(time)])
    (rings,) = as_outlines([stroke], style, 1)
    parts = flat(pen_paths([[ring] for ring in rings]))
    assert len(parts) == len(rings)
    assert np.array_equal([part[-1] for part in parts[:-1]], [part[0] for part in parts[1:]])
    assert_follows([[np.concatenate(parts)]], [stroke], 1)


def test_stamped_discs_and_bare_quads_are_followed():
    stroke = evenly(np.column_stack([3 * TURNS, 6 * np.sin(TURNS)]), 100)
    (rings,) = as_outlines([stroke], "quads", 1)
    for shape in rings[::2], rings[1::2]:
        assert_follows(pen_paths([shape]), [stroke], 1)


def test_paper_and_blobs_around_handwriting_are_left_out():
    star = CIRCLE[::2] * np.tile([[40], [10]], (8, 1))
    grid = [CIRCLE * WIDTH / 2 + (10 * x, 10 * y) for x in range(8) for y in range(8)]
    rules = [[box(0, 30 * n, 500 + n, WIDTH)] for n in range(12)]
    cells = [[box(40 * n, 0, 40, 10 + n / 100)] for n in range(12)]
    before = [[box(0, 0, 600, 800)], *rules, *cells, *([dot] for dot in grid)]
    after = [[star], [CIRCLE * 30], [CIRCLE * (60, 15)], grid]
    found = pen_paths(before + as_outlines(INK.strokes, "segments", WIDTH) + after)
    assert not flat(found[: len(before)] + found[-len(after) :])
    assert_follows(found[len(before) : -len(after)], INK.strokes)


@pytest.mark.parametrize("family", ["DejaVu Sans", "DejaVu Serif", "STIXGeneral", "cmss10"])
@pytest.mark.parametrize("whole_words", [False, True])
def test_typeset_text_is_left_out_and_handwriting_beside_it_kept(family, whole_words):
    text = "Lecture 3: classes, lists and simple recursion. Solve all six exercises by Monday"
    units, font = (
        text.split() if whole_words else text.replace(" ", ""),
        FontProperties(family=family),
    )
    paths = (TextPath((900 * n, 0), unit, 200, font) for n, unit in enumerate(units))
    glyphs = [[ring * (0.1, -0.1) for ring in path.to_polygons()] for path in paths]
    assert not flat(pen_paths(glyphs))
    found = pen_paths(glyphs + as_outlines(INK.strokes, "smooth", WIDTH))
    assert len(flat(found[: len(glyphs)])) <= 2
    assert_follows(found[len(glyphs) :], INK.strokes)


def merged(stroke):
    """The edge of all that a stroke paints, which no longer crosses itself."""
    ends = zip(stroke.min(axis=0) - WIDTH, stroke.max(axis=0) + WIDTH, strict=True)
    x, y = np.meshgrid(*(np.arange(low, high, WIDTH / 4) for low, high in ends))
    distances = KDTree(evenly(stroke)).query(np.dstack([x, y]))[0]
    return [ring[:-1] for ring in contourpy.contour_generator(x, y, distances).lines(WIDTH / 2)]


def test_merged_outlines_are_refused_since_their_direction_is_lost():
    shapes, draw = [merged(stroke) for stroke in INK.strokes], np.random.default_rng(0)
    simple = [shape for shape in shapes if len(shape) == 1]
    for start in (lambda ring: ring[:, 1].argmin()), (lambda ring: draw.integers(len(ring))):
        for some in shapes, simple:
            assert not flat(pen_paths([[np.roll(r, -start(r), 0) for r in each] for each in some]))


def test_shapes_that_paint_nothing_give_nothing_and_disturb_no_other():
    odd = [
        [],
        [np.empty((0, 2))],
        [np.ones((5, 2))],
        [np.array([(0, 0), (1, 1), (2, 2)])],
        [box(0, 0, 9, 1) * np.nan],
        [box(0, 0, 9, 1) + np.inf],
        [box(0, 0, 9, 1) * 1e300],
        [box(0, 0, 9, 1) * 1e-300],
        [np.array([(0, 0), (1e9, 1e9), (1e9, 1e9 + 1e4)])],
    ]
    assert pen_paths([]) == []
    assert [pen_paths([shape]) for shape in odd] == [[[]]] * len(odd)
    found = pen_paths(odd + as_outlines(INK.strokes, "flat", WIDTH))
    assert not flat(found[: len(odd)])
    assert_follows(found[len(odd) :], INK.strokes)


@pytest.mark.parametrize("seed", range(20))
def test_random_polygons_give_finite_points_near_them(seed):
    draw = np.random.default_rng(seed)
    shapes = [
        [draw.integers(6, size=(draw.integers(3, 9), 2)) for _ in range(draw.integers(1, 4))]
        for _ in range(draw.integers(1, 20))
    ]
    found = pen_paths(shapes)
    assert len(found) == len(shapes)
    assert all(len(path) and np.abs(path - 2.5).max() < 6 for path in flat(found))


@pytest.mark.parametrize(("name", "fewest"), [("onenote", 470), ("ipad-slides", 270)])
def test_real_exports_run_the_way_that_latin_script_is_written(samples, name, fewest):
    pages = dwid_tf.read(samples.parent / "notebooks" / f"{name}-outlines.pdf")
    moves = np.array([stroke[-1] - stroke[0] for ink in pages for stroke in ink.strokes])
    assert len(moves) >= fewest
    assert (moves.sum(axis=1) > 0).mean() > 0.75
