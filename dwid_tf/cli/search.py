"""Find the enrolled samples that are most like each file.

dwid search --gallery=people.db --top=10 page.inkml
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from dwid_tf.cli import options
from dwid_tf.cli.operands import read_operands
from dwid_tf.cli.terminal import say
from dwid_tf.ink.formats.source import ReadOptions
from dwid_tf.recognition.gallery import Gallery
from dwid_tf.support.settings import Settings, setting

OPERANDS = "one or more ink files"


@dataclass(frozen=True)
class Flags(Settings):
    gallery: Path = options.gallery()
    top: int = setting(5, "How many samples to list.", within=(1, 10**9))
    json: bool = options.as_json()
    reading: ReadOptions = ReadOptions()


def run(flags: Flags, files: list[str]) -> None:
    gallery = Gallery(flags.gallery)
    with read_operands(files, flags.reading) as documents:
        for document in documents:
            matches = gallery.search(document.ink, flags.top)
            if not flags.json:
                say(f"{document.title}:")
            for place, each in enumerate(matches, 1):
                words = f"  {place}. {each.similarity:.2f}  {each.writer}  sample {each.sample}"
                words += f"  {each.source or ''}{'  (a copy)' * each.copy}"
                say(json.dumps(document.fields | asdict(each)) if flags.json else words.rstrip())
