"""InkML's definitions: which channels, transform and brush apply to a trace."""

from dataclasses import dataclass, replace

from dwid_tf.errors import InkError
from dwid_tf.ink.formats.source import to_numbers
from dwid_tf.ink.formats.xml import Element

MAX_DEPTH = 64

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_MAX_CHANNELS = 64


@dataclass(frozen=True)
class Channel:
    """One `channel` element. `declared_sign` is None unless it states its orientation."""

    name: str
    units: str = ""
    maximum: float | None = None
    default: float = 0.0
    declared_sign: int | None = None


@dataclass(frozen=True)
class Context:
    """All that is needed to turn a trace's text into ink.

    Attributes:
        resolutions: for each channel that has one: its name, steps per unit, and that unit.
        transform: the affine map onto the canvas, or None. It has a row for each channel of the
            canvas, and a column for each of the trace's and for the offset.
        canvas: the names of the canvas's channels, if it declares them.
        writes: False under a highlighter or an eraser.
    """

    regular: tuple[Channel, ...] = (Channel("X"), Channel("Y"))
    intermittent: tuple[Channel, ...] = ()
    resolutions: tuple[tuple[str, float, str], ...] = ()
    transform: tuple[tuple[float, ...], ...] | None = None
    canvas: tuple[str, ...] = ()
    writes: bool = True

    def plane_map(self) -> list[tuple[float, float, float]]:
        """The factors of X and Y, and the offset, that give the canvas's X and then its Y."""
        matrix, own = self.transform or (), tuple(channel.name for channel in self.regular)
        inputs = own if len(matrix[0]) > len(own) else ("X", "Y")
        outputs = self.canvas or inputs
        if len(matrix) < len(outputs):
            outputs = ("X", "Y")
        rows = (matrix[outputs.index(axis)] for axis in "XY")
        return [(row[inputs.index("X")], row[inputs.index("Y")], row[-1]) for row in rows]


class Definitions:
    """Resolves references within one `ink` element."""

    def __init__(self, ink: Element) -> None:
        self._by_id = {
            name: element
            for element in ink.iter("{*}*")
            if (name := element.get(_XML_ID) or element.get("id"))
            # Labels reuse the ids of traces, and nothing that is read refers to a label.
            and next(element.iterancestors("{*}annotationXML"), None) is None
        }
        bare = ink.find("{*}traceFormat")
        self.default = Context() if bare is None else _with_format(Context(), bare)
        self._contexts: dict[Element, Context] = {}
        self._brushes: dict[Element, bool] = {}

    def target(self, element: Element, attribute: str) -> Element | None:
        """What an attribute refers to; None if it is absent or names a predefined default."""
        name = element.get(attribute, "").removeprefix("#")
        if name in self._by_id:
            return self._by_id[name]
        if name and not name.startswith("Default"):
            raise InkError(
                f"{attribute} names {name[:40]!r}, which is not defined", element.sourceline
            )
        return None

    def context_of(self, element: Element, inherited: Context) -> Context:
        """The context of a trace or group, given that of its surroundings."""
        context = inherited
        if element.get("contextRef"):
            context = self._defined(self.target(element, "contextRef"), 0)
        if element.get("brushRef"):
            writes = self._writes(self.target(element, "brushRef"), 0)
            context = context if writes == context.writes else replace(context, writes=writes)
        return context

    def updated(self, current: Context, element: Element, depth: int = 0) -> Context:
        """The context that a `context` element makes of the current one."""
        if element.get("contextRef"):
            current = self._defined(self.target(element, "contextRef"), depth + 1)
        if (source := self._part(element, "inkSource")) is not None:
            current = replace(current, resolutions=_resolutions(source))
        for owner in (source, element):
            if owner is not None and (channels := self._part(owner, "traceFormat")) is not None:
                current = _with_format(current, channels)
        # A reference that finds no element names a predefined default, which resets that part.
        if self._part(element, "traceFormat") is None and element.get("traceFormatRef"):
            current = replace(
                current, regular=self.default.regular, intermittent=self.default.intermittent
            )
        if (canvas := self._part(element, "canvas")) is not None or element.get("canvasRef"):
            current = replace(current, canvas=self._canvas_channels(canvas))
        transform = self._part(element, "canvasTransform")
        if transform is not None or element.get("canvasTransformRef"):
            current = replace(current, transform=self._affine(transform))
        if (brush := self._part(element, "brush")) is not None or element.get("brushRef"):
            current = replace(current, writes=self._writes(brush, 0))
        self._contexts[element] = current
        return current

    def _defined(self, element: Element | None, depth: int) -> Context:
        if element is None:
            return self.default
        check_depth(depth, element)
        return self._contexts.get(element) or self.updated(self.default, element, depth)

    def _part(self, element: Element, name: str) -> Element | None:
        child = element.find(f"{{*}}{name}")
        return self.target(element, f"{name}Ref") if child is None else child

    def _canvas_channels(self, canvas: Element | None) -> tuple[str, ...]:
        channels = None if canvas is None else self._part(canvas, "traceFormat")
        found = () if channels is None else channels.iterfind("{*}channel")
        names = tuple(_channel(each).name for each in found)
        return names if {"X", "Y"} <= set(names) else ()

    def _writes(self, brush: Element | None, depth: int) -> bool:
        if brush is None:
            return True
        check_depth(depth, brush)
        if brush not in self._brushes:
            inherited = self._writes(self.target(brush, "brushRef"), depth + 1)
            self._brushes[brush] = inherited and not _marks_or_erases(brush)
        return self._brushes[brush]

    def _affine(self, transform: Element | None) -> tuple[tuple[float, ...], ...] | None:
        mapping = None if transform is None else self._part(transform, "mapping")
        if mapping is None or mapping.get("type") == "identity":
            return None
        matrix = next(mapping.iter("{*}affine", "{*}matrix"), None)
        if matrix is None:
            raise InkError("only affine canvas transforms can be read", mapping.sourceline)
        rows = [row.split() for row in (matrix.text or "").split(",") if row.strip()]
        rows = rows[:_MAX_CHANNELS]
        if len(rows) < 2 or not all(3 <= len(row) == len(rows[0]) for row in rows):
            raise InkError("the affine canvas transform is not a matrix", matrix.sourceline)
        return tuple(tuple(to_numbers(row, matrix.sourceline)) for row in rows)


