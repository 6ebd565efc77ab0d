"""Summarise ink files, and draw how they are tidied and segmented.

dwid inspect page.inkml --plot=page.png
"""

import json
from dataclasses import dataclass
from pathlib import Path

from dwid_tf.cli.flags import CommandFlags
from dwid_tf.cli.operands import Operand, read_operands
from dwid_tf.cli.terminal import say
from dwid_tf.errors import DwidError
from dwid_tf.ink.formats.source import ReadOptions
from dwid_tf.ink.ink import Ink
from dwid_tf.segmentation import Segmentation
from dwid_tf.segmentation.tidying import tidy
from dwid_tf.support.publishing import new_file
from dwid_tf.support.settings import setting

OPERANDS = "one or more ink files"

_PICTURE_SUFFIXES = (".png", ".svg", ".pdf")
_MAX_PLOTTED = 24


@dataclass(frozen=True)
class Flags(CommandFlags):
    json: bool = setting(False, "Print one JSON object for each document.")
    plot: Path | None = setting(None, "Draw the ink in this file.")
    show: str = setting(
        "characters",
        "What to draw; strokes gives SPDF's types and histograms.",
        choices=("characters", "strokes"),
    )
    overwrite: bool = setting(False, "Replace an existing picture.")
    reading: ReadOptions = ReadOptions()
    segmentation: Segmentation = Segmentation()


def run(flags: Flags, files: list[str]) -> None:
    if not flags.plot:
        flags.refuse("show", "overwrite", Segmentation, to="dwid inspect without --plot")
    elif flags.show == "strokes":
        flags.refuse(Segmentation, to="--show=strokes")
    if flags.plot and flags.plot.suffix.lower() not in _PICTURE_SUFFIXES:
        raise DwidError(f"--plot must end in one of {', '.join(_PICTURE_SUFFIXES)}")
    with read_operands(files, flags.reading) as documents:
        plotted = []
        for document in documents:
            tidied = tidy(document.ink).notes
            say((_as_json if flags.json else _as_text)(document, tidied))
            if flags.plot:
                plotted.append((document.title, document.ink))
            if len(plotted) > _MAX_PLOTTED:
                raise DwidError(f"--plot draws at most {_MAX_PLOTTED} documents")
        if flags.plot and plotted:
            with new_file(flags.plot, flags.overwrite) as draft:
                _plot(plotted, draft, flags)


def _plot(documents: list[tuple[str, Ink]], path: Path, flags: Flags) -> None:
    from dwid_tf.methods.spdf.plot import plot_strokes
    from dwid_tf.segmentation.plot import plot_segmentation

    if flags.show == "characters":
        plot_segmentation(documents, path, flags.segmentation)
    elif len(documents) == 1:
        plot_strokes(*documents[0], path)
    else:
        raise DwidError("--show=strokes draws one document at a time")


def _as_json(document: Operand, tidied: tuple[str, ...]) -> str:
    ink = document.ink
    counts = {"strokes": len(ink.stroke_starts), "points": len(ink.xy)}
    channels = {"channels": ["x", "y", *ink.channels], "tidied": tidied}
    return json.dumps(document.fields | {"writer": ink.writer} | counts | channels)


def _as_text(document: Operand, tidied: tuple[str, ...]) -> str:
    ink = document.ink
    duration = f" in {ink.channels['time'].max():.1f} s" if "time" in ink.channels else ""
    return (
        f"{document.title}: {f'writer {ink.writer}' if ink.writer else 'no writer named'}, "
        f"{len(ink.stroke_starts):,} strokes, {len(ink.xy):,} points{duration} "
        f"({', '.join(['x', 'y', *ink.channels])})"
    ) + "".join(f"\n  {note}" for note in tidied)
