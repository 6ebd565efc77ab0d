"""Reading a column of pen states, whose codes differ from one program to the next.

Such a column holds one of three things: events (down, move, up), contact (on or off the surface
in each row), or a flag on each stroke's first or last point. The order of its values tells which.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import permutations

import numpy as np

from dwid_tf.ink.delimited import heading_key
from dwid_tf.ink.formats.points.rows import Labels, Rows, Strokes, after, median, mostly
from dwid_tf.ink.ink import Floats, Indices, Mask

_DOWN, _MOVE, _UP, _HOVER = range(4)
_EVENT_WORDS = {
    _DOWN: "down start begin began press pressed moveto m",
    _MOVE: "move moved drag dragged stationary rawupdate contact lineto l",
    _UP: "up end ended release released lift cancel cancelled canceled",
    _HOVER: "hover hovermove hoverenter hoverexit air inair over enter leave out",
}
_EVENT_OF_WORD = {word: event for event, words in _EVENT_WORDS.items() for word in words.split()}
_EVENT_OF_WORD[""] = _MOVE
_EVENT_PREFIX = re.compile(r"^(?:motionevent|action|on|pointer|touch(?:es)?|mouse|pen|stroke)+")
_TRUTH_WORDS = {"true": 1, "yes": 1, "on": 1, "y": 1, "false": 0, "no": 0, "off": 0, "n": 0, "": 0}

# MotionEvent's ACTION_ constants, and the cases of UITouch.Phase.
_ANDROID = {0: _DOWN, 1: _UP, 2: _MOVE, 3: _UP} | dict.fromkeys((7, 9, 10, 11, 12), _HOVER)
_UIKIT = {0: _DOWN, 1: _MOVE, 2: _MOVE, 3: _UP, 4: _UP}
_MAX_STATES = 16
_NEARLY_ALL = 0.9  # a log may lose an event, or start within a stroke
_FAR = 4  # usual steps


def names_events(cells: Iterable[object]) -> bool:
    """Whether the cells are words such as `pointerdown` and `ACTION_MOVE`, of several kinds."""
    events = {_event(cell) if isinstance(cell, str) else None for cell in set(cells) - {""}}
    return None not in events and len(events) > 1


def read_states(labels: Labels, rows: Rows, means_up: bool = False) -> Strokes | None:
    """The strokes that a column of states marks, or None if its values cannot be understood.

    Args:
        means_up: whether the heading says that a true value is a lifted pen.
    """
    if len(labels.words) > _MAX_STATES:
        return None
    if (numbers := _numbers(labels.words)) is not None:
        return _from_numbers(numbers, labels.codes, rows, means_up)
    kinds = [_event(word) for word in labels.words]
    if None in kinds:
        return from_flags(labels.codes == _rarer(labels), rows) if len(kinds) == 2 else None
    events = np.array(kinds)[labels.codes]
    if _MOVE in kinds and (_DOWN in kinds or _UP in kinds):
        return _from_events(events, rows)
    return _from_contact(events <= _MOVE, events > _MOVE, rows)


def from_flags(is_flagged: Mask, rows: Rows) -> Strokes | None:
    """Strokes whose first or last points are flagged; None if the flags are neither."""
    if not is_flagged.any() or mostly(is_flagged[after(is_flagged)]):
        return None
    if is_flagged[0] and not is_flagged[-1]:
        return Strokes.starting_at(is_flagged)
    arrival = median(rows.steps[1:][is_flagged[1:]])
    departure = median(rows.steps[after(is_flagged)])
    is_near = arrival <= _FAR * rows.usual_step
    if departure > 1.5 * arrival or (is_flagged[-1] and not is_flagged[0] and is_near):
        return Strokes(~_adds_no_point(is_flagged, rows), after(is_flagged))
    if is_flagged[0] or (arrival > 1.5 * departure and departure <= _FAR * rows.usual_step):
        return Strokes.starting_at(is_flagged)
    return None


def _event(word: str) -> int | None:
    return _EVENT_OF_WORD.get(_EVENT_PREFIX.sub("", heading_key(word[:40]), count=1) or word[:1])


def _rarer(labels: Labels) -> int:
    return int(np.bincount(labels.codes).argmin())


def _numbers(words: list[str]) -> Floats | None:
    try:
        numbers = np.array(
            [_TRUTH_WORDS.get(word, word.replace(",", ".")) for word in words], float
        )
    except ValueError:
        return None
    return numbers if (numbers % 1 == 0).all() else None


def _from_numbers(numbers: Floats, codes: Indices, rows: Rows, means_up: bool) -> Strokes | None:
    distinct, states = set(numbers.tolist()), numbers[codes]
    if distinct <= {0, 1}:
        is_on = (states == 1) != means_up
        return _from_contact(is_on, ~is_on, rows)
    readings = [np.array([meaning[n] for n in numbers])[codes] for meaning in _meanings(distinct)]
    if readings and _drawn_moves(events := max(readings, key=_drawn_moves)):
        return _from_events(events, rows)
    is_odd = states % 2 == 1  # a tablet's higher bits are its barrel buttons
    if rows.has_button_bits and distinct <= set(range(8)):
        return _from_contact(is_odd, states == 0, rows)
    if len(distinct) == 2:
        is_least = states == min(distinct)
        if strokes := from_flags(~is_least if mostly(is_least) else is_least, rows):
            return strokes
    if (pressed := rows.is_pressed) is not None and not pressed.all():
        shares = np.bincount(codes, pressed) / np.bincount(codes)
        if (np.maximum(shares, 1 - shares) >= _NEARLY_ALL).all():
            return _from_contact(shares[codes] > 0.5, shares[codes] < 0.5, rows)
    return None


def _meanings(codes: set[float]) -> Iterator[dict[float, int]]:
    """The ways in which these codes could stand for events."""
    for known in (_ANDROID, _UIKIT):
        if codes <= known.keys():
            yield {code: known[int(code)] for code in codes}
    if len(codes) == 3:
        for order in permutations(sorted(codes)):
            yield dict(zip(order, (_DOWN, _MOVE, _UP), strict=True))


def _drawn_moves(events: Indices) -> int:
    """How many moves lie between a down and an up; zero if the events are not in a pen's order."""
    is_up, is_move = events == _UP, events == _MOVE
    marks = events[(events == _DOWN) | (is_up & ~after(is_up))]
    if len(marks) < 2 or np.mean(np.diff(marks) != 0) < _NEARLY_ALL:
        return 0
    drawn = np.count_nonzero(is_move & _is_down(events))
    # If the pen also moves while it is up, only the first event tells down from up.
    is_certain = marks[0] == _DOWN or drawn >= _NEARLY_ALL * np.count_nonzero(is_move)
    return int(drawn) if is_certain and 2 * drawn >= len(marks) else 0


