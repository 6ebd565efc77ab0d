"""The properties that say how an SVG element is painted: attributes, style sheets and `style`."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import chain

from dwid_tf.ink.formats.colours import NO_COLOUR, css_colour
from dwid_tf.ink.formats.drawing.paths import Paint
from dwid_tf.ink.formats.svg.geometry import length
from dwid_tf.ink.formats.xml import Element

Properties = Mapping[str, str]

INHERITED = {
    "color",
    "fill",
    "fill-opacity",
    "stroke",
    "stroke-linecap",
    "stroke-opacity",
    "stroke-width",
    "visibility",
}
_USED = INHERITED | {"display", "mix-blend-mode", "opacity", "transform"}
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)


class StyleSheet:
    """The file's own rules whose selectors are a tag, a class, both of these, or an id."""

    def __init__(self, root: Element) -> None:
        self._rules: dict[str, dict[str, str]] = defaultdict(dict)
        text = _COMMENT.sub("", "".join(each.text or "" for each in root.iter("{*}style")))
        for rule in text.split("}"):
            selectors, _, block = rule.partition("{")
            if declarations := _declarations(block):
                for selector in selectors.split(","):
                    self._rules[selector.strip()] |= declarations

    def properties(self, name: str, element: Element) -> Properties:
        """Those that are set on the element itself."""
        found = {key: value for key, value in element.items() if key in _USED}
        if self._rules:
            classes = [f".{each}" for each in element.get("class", "").split()]
            by_tag = (name + each for each in classes)
            for selector in chain(("*", name), classes, by_tag, [f"#{element.get('id')}"]):
                found |= self._rules.get(selector, {})
        return found | _declarations(element.get("style", ""))


def paint_of(properties: Properties, opacity: float, blended: bool) -> Paint:
    """The paint of a shape, given the opacity and blending of itself and the groups around it."""
    get, current = properties.get, properties.get("color", "black")
    stroke, stroke_opacity = _colour(get("stroke", "none"), get("stroke-opacity"), current)
    fill, fill_opacity = _colour(get("fill", "black"), get("fill-opacity"), current)
    width = length(properties.get("stroke-width"), default=1.0)
    return Paint(
        stroke if width and stroke_opacity else NO_COLOUR,
        fill if fill_opacity else NO_COLOUR,
        stroke_opacity * opacity,
        fill_opacity * opacity,
        width,
        properties.get("stroke-linecap") == "round",
        blended,
    )


def _colour(text: str, opacity: str | None, current: str) -> tuple[int, float]:
    colour, own_opacity = css_colour((current if text.lower() == "currentcolor" else text)[:100])
    return colour, own_opacity if opacity is None else own_opacity * length(opacity, 1.0, 1.0)


def _declarations(block: str) -> dict[str, str]:
    found = {}
    for declaration in block.split(";"):
        name, _, value = declaration.partition(":")
        if (name := name.strip()) in _USED:
            found[name] = value.removesuffix("!important").strip()
    return found
