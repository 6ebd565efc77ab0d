"""Excalidraw scenes. Only freehand elements are ink; lines, arrows and shapes are drawn by rule."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from dwid_tf.ink.formats.colours import NO_COLOUR, css_colour, is_highlighter
from dwid_tf.ink.formats.pages import Stroke, documents, turned
from dwid_tf.ink.formats.source import Source
from dwid_tf.ink.ink import Ink

NAME = "Excalidraw"
SIGNATURE = re.compile(r'"type"\s*:\s*"(?:excalidraw|freedraw)')

_MM_PER_WIDTH = 0.5  # the thickest preset, 4, is still a pen


def parse(scene: Any, source: Source) -> list[Ink]:
    """The canvas as one document. An application may store the list of elements alone."""
    elements = scene if isinstance(scene, list) else scene["elements"]
    return documents([(1, list(_strokes(elements, source)))], source)


def _strokes(elements: list[Any], source: Source) -> Iterator[Stroke]:
    drawn = [each for each in elements if each["type"] == "freedraw" and not each.get("isDeleted")]
    source.count(len(drawn), "items in a notebook")
    for element in drawn:
        colour, opacity = css_colour(element.get("strokeColor", "black"))
        opacity *= element.get("opacity", 100) / 100
        if colour == NO_COLOUR or not opacity or not element["points"]:
            continue
        if is_highlighter(colour, opacity, element.get("strokeWidth", 1) * _MM_PER_WIDTH):
            source.note("highlighter was left out")
            continue
        xy = np.array(element["points"], np.float64)[:, [0, 1]]
        if angle := float(element.get("angle", 0)):
            centre = (xy.min(axis=0) + xy.max(axis=0)) / 2
            xy = turned(xy - centre, angle) + centre
        measured = [] if element.get("simulatePressure") else element.get("pressures", [])
        corner = float(element["x"]), float(element["y"])
        yield Stroke(xy + corner, np.array(measured, np.float64))
