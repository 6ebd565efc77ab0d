"""Following a page's operators (ISO 32000-1, 8), to learn where and how each path is painted."""

from typing import Any, NamedTuple, cast

import numpy as np

from dwid_tf.ink.formats.colours import BLACK, NO_COLOUR, WHITE, packed
from dwid_tf.ink.formats.drawing.paths import (
    IDENTITY,
    MOVE,
    Drawing,
    Matrix,
    Paint,
    compose,
    placed,
    ranges,
)
from dwid_tf.ink.formats.pages import MM_PER_POINT
from dwid_tf.ink.formats.pdf.content import Content
from dwid_tf.ink.formats.pdf.forms import Form, entry, numbers, resource
from dwid_tf.ink.ink import Floats

# Whether each strokes its path, and whether it fills it.
_PAINTING = (
    dict.fromkeys((b"S", b"s"), (True, False))
    | dict.fromkeys((b"f", b"F", b"f*"), (False, True))
    | dict.fromkeys((b"B", b"B*", b"b", b"b*"), (True, True))
    | {b"n": (False, False)}
)
_DEVICE_COLOURS = {b"g", b"rg", b"k"}
_NAMED_COLOURS = ("/Separation", "/DeviceN", "/Indexed", "/Lab", "/Pattern")


class _State(NamedTuple):
    matrix: Matrix
    paint: Paint = Paint(stroke_colour=BLACK)
    named: frozenset[str] = frozenset()  # of stroke and fill, those whose numbers are no colour


class _Group(NamedTuple):
    """What a transparency group does to all that is painted within it."""

    opacity: float = 1.0
    blended: bool = False


class Painter:
    """Collects the paths that a page shows.

    Attributes:
        has_picture: whether the page shows one.
    """

    def __init__(self) -> None:
        self.has_picture = self._has_text = False
        self._offsets: dict[Content, int] = {}  # of each stream's nodes, among those of all
        self._node_count = 0
        self._spans: list[tuple[int, int]] = []
        self._paints: list[Paint] = []
        self._matrices: list[Matrix] = []

    def paint(self, form: Form, matrix: Matrix, opacity: float = 1.0) -> None:
        """Add a page's content or an annotation's appearance, placed by this matrix."""
        self._run(form, _State(matrix), _Group(opacity))

    def drawing(self, size: Floats) -> Drawing:
        """All that was painted, on a page of this size in points."""
        nodes = np.concatenate([np.empty((0, 2)), *(each.nodes for each in self._offsets)])
        kinds = np.concatenate([np.empty(0, np.intp), *(each.kinds for each in self._offsets)])
        starts, ends = np.array(self._spans, np.intp).reshape(-1, 2).T
        sizes = np.where(kinds[starts] == MOVE, ends - starts, 0)
        used, paths = ranges(starts, sizes), np.repeat(np.arange(len(sizes)), sizes)
        is_move = kinds[used] == MOVE
        leads_somewhere = ~is_move | np.append(~is_move[1:], False)[: len(used)]
        used, paths = used[leads_somewhere], paths[leads_somewhere]
        xy, paints = placed(nodes[used], paths, self._paints, self._matrices)
        backdrop = NO_COLOUR if self.has_picture else WHITE
        return Drawing(xy, kinds[used], paths, paints, size, MM_PER_POINT, backdrop, self._has_text)

    def _run(self, form: Form, state: _State, group: _Group) -> None:
        content = form.content
        if content not in self._offsets:
            self._offsets[content] = self._node_count
            self._node_count += len(content.nodes)
        offset, saved, painted = self._offsets[content], [], 0
        for operator, name, start, end, built in content.steps:
            if painting := _PAINTING.get(operator):
                if built > painted and any(painting):
                    self._spans.append((offset + painted, offset + built))
                    self._paints.append(_as_painted(state.paint, *painting, group))
                    self._matrices.append(state.matrix)
                painted = built
            elif operator == b"q":
                saved.append(state)
            elif operator == b"Q":
                state = saved.pop() if saved else state
            elif operator == b"Do" and name in form.called:
                self._call(form.called[name], state, group)
            elif operator in (b"Do", b"BI"):
                self.has_picture = True
            elif operator in (b"Tj", b"TJ", b"'", b'"'):
                self._has_text = True
            else:
                operands = content.numbers[start:end].tolist()
                state = _changed(state, operator, operands, name, form.resources)

    def _call(self, form: Form, state: _State, group: _Group) -> None:
        matrix, paint = compose(matrix_of(form), state.matrix), state.paint
        if entry(form.attributes, "/Group") is not None:
            group = _Group(group.opacity * paint.fill_opacity, group.blended or paint.blended)
            paint = paint._replace(stroke_opacity=1.0, fill_opacity=1.0, blended=False)
        self._run(form, _State(matrix, paint, state.named), group)


def matrix_of(form: Form) -> Matrix:
    """The matrix from a form's own space to that of its caller."""
    matrix = entry(form.attributes, "/Matrix")
    return cast(Matrix, tuple(numbers(matrix))) if matrix else IDENTITY


def colour_of(values: list[float]) -> int:
    """The colour that one, three or four numbers give as grey, RGB or CMYK."""
    if len(values) == 4:
        return packed(*((1 - value) * (1 - values[3]) for value in values[:3]))
    return packed(*(values * 3)[:3]) if len(values) in (1, 3) else BLACK


def _as_painted(paint: Paint, strokes: bool, fills: bool, group: _Group) -> Paint:
    stroke, fill, stroke_opacity, fill_opacity, width, round_cap, blended = paint
    return Paint(
        stroke if strokes else NO_COLOUR,
        fill if fills else NO_COLOUR,
        stroke_opacity * group.opacity,
        fill_opacity * group.opacity,
        width,
        round_cap,
        blended or group.blended,
    )


def _changed(
    state: _State, operator: bytes, operands: list[float], name: bytes, resources: Any
) -> _State:
    matrix, paint, named = state
    if operator == b"w":
        paint = paint._replace(width=operands[-1]) if operands else paint
    elif operator == b"cm":
        matrix = compose(cast(Matrix, operands), matrix) if len(operands) == 6 else matrix
    elif operator == b"J":
        paint = paint._replace(round_cap=operands == [1])
    elif operator == b"gs":
        paint = _with_parameters(paint, resource(resources, "/ExtGState", name))
    else:
        target = "stroke" if operator.isupper() else "fill"
        if operator.lower() in _DEVICE_COLOURS:
            named -= {target}
        elif operator.lower() == b"cs":
            space = resource(resources, "/ColorSpace", name)
            is_named = isinstance(space, list) and space[0] in _NAMED_COLOURS
            named = named | {target} if is_named else named - {target}
        colour = BLACK if target in named else colour_of(operands)
        paint = (
            paint._replace(stroke_colour=colour)
            if target == "stroke"
            else paint._replace(fill_colour=colour)
        )
    return _State(matrix, paint, named)


def _with_parameters(paint: Paint, parameters: Any) -> Paint:
    mode = entry(parameters, "/BM")
    return paint._replace(
        stroke_opacity=float(entry(parameters, "/CA", paint.stroke_opacity)),
        fill_opacity=float(entry(parameters, "/ca", paint.fill_opacity)),
        width=float(entry(parameters, "/LW", paint.width)),
        round_cap=entry(parameters, "/LC", paint.round_cap) == 1,
        blended=paint.blended if mode is None else mode in ("/Multiply", "/Darken"),
    )
