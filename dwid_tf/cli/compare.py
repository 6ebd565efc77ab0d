"""Say whether the first file is by the writer of the others. It needs no gallery.

dwid compare questioned.inkml known-1.inkml known-2.inkml
"""

from dataclasses import dataclass

from dwid_tf.cli import options
from dwid_tf.cli.answers import print_answer
from dwid_tf.cli.operands import read_all
from dwid_tf.errors import DwidError
from dwid_tf.ink.formats.source import ReadOptions
from dwid_tf.methods.registry import load_recognizer
from dwid_tf.recognition.comparison import compare_with
from dwid_tf.support.settings import Settings

OPERANDS = "a questioned file, then one or more known ones"


@dataclass(frozen=True)
class Flags(Settings):
    model: str | None = options.model()
    false_accept_rate: float = options.false_accept_rate()
    json: bool = options.as_json()
    reading: ReadOptions = ReadOptions()


def run(flags: Flags, files: list[str]) -> None:
    if len(files) < 2:
        raise DwidError(f"dwid compare needs {OPERANDS}")
    questioned, known = (read_all(some, flags.reading) for some in (files[:1], files[1:]))
    recognizer = load_recognizer(flags.model)
    documents = recognizer.documents(document.ink for document in known)
    for document in questioned:
        result = compare_with(recognizer, document.ink, documents, flags.false_accept_rate)
        print_answer(document, result, flags.json, known)
