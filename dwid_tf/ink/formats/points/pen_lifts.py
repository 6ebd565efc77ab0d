"""Finding the strokes in a flat list of points.

A column that is named for it is believed. Anything else, such as blank rows or a column with an
unknown heading, counts only if the pen leaps where it says that a stroke starts. Lifts that show
only as gaps in time are left for segmentation, which looks for them in ink of every format.
"""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from dwid_tf.errors import InkError
from dwid_tf.ink.formats.points.pen_states import from_flags, names_events, read_states
from dwid_tf.ink.formats.points.rows import Labels, Rows, Strokes, after, median, mostly
from dwid_tf.ink.formats.source import Source
from dwid_tf.ink.ink import Mask

_ADVICE = "number the strokes in a column named stroke"
_SCREENED_ROWS = 500
_ENOUGH_TO_JUDGE = 100  # rows
_ROWS_PER_STUTTER = 500
_SEVERAL = 3
_PAUSE = 3  # usual intervals between rows
_FAR = 4  # usual steps


def find_strokes(rows: Rows, source: Source) -> Strokes:
    """Where the pen is down, and where each stroke starts.

    Raises:
        InkError: if the rows do not tell, or could mean two things.
    """
    _check_positions(rows)
    for heading, cells in rows.others.items():
        if any(word in cells for word in ("eraser", "Eraser", "ERASER")):
            raise InkError(f"{heading[:40]!r} names an eraser, but not what it removed")
    ids, states = _from_ids(rows), _from_states(rows)
    if ids and not states and rows.is_pressed is not None:
        states = Strokes.where(~_in_long_runs(~rows.is_pressed))
    if declared := [each for each in (ids, states) if each]:
        strokes = reduce(Strokes.refined, declared)
    else:
        strokes = _inferred(rows, source)
        _check_lifts_are_known(rows, strokes, source)
    points = np.count_nonzero(strokes.is_ink)
    if points >= _ENOUGH_TO_JUDGE and np.count_nonzero(strokes.firsts()) > 0.6 * points:
        raise InkError(f"most points would each be a stroke of their own; {_ADVICE}")
    return strokes


def _check_positions(rows: Rows) -> None:
    """Refuse moves from point to point, as sketch-rnn stores them. They scatter about zero."""
    x = rows.columns["x"]
    # -1 is left out, since it may stand between strokes.
    negatives = ((rows.columns[axis] < 0) & (rows.columns[axis] != -1) for axis in "xy")
    if len(x) < _ENOUGH_TO_JUDGE or not all(0.1 < each.mean() < 0.9 for each in negatives):
        return
    if np.abs(np.diff(x)).mean() > 0.15 * np.ptp(np.percentile(x, [25, 75])):
        raise InkError("x and y look like moves from the point before; save their running sums")


def _from_ids(rows: Rows) -> Strokes | None:
    """From the column `stroke`. None if it is absent, or the same throughout."""
    ids = rows.marks.get("stroke")
    if ids is None or len(ids.words) == 1:
        return None
    changes = ids.changes()
    runs = np.bincount(ids.codes[changes])
    # What stands in rows without an id is a blank, or else the one value that keeps coming back.
    filler = ids.words.index("") if "" in ids.words else int(runs.argmax())
    has_id = ids.codes != filler
    alternates = runs[filler] >= _SEVERAL and 2 * runs[filler] + 1 >= runs.sum()
    if alternates and len(runs) == 2 and ids.words[filler]:
        if flagged := from_flags(~has_id if mostly(has_id) else has_id, rows):
            return flagged
        if not rows.leaps_at(changes):
            return _understood(ids, read_states(ids, rows))
    elif not ids.words[filler] or (alternates and ids.words[filler] in ("-1", "0", "-", "nan")):
        if not mostly(~changes[after(has_id)]):
            return from_flags(has_id, rows) or Strokes.starting_at(has_id)
        if ids.words[filler] == "0" and rows.leaps_at(changes):
            return _with_outer_ids(Strokes.starting_at(changes), rows)
        if alternates or (rows.is_pressed is not None and not rows.is_pressed[~has_id].any()):
            return Strokes(has_id, changes)
        raise InkError(f"some rows have no {ids.heading[:40]!r}; give each point its stroke")
    strokes = Strokes.starting_at(changes)
    return _with_outer_ids(strokes, rows) if runs.max() > 1 else strokes


def _with_outer_ids(strokes: Strokes, rows: Rows) -> Strokes:
    """Ids that start again in each word or letter leave it to another column to part those."""
    for heading, cells in rows.others.items():
        if rows.leaps_at(changes := Labels.of(heading, cells).changes()):
            strokes = strokes.refined(Strokes.starting_at(changes))
    return strokes


def _from_states(rows: Rows) -> Strokes | None:
    """From a column of events under any heading, or else from `pen_up` or `status`."""
    for heading, cells in rows.others.items():
        if names_events(cells[:_SCREENED_ROWS]) and (
            strokes := read_states(Labels.of(heading, cells), rows)
        ):
            return strokes
    name = "pen_up" if "pen_up" in rows.marks else "status"
    if (states := rows.marks.get(name)) is None:
        return None
    strokes = read_states(states, rows, means_up=name == "pen_up")
    if len(states.words) == 1:
        is_all_hover = strokes and not strokes.is_ink.any()
        has_other_signs = rows.is_pressed is not None or "stroke" in rows.marks
        return strokes if is_all_hover and not has_other_signs else None
    return _understood(states, strokes)


