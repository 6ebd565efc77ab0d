"""Say who wrote each line of a shared page, or without a gallery which lines share a hand.

dwid attribute board.inkml --plot=board.png
dwid attribute board.inkml --gallery=people.db --json
"""

import json
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from dwid_tf.cli import options
from dwid_tf.cli.flags import CommandFlags
from dwid_tf.cli.operands import Operand, read_all
from dwid_tf.cli.terminal import say
from dwid_tf.errors import DwidError
from dwid_tf.ink.formats.source import ReadOptions
from dwid_tf.ink.ink import Ink
from dwid_tf.methods.registry import load_recognizer
from dwid_tf.recognition.attribution import attribute_with
from dwid_tf.recognition.gallery import Gallery
from dwid_tf.scoring.findings import AttributedLine
from dwid_tf.support.publishing import new_file
from dwid_tf.support.settings import setting

OPERANDS = "one or more ink files"

_PICTURES = (".png", ".svg", ".pdf")
_MAX_DRAWN = 20


@dataclass(frozen=True)
class Flags(CommandFlags):
    gallery: Path | None = setting(None, "A gallery whose writers may be named.")
    plot: Path | None = setting(None, "Draw the page, coloured by hand, in this PNG, SVG or PDF.")
    overwrite: bool = setting(False, "Replace an earlier picture.")
    model: str | None = options.model()
    false_accept_rate: float = options.false_accept_rate()
    json: bool = options.as_json()
    reading: ReadOptions = ReadOptions()


def run(flags: Flags, files: list[str]) -> None:
    if flags.plot and flags.plot.suffix.lower() not in _PICTURES:
        raise DwidError(f"--plot must end in one of {', '.join(_PICTURES)}")
    attribute, documents = _attributor(flags), read_all(files, flags.reading)
    if flags.plot and len(documents) > _MAX_DRAWN:
        raise DwidError(f"--plot draws at most {_MAX_DRAWN} documents, not {len(documents)}")
    with new_file(flags.plot, flags.overwrite) if flags.plot else nullcontext() as draft:
        pages = [(document.title, document.ink, attribute(document.ink)) for document in documents]
        if draft:
            from dwid_tf.recognition.attribution_plot import plot_hands

            plot_hands(pages, draft)
    for document, (*_, lines) in zip(documents, pages, strict=True):
        _print(document, lines, flags.json)


def _attributor(flags: Flags) -> Callable[[Ink], list[AttributedLine]]:
    if flags.gallery:
        gallery = Gallery(flags.gallery, flags.model)
        return partial(gallery.attribute, false_accept_rate=flags.false_accept_rate)
    flags.refuse("false_accept_rate", to="a page without a gallery, where nobody is named")
    return partial(attribute_with, load_recognizer(flags.model))


def _print(document: Operand, lines: list[AttributedLine], as_json: bool) -> None:
    if not as_json:
        hands = len({line.hand for line in lines} - {None})
        say(f"{document.title}: {hands} hand{'s' * (hands != 1)}")
    for number, line in enumerate(lines, 1):
        who = f"hand {line.hand}  {line.writer or ''}".rstrip() if line.hand else "not writing"
        score = "" if line.log10_lr is None else f"  {line.log10_lr:.1f}"
        say(
            json.dumps(document.fields | asdict(line))
            if as_json
            else f"  line {number}: {who}{score}"
        )