def check_depth(depth: int, element: Element) -> None:
    """Raise `InkError` for references that are cyclic, or nested over `MAX_DEPTH` deep."""
    if depth > MAX_DEPTH:
        raise InkError(f"references are cyclic, or over {MAX_DEPTH} deep", element.sourceline)


def number_in(element: Element, attribute: str) -> float | None:
    """A numeric attribute, or None if it is absent."""
    text = element.get(attribute, "").strip()
    text = {"T": "1", "F": "0"}.get(text, text)
    return float(to_numbers([text], element.sourceline)[0]) if text else None


def _with_format(context: Context, trace_format: Element) -> Context:
    regular, intermittent = (
        tuple(map(_channel, trace_format.iterfind(path)))
        for path in ("{*}channel", "{*}intermittentChannels/{*}channel")
    )
    if not {"X", "Y"} <= {channel.name for channel in regular}:
        raise InkError("a trace format lacks X or Y", trace_format.sourceline)
    if len(regular + intermittent) > _MAX_CHANNELS:
        raise InkError(f"more than the limit of {_MAX_CHANNELS} channels", trace_format.sourceline)
    return replace(context, regular=regular, intermittent=intermittent)


def _channel(element: Element) -> Channel:
    return Channel(
        name=element.get("name", "").upper(),
        units=element.get("units", "").lower(),
        maximum=number_in(element, "max"),
        default=number_in(element, "default") or 0.0,
        declared_sign={"+ve": 1, "-ve": -1}.get(element.get("orientation", "")),
    )


def _resolutions(source: Element) -> tuple[tuple[str, float, str], ...]:
    return tuple(
        (each.get("channel", "").upper(), steps, each.get("units", "").lower().removeprefix("1/"))
        for each in source.iterfind(".//{*}channelProperty[@name='resolution']")
        if (steps := number_in(each, "value"))
    )


def _marks_or_erases(brush: Element) -> bool:
    given = {
        each.get("name", "").lower(): each.get("value", "").lower()
        for each in brush.iterfind("{*}brushProperty")
    }
    name = (brush.get(_XML_ID) or brush.get("id") or "").lower()
    is_translucent = given.get("transparency", "0").strip("0.") != ""
    return (
        "eraser" in name
        or "highlighter" in name
        or given.get("rasterop") in ("maskpen", "nooperation")
        or (given.get("tip") == "rectangle" and is_translucent)
    )
