"""Measure a model on the test rows of a manifest.

dwid evaluate --model=model --input=corpus.csv --output=report
"""

from dataclasses import asdict, dataclass
from pathlib import Path

from dwid_tf.cli.quiet import load_tensorflow
from dwid_tf.evaluation.protocol import evaluate, rows_of_split
from dwid_tf.evaluation.report import FILES, write_report
from dwid_tf.ink.bulk import Importer, ImportOptions
from dwid_tf.ink.corpus import list_samples
from dwid_tf.ink.manifest import SPLITS
from dwid_tf.methods import load_classifier
from dwid_tf.publishing import new_folder
from dwid_tf.scores import Scoring
from dwid_tf.settings import Settings, required, setting


@dataclass(frozen=True)
class Flags(Settings):
    model: Path = required("A trained model's folder.")
    input: Path = required("A manifest, or a folder of ink to score all of.")
    output: Path = required("The folder for metrics.json, scores.csv and report.html.")
    overwrite: bool = setting(False, "Replace an earlier report there.")
    protocol: str = setting(
        "trained", "trained uses the model's own outputs.", choices=("trained",)
    )
    split: str = setting("test", "The rows to score.", choices=SPLITS)
    scoring: Scoring = Scoring()
    importing: ImportOptions = ImportOptions()


def run(flags: Flags) -> None:
    with new_folder(flags.output, FILES, flags.overwrite) as draft:
        importer = Importer(flags.importing)
        samples = rows_of_split(list_samples(flags.input, importer), flags.split)
        load_tensorflow()
        evaluation = evaluate(load_classifier(flags.model, flags.scoring), samples, importer)
        names = ("model", "input", "protocol", "split")
        settings = {name: str(getattr(flags, name)) for name in names} | asdict(flags.scoring)
        write_report(draft, evaluation, settings)

    metrics = evaluation.metrics()
    print(f"{flags.output}: top-1 among {metrics['writers']:,} writers")
    for unit, figures in (("rows", metrics), ("documents", metrics["documents"])):
        print(f"  {figures['top1']:.2%} of {figures['count']:,} {unit}")
