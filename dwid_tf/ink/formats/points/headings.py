"""What people call a point's values, as a table's headings or as keys in JSON."""

import re
from collections.abc import Iterable, Mapping

from dwid_tf.ink.delimited import column_names, heading_key

MEASURED = frozenset({"x", "y", "time", "pressure", "azimuth", "altitude", "tilt_x", "tilt_y"})

_USUAL = {
    "x": "x posx xpos xcoord xcoordinate xposition",
    "y": "y posy ypos ycoord ycoordinate yposition",
    "time": "t time timestamp timems times tms timestampms ms",
    "pressure": "p pressure force f",
    "azimuth": "azimuth az",
    "altitude": "altitude alt elevation",
    "tilt_x": "tiltx xtilt",
    "tilt_y": "tilty ytilt",
    "stroke": "stroke strokeid strokeindex strokenumber strokeno trace traceid",
    "status": "status penstatus pendown pen penstate state down button buttonstatus contact",
    "pen_up": "penup",
    "writer": "writer writerid",
}
# These may stand beside a usual heading, or beside each other, as pageX does beside clientX.
_RARER = {
    "x": "positionx coordx pointx locationx offsetx clientx pagex",
    "y": "positiony coordy pointy locationy offsety clienty pagey",
    "time": "ts eventtime elapsed elapsedtime millis",
    "pressure": "penpressure",
    "azimuth": "azimuthangle",
    "altitude": "altitudeangle",
    "stroke": "strokenum strokenr strokeidx strokecount tracenum traceindex pathid",
    "status": "isdown ispendown isdrawing drawing touching istouching onsurface buttons",
    "pen_up": "ispenup penlift lift inair hover eos endofstroke",
}
_LENGTHS, _ANGLES = "px pixels mm cm inch pt", "rad radians deg degrees"
_SUFFIXES = {
    "x": _LENGTHS,
    "y": _LENGTHS,
    "time": "s sec seconds ms millis us ns",
    "pressure": "pct percent raw norm",
} | dict.fromkeys(("azimuth", "altitude", "tilt_x", "tilt_y"), _ANGLES)

ALIASES = {key: name for name, keys in _USUAL.items() for key in keys.split()}
FALLBACKS = {key: name for name, keys in _RARER.items() for key in keys.split()}
_WITH_UNIT = {
    key + unit: (name, unit)
    for key, name in (ALIASES | FALLBACKS).items()
    for unit in _SUFFIXES.get(name, "").split()
}
FALLBACKS |= {key: name for key, (name, _) in _WITH_UNIT.items()}
# Pointer Events and UIKit define these two in radians.
_UNIT_OF_KEY = {"azimuthangle": "rad", "altitudeangle": "rad"}
_UNIT_OF_KEY |= {key: unit for key, (_, unit) in _WITH_UNIT.items()}
_UNIT_IN_HEADING = re.compile(r"[(\[]\s*(?:in )?(.*?)\s*[)\]]|(%|°)")


def names_of(headings: Iterable[str]) -> list[str | None]:
    """The name of the value under each heading, or None for a heading that is unknown."""
    return column_names(headings, ALIASES, FALLBACKS)


def units_of(headings: Mapping[str, str]) -> dict[str, str]:
    """The unit that each value's heading gives, as in `azimuth (rad)` or `x_mm`, if any."""
    units = {}
    for name, heading in headings.items():
        if match := _UNIT_IN_HEADING.search(heading[:100].lower()):
            units[name] = match[1] or match[2]
        elif unit := _UNIT_OF_KEY.get(heading_key(heading[:100])):
            units[name] = unit
    return units