def _understood(states: Labels, strokes: Strokes | None) -> Strokes:
    if strokes is None:
        shown = ", ".join(repr(word[:20]) for word in states.words[:5])
        raise InkError(
            f"it is unclear which values of {states.heading[:40]!r} ({shown}) mean that the pen "
            "is down; write 1 for down and 0 for up"
        )
    return strokes


def _in_long_runs(holds: Mask) -> Mask:
    """A stroke's first and last points may have no pressure, but three rows in a row are hover."""
    middles = holds & after(holds) & np.append(holds[1:], False)
    return middles | after(middles) | np.append(middles[1:], False)


def _inferred(rows: Rows, source: Source) -> Strokes:
    """From pressure, separators and the columns with unknown headings."""
    strokes = Strokes.where(~_placeholders(rows))
    if rows.is_pressed is not None:
        strokes = strokes.refined(Strokes.where(rows.is_pressed))
    if rows.breaks is not None and rows.leaps_at(rows.breaks):
        strokes = strokes.refined(Strokes.starting_at(rows.breaks))
    if not _misses_lifts(rows, strokes) and np.count_nonzero(strokes.firsts()) > 1:
        return strokes
    columns = [Labels.of(heading, cells) for heading, cells in rows.others.items()]
    readings = [(labels, each) for labels in columns for each in _readings(labels, rows)]
    if readings:
        # A column of strokes lifts the pen more often than one of words or lines.
        labels, best = max(readings, key=lambda pair: np.count_nonzero(pair[1].firsts()))
        source.note(f"strokes were taken from {labels.heading[:40]!r}")
        return strokes.refined(best)
    for labels in columns:
        runs = np.count_nonzero(labels.changes())
        if len(labels.words) == 2 and 2 * _SEVERAL <= runs < len(labels.codes) / 5:
            raise InkError(
                f"{labels.heading[:40]!r} may say where the pen is down, or where it is up; "
                "name it pen_down or pen_up"
            )
    return strokes


def _placeholders(rows: Rows) -> Mask:
    """Rows such as -1,-1 that stand between strokes, far from both."""
    x, y = rows.columns["x"], rows.columns["y"]
    found = np.isin(x, (-1, 0)) & np.isin(y, (-1, 0))
    steps = rows.steps[1:][found[1:]], rows.steps[after(found)]
    return found & all(median(each) > _FAR * rows.usual_step for each in steps)


def _readings(labels: Labels, rows: Rows) -> Iterator[Strokes]:
    """The ways in which an unknown column fits the pen: as flags, events, ids or a counter."""
    if len(labels.words) == 2:
        is_first = labels.codes == 0
        flags = from_flags(~is_first if mostly(is_first) else is_first, rows)
        if flags and rows.leaps_at(flags.firsts()):
            yield flags
        if np.count_nonzero(labels.changes()) > 2:  # long runs could be contact, either way round
            return
    elif len(labels.words) > 2 and (events := read_states(labels, rows)):
        yield events
        return
    is_filled = np.array([bool(word) for word in labels.words])[labels.codes]
    changes = labels.changes()
    for is_start in (changes & is_filled, changes & (labels.codes == 0)):
        if not mostly(is_start) and rows.leaps_at(is_start):
            yield Strokes.starting_at(is_start)


def _misses_lifts(rows: Rows, strokes: Strokes) -> bool:
    """Whether the pen jumps within these strokes more often than a stuttering device would."""
    missed = np.count_nonzero(rows.jumps & strokes.is_ink & ~strokes.firsts())
    found = int(np.count_nonzero(strokes.firsts()))
    return bool(missed >= max(_SEVERAL, found, len(rows.steps) // _ROWS_PER_STUTTER))


def _check_lifts_are_known(rows: Rows, strokes: Strokes, source: Source) -> None:
    """Joined strokes look like another hand, so refuse them unless time can part them again."""
    is_unmarked = np.count_nonzero(strokes.firsts()) == 1
    is_unmarked &= not rows.is_one_stroke and "stroke" not in rows.marks
    misses_lifts = _misses_lifts(rows, strokes)
    if misses_lifts or (is_unmarked and np.count_nonzero(strokes.is_ink) >= _ENOUGH_TO_JUDGE):
        times = rows.columns.get("time", np.zeros_like(rows.steps))
        intervals = np.diff(times, prepend=times[:1])
        pauses = intervals > _PAUSE * median(intervals[intervals > 0])
        if not (mostly(pauses[rows.jumps]) if misses_lifts else pauses.any()):
            raise InkError(
                "nothing says where the pen lifts, and there are no gaps in time to tell it from; "
                f"save each stroke as a list of its own, or {_ADVICE}"
            )
    elif is_unmarked:
        source.note("nothing says where the pen lifts, so it was read as one stroke")
