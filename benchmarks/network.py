"""The sparse path against the dense Keras model, and the input pipeline against esig.

python benchmarks/network.py RECORDS
"""

import statistics
import sys
import time
from collections.abc import Callable
from itertools import repeat
from pathlib import Path

import esig
import keras
import numpy as np
import tensorflow as tf

from dwid_tf.networks.deepwriterid import SparseCNN, dense_cnn
from dwid_tf.pipeline.augmentation import augment
from dwid_tf.pipeline.batches import (
    Batch,
    BatchMaker,
    measure_channels,
    overlapped,
    training_characters,
)
from dwid_tf.pipeline.characters import fit_to_box
from dwid_tf.pipeline.maps import pixel_windows, signature_maps, to_dense
from dwid_tf.recipe import Recipe
from dwid_tf.records import Records
from dwid_tf.training.cluster import default_strategy
from dwid_tf.training.optimizers import make_optimizer
from dwid_tf.training.steps import make_step

PAPER = Recipe()
WARM_UP = 150  # batches, by which XLA has met nearly every size of table
ROUNDS = 5
SECONDS_PER_ROUND = 1.5

Job = Callable[[], object]


def race(jobs: dict[str, Job]) -> dict[str, float]:
    """Median characters per second. The jobs take turns, so that drift hits them alike."""
    rates: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            for _ in range(1 if name in ("dense", "esig") else 6):
                job()  # uses up what was prefetched while the others ran
            started, batches = time.perf_counter(), 0
            while (elapsed := time.perf_counter() - started) < SECONDS_PER_ROUND:
                job()
                batches += 1
            rates[name].append(batches * PAPER.batch_size / elapsed)
    return {name: statistics.median(values) for name, values in rates.items()}


def report(title: str, peer: dict[str, Job], ours: dict[str, Job]) -> None:
    for job in ours.values():
        for _ in range(WARM_UP):
            job()
    rates = race(peer | ours)
    baseline = rates[next(iter(peer))]
    for name, rate in rates.items():
        print(
            f"{title:<20}{name:<16}{rate:>8,.0f} characters/s{rate / baseline:>7.1f}x", flush=True
        )


class Workloads:
    """The paper's settings, on the training split of some records."""

    def __init__(self, folder: Path) -> None:
        records = Records.load(folder)
        shards, count = records.shard_paths(folder, "train"), records.splits["train"].characters
        self.writers = len(records.training_writers)
        self.characters = training_characters(shards, count, seed=0)
        self.scales, self.whitening = measure_channels(self.characters, PAPER.cnn.level)
        self.sample = fit_to_box(next(iter(self.characters.padded_batch(PAPER.batch_size))))
        self.images = to_dense(signature_maps(self.sample, PAPER.cnn.level), PAPER.batch_size)

    def batches(self, training: bool) -> tf.data.Dataset:
        maker = BatchMaker(self.scales.tolist(), PAPER.cnn.augmentation if training else None)
        return maker.batches(self.characters, PAPER.batch_size)

    def sparse_training(self, precision: str, optimizer_name: str) -> Job:
        strategy = default_strategy()
        with strategy.scope():
            network = SparseCNN(5, self.writers, PAPER.cnn.dropout, True, precision, self.whitening)
            optimizer = make_optimizer(Recipe(optimizer=optimizer_name), precision)
            optimizer.build(network.trainable_variables)
        step = make_step(strategy, network, optimizer, PAPER.batch_size)
        batches = iter(strategy.distribute_datasets_from_function(lambda _: self.batches(True)))
        return lambda: step(batches)

    def dense(self, precision: str) -> tuple[keras.Model, tf.Tensor]:
        policy = "mixed_bfloat16" if precision == "bfloat16" else precision
        return dense_cnn(5, self.writers, PAPER.cnn.dropout, policy), tf.cast(
            self.images, precision
        )

    def dense_training(self, precision: str) -> Job:
        network, images = self.dense(precision)
        optimizer = make_optimizer(Recipe(optimizer="adamw"), precision)
        step = make_step(tf.distribute.get_strategy(), network, optimizer, PAPER.batch_size)
        batch = Batch(images, self.sample.writer, self.sample.document)
        batches = iter(tf.data.Dataset.from_tensors(batch).repeat())
        return lambda: step(batches)

    def sparse_inference(self, precision: str) -> Job:
        dataset = self.batches(training=False)
        network = SparseCNN(5, self.writers, precision=precision)
        results = overlapped(
            tf.function(network, input_signature=dataset.element_spec[:1]), dataset
        )
        return lambda: next(results)

    def dense_inference(self, precision: str) -> Job:
        network, images = self.dense(precision)
        logits = tf.function(network)
        return lambda: logits(images)

    def esig_loop(self) -> Job:
        """Only the signatures of one augmented batch, with its windows given."""
        _, steps = pixel_windows(augment(self.sample, PAPER.cnn.augmentation, tf.constant([0, 0])))
        windows = np.pad(np.cumsum(steps, axis=1, dtype=np.float64), [(0, 0), (1, 0), (0, 0)])
        return lambda: list(map(esig.stream2sig, windows, repeat(PAPER.cnn.level)))


def main(folder: Path) -> None:
    work = Workloads(folder)
    pipeline = iter(work.batches(training=True))
    report("pipeline", {"esig": work.esig_loop()}, {"tf.data": lambda: next(pipeline)})
    for precision in ("float32", "bfloat16"):
        sparse = {
            f"sparse, {name}": work.sparse_training(precision, name) for name in ("adamw", "muon")
        }
        report(f"training {precision}", {"dense": work.dense_training(precision)}, sparse)
        sparse = {"sparse": work.sparse_inference(precision)}
        report(f"inference {precision}", {"dense": work.dense_inference(precision)}, sparse)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
