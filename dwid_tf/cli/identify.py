"""Name the writer of each file, among those whom a model was trained on.

dwid identify --model=model page.xml
"""

import json
from dataclasses import dataclass
from pathlib import Path

from dwid_tf.cli.operands import Document, read_operands
from dwid_tf.cli.quiet import load_tensorflow
from dwid_tf.identification import Identification, identify
from dwid_tf.ink.formats.source import ReadOptions
from dwid_tf.methods import load_classifier
from dwid_tf.scores import Scoring
from dwid_tf.settings import Settings, required, setting

OPERANDS = "one or more ink files"


@dataclass(frozen=True)
class Flags(Settings):
    model: Path = required("A trained model's folder.")
    top: int = setting(5, "How many candidates to list.", within=(1, 10**9))
    json: bool = setting(False, "Print one JSON object for each document.")
    scoring: Scoring = Scoring()
    reading: ReadOptions = ReadOptions()


def run(flags: Flags, files: list[str]) -> None:
    with read_operands(files, flags.reading) as found:
        if documents := list(found):
            load_tensorflow()
            classifier = load_classifier(flags.model, flags.scoring)
            results = identify(classifier, (each.ink for each in documents), flags.top)
            for document, result in zip(documents, results, strict=True):
                print((_as_json if flags.json else _as_text)(document, result))


def _as_json(document: Document, result: Identification) -> str:
    ranking = [candidate._asdict() for candidate in result.ranking]
    answer = {"writer": result.writer, "reason": result.reason, "ranking": ranking}
    return json.dumps(document.fields | answer)


def _as_text(document: Document, result: Identification) -> str:
    places = enumerate(result.ranking, 1)
    ranking = (f"  {place}. {writer}  {score:.3f}" for place, (writer, score) in places)
    return "\n".join([f"{document.title}: {result.writer or result.reason}", *ranking])
