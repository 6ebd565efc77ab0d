"""Measure a model on the test rows of a manifest.

dwid evaluate --model=model --input=corpus.csv --output=report
"""

from dataclasses import asdict, dataclass
from pathlib import Path

from dwid_tf.cli.options import false_accept_rate, model
from dwid_tf.errors import DwidError
from dwid_tf.evaluation.enrolled import evaluate_enrolled
from dwid_tf.evaluation.report import FILES, write_report
from dwid_tf.evaluation.trained import evaluate_trained
from dwid_tf.ink.bulk import Importer, ImportOptions
from dwid_tf.ink.corpus import list_samples
from dwid_tf.ink.manifest import rows_of_split
from dwid_tf.methods.scoring import Scoring
from dwid_tf.publishing import new_folder
from dwid_tf.recognition.classifier import Classifier
from dwid_tf.recognition.recognizer import NAMED_MODELS, load_recognizer
from dwid_tf.settings import Settings, required, setting


@dataclass(frozen=True)
class Flags(Settings):
    input: Path = required("A manifest; or, for a trained model, a folder of ink to score all of.")
    output: Path = required("The folder for metrics.json, scores.csv and report.html.")
    overwrite: bool = setting(False, "Replace an earlier report there.")
    model: Path | None = model()
    protocol: str | None = setting(
        None,
        "trained uses the model's own outputs, and is the default for one you trained; "
        "enrolled first enrols the train rows.",
        choices=("trained", "enrolled"),
    )
    split: str = setting("test", "The rows to score.", choices=("test", "validation"))
    false_accept_rate: float = false_accept_rate()
    scoring: Scoring = Scoring()
    importing: ImportOptions = ImportOptions()


def run(flags: Flags) -> None:
    is_trained = flags.model and str(flags.model) not in NAMED_MODELS
    protocol = flags.protocol or ("trained" if is_trained else "enrolled")
    with new_folder(flags.output, FILES, flags.overwrite) as draft:
        importer = Importer(flags.importing)
        samples = list_samples(flags.input, importer)
        tests = rows_of_split(samples, flags.split)
        if protocol == "trained":
            evaluation = evaluate_trained(Classifier(flags.model, flags.scoring), tests, importer)
            particular = asdict(flags.scoring)
        elif tests[0].split is None:
            raise DwidError(f"{flags.input} has no splits to enrol and test; see dwid manifest")
        else:
            recognizer, rate = load_recognizer(flags.model), flags.false_accept_rate
            evaluation = evaluate_enrolled(
                recognizer, rows_of_split(samples, "train"), tests, importer, rate
            )
            particular = {"false_accept_rate": rate}
        settings = {"model": str(flags.model or "bundled"), "input": str(flags.input)}
        write_report(
            draft, evaluation, settings | {"protocol": protocol, "split": flags.split} | particular
        )

    print(f"{flags.output}: {evaluation.writers:,} writers")
    for unit, figures in (("rows", evaluation.rows), ("documents", evaluation.documents)):
        eer = f", EER {figures['eer']:.2%}" if "eer" in figures else ""
        print(f"  {figures['count']:,} {unit}: top-1 {figures['top1']:.2%}{eer}")
