"""Converting a point's values to the units of `Ink`."""

import math
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

import numpy as np

from dwid_tf.ink.formats.source import Source, to_seconds
from dwid_tf.ink.ink import Floats

_MILLIMETRES = {"mm": 1, "cm": 10, "m": 1000, "in": 25.4, "inch": 25.4, "pt": 25.4 / 72}
_DEGREES = dict.fromkeys(("rad", "rads", "radian", "radians"), math.degrees(1))
_DEGREES |= dict.fromkeys(("deg", "degree", "degrees", "°"), 1)
_TENTHS = ("decideg", "0.1°", "0.1 deg", "1/10 deg")
_ANGLES = ("azimuth", "altitude", "tilt_x", "tilt_y")
_PER_CENT = ("%", "pct", "percent")
_RANGE = re.compile(r"0 ?(?:-|\u2013|\.\.+|to) ?([1-9]\d{0,8})")
_ROUNDING = 0.05  # radians: a right angle may be saved as 1.6
_SECONDS_PER_DAY = 86_400


def in_convention(
    columns: Mapping[str, Floats], source: Source, units: Mapping[str, str]
) -> dict[str, Floats]:
    """Convert lengths to millimetres, time to seconds, angles to degrees and pressure to 0 to 1.

    Args:
        units: those that the file declares, by column. Time's is always told from its steps.
    """
    converted = dict(columns)
    if all(units.get(axis) in _MILLIMETRES for axis in "xy"):
        converted |= {axis: columns[axis] * _MILLIMETRES[units[axis]] for axis in "xy"}
    if "time" in converted:
        converted["time"] = to_seconds(converted["time"])
    if "pressure" in converted:
        converted |= source.pressure(converted.pop("pressure"), _highest(units.get("pressure", "")))
    for name in (name for name in _ANGLES if name in columns):
        unit = units.get(name, "")
        if unit not in _DEGREES and unit not in _TENTHS:
            unit = _angle_unit(name, columns, source)
        converted[name] = columns[name] / 10 if unit in _TENTHS else columns[name] * _DEGREES[unit]
    return converted


def clock_seconds(texts: Sequence[str]) -> Floats:
    """Seconds from the first of some ISO 8601 dates or times of day; none if one is neither."""
    day = "2000-01-01T" if re.match(r"\s*\d\d:", texts[0]) else ""
    try:
        times = [datetime.fromisoformat(day + text.strip()) for text in texts]
    except ValueError:
        return np.empty(0)
    times = [time if time.tzinfo else time.replace(tzinfo=UTC) for time in times]
    seconds = np.array([(time - times[0]).total_seconds() for time in times])
    return np.unwrap(seconds, period=_SECONDS_PER_DAY) if day else seconds


def _highest(unit: str) -> float | None:
    """The highest pressure, from a unit such as `%` or `0-1023`."""
    if unit in _PER_CENT:
        return 100
    return float(match[1]) if (match := _RANGE.fullmatch(unit)) else None


def _angle_unit(name: str, columns: Mapping[str, Floats], source: Source) -> str:
    """The unit of an angle that declares none. No pen writes at an altitude under two degrees."""
    if name not in ("azimuth", "altitude"):
        return "deg"
    azimuth, altitude = (
        np.abs(columns.get(each, np.empty(0))).max(initial=0) for each in ("azimuth", "altitude")
    )
    is_small = azimuth <= 2 * math.pi + _ROUNDING and altitude <= math.pi / 2 + _ROUNDING
    if is_small and (columns.get("altitude", columns[name]) % 1).any():
        source.note("the pen's angles are so small that they were taken as radians")
        return "rad"
    if 180 < altitude <= 900 or (not altitude and 720 < azimuth <= 3600):
        source.note("the pen's angles are so large that they were taken as tenths of a degree")
        return "decideg"
    return "deg"