def _is_down(events: Indices) -> Mask:
    """For each row, whether the latest down or up so far is a down."""
    places = np.arange(len(events))
    latest = np.maximum.accumulate(np.where((events == _DOWN) | (events == _UP), places, 0))
    return events[latest] == _DOWN


def _from_events(events: Indices, rows: Rows) -> Strokes:
    is_down, is_up, is_ink = events == _DOWN, events == _UP, events <= _MOVE
    if not is_up.any():
        return Strokes(is_ink, is_down)
    if is_down.any():
        first = np.argmax(is_down | is_up)
        is_ink &= _is_down(events) | (is_up[first] & (np.arange(len(events)) < first))
    is_last = is_up & after(is_ink)
    if mostly(is_up[after(is_last)]):  # up is not an event here, but every row in the air
        is_last[:] = False
    is_ink |= is_last & ~_adds_no_point(is_last, rows)
    return Strokes(is_ink, (is_down & ~after(is_down)) | after(is_up))


def _from_contact(is_on: Mask, is_off: Mask, rows: Rows) -> Strokes | None:
    """Rows that are off are hover, unless they stand alone and so flag the ends of strokes."""
    pressed = rows.is_pressed
    if pressed is not None and mostly(pressed[is_off]) and mostly(~pressed[is_on]):
        is_on, is_off = is_off, is_on
    if (pressed is None or mostly(pressed[is_off])) and (flagged := from_flags(is_off, rows)):
        return flagged._replace(is_ink=flagged.is_ink & (is_on | is_off))
    stands_alone = 4 * np.count_nonzero(is_on) < len(is_on) and mostly(~is_on[after(is_on)])
    return from_flags(is_on, rows) if stands_alone else Strokes.where(is_on)


def _adds_no_point(is_last: Mask, rows: Rows) -> Mask:
    """Programs log a pen's lifting at the last point once more, or at a made-up place."""
    steps = rows.steps[is_last]
    if mostly(steps == 0):
        return is_last & (rows.steps == 0) & ~after(is_last)
    return is_last & (median(steps) > _FAR * rows.usual_step)
