"""Train a model on records. The same command resumes a run that was stopped.

dwid train --flagfile=configs/deepwriterid.flags --records=records --model_dir=model
"""

from dataclasses import dataclass
from pathlib import Path

from dwid_tf.quiet import load_tensorflow
from dwid_tf.recipe import Recipe, RunOptions
from dwid_tf.settings import required


@dataclass(frozen=True)
class Flags:
    records: Path = required("The folder that build-records made.")
    model_dir: Path = required("Where the model, its checkpoints and its logs go.")
    recipe: Recipe = Recipe()
    options: RunOptions = RunOptions()


def run(flags: Flags) -> None:
    load_tensorflow()
    from dwid_tf.training.loop import train

    figures = train(flags.records, flags.model_dir, flags.recipe, flags.options)
    print(f"{flags.model_dir}: trained for {flags.recipe.steps:,} steps")
    if figures:
        shares = (f"{v:.1%} of {k.partition('/')[2]}s" for k, v in figures.items() if "/" in k)
        print(f"  validation top-1: {', '.join(shares)}")
