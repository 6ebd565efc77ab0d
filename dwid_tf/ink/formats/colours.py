"""Colours as 0xRRGGBB, and what colour, opacity and width say about the tool that made a mark."""

import re
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from dwid_tf.ink.ink import Floats, Mask

NO_COLOUR, BLACK, WHITE = -1, 0x000000, 0xFFFFFF

_FUNCTION = re.compile(r"rgba?\((.*)\)")
_COMPONENT = re.compile(r"(\d+\.?\d*|\.\d+)(%?)")
_OPAQUE = 0.95
_FAINT = 0.55  # highlighters are 0.3 to 0.5 opaque, and translucent pens about 0.7
_WIDE_MM = 2.5
_PALE = 0.7


def packed(red: float, green: float, blue: float) -> int:
    """The colour whose components run from 0 to 1."""
    levels = bytes(round(255 * min(max(value, 0), 1)) for value in (red, green, blue))
    return int.from_bytes(levels)


@lru_cache(1024)
def css_colour(text: str) -> tuple[int, float]:
    """A CSS colour and its opacity. Any paint but a colour, such as a gradient, counts as black."""
    from PIL import ImageColor

    text = text.strip().lower()
    if text in ("none", "transparent"):
        return NO_COLOUR, 0.0
    # Pillow reads no fractions in these, and cairo writes them.
    if (call := _FUNCTION.match(text)) and len(parts := _COMPONENT.findall(call[1])) >= 3:
        red, green, blue, *opacity = (
            float(number) / (100 if percent else full)
            for (number, percent), full in zip(parts, (255, 255, 255, 1), strict=False)
        )
        return packed(red, green, blue), min([*opacity, 1.0])
    try:
        red, green, blue, *opacity = (level / 255 for level in ImageColor.getrgb(text))
    except ValueError:
        return BLACK, 1.0
    return packed(red, green, blue), min([*opacity, 1.0])


def components(colours: ArrayLike) -> Floats:
    """(..., 3) red, green and blue, from 0 to 1."""
    return (np.asarray(colours)[..., None] >> (16, 8, 0) & 255) / 255


def is_highlighter(
    colour: ArrayLike, opacity: ArrayLike, width_mm: ArrayLike, blended: ArrayLike = False
) -> Mask:
    """Whether marks look like a highlighter's. A pencil is faint too, but grey and narrow.

    Args:
        blended: whether the mark darkens what is under it, instead of covering it.
    """
    rgb = components(colour)
    coloured, pale = np.ptp(rgb, axis=-1) > 0.15, rgb @ (0.3, 0.59, 0.11) > _PALE
    faint, wide = np.less(opacity, _FAINT), np.greater(width_mm, _WIDE_MM)
    see_through = np.less(opacity, _OPAQUE) | np.asarray(blended)
    return faint & (coloured | wide) | coloured & wide & (see_through | pale)
