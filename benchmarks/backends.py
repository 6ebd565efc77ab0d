"""Both paths of the CNN, and StrokeNet, beside the dense Keras model under any backend.

    python benchmarks/backends.py save RECORDS batches.npz      # needs TensorFlow
    KERAS_BACKEND=jax python benchmarks/backends.py batches.npz  # needs only that backend

The file also holds weights and their outputs, against which each backend and device is checked.
"""

import sys
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import tree
from timing import median_seconds, print_header, print_row

from dwid_tf.methods.deepwriterid.dense import images
from dwid_tf.methods.deepwriterid.network import SparseCNN, dense_cnn
from dwid_tf.methods.deepwriterid.sizes import SPARSE_LAYERS
from dwid_tf.methods.deepwriterid.sparse import Routes
from dwid_tf.methods.strokenet.network import StrokeNet
from dwid_tf.models.recipe import MAX_LEVEL

WRITERS = 200
SECONDS = 3
LAYOUTS: dict[str, Any] = {
    "sparse": {"values": 0, "routes": (Routes(0, 0),) * SPARSE_LAYERS},
    "dense": {"values": 0, "places": 0, "characters": 0},
    "strokenet": 0,
}


def network_for(name: str, precision: str) -> keras.Model:
    if name == "strokenet":
        return StrokeNet(WRITERS, normalize=True, precision=precision)
    return SparseCNN(MAX_LEVEL, WRITERS, normalize=True, precision=precision)


def save(records: Path, path: Path) -> None:
    from dwid_tf.methods.registry import task_for
    from dwid_tf.models.recipe import Recipe, RunOptions

    arrays: dict[str, np.ndarray] = {}
    for name in LAYOUTS:
        is_cnn = name != "strokenet"
        recipe, options = (
            (Recipe(), RunOptions(path=name)) if is_cnn else (Recipe(name), RunOptions())
        )
        inputs = next(iter(task_for(records, recipe, options).batches())).inputs
        keras.utils.set_random_seed(0)
        network = network_for(name, "float32")
        parts = [*tree.flatten(inputs), network(inputs), *network.get_weights()]
        arrays |= {f"{name}/{number}": np.asarray(part) for number, part in enumerate(parts)}
    np.savez_compressed(path, allow_pickle=False, **arrays)


def load(path: Path, name: str) -> tuple[Any, np.ndarray, list[np.ndarray]]:
    """A batch's inputs, the outputs that were saved for them, and the weights."""
    with np.load(path) as arrays:
        parts = [arrays[key] for key in arrays if key.startswith(f"{name}/")]
    count = len(tree.flatten(LAYOUTS[name]))
    return tree.pack_sequence_as(LAYOUTS[name], parts[:count]), parts[count], parts[count + 1 :]


class OneBatch(keras.Model):
    """Keras would cut index tables along their first axis as if they were examples."""

    def __init__(self, network: keras.Model) -> None:
        super().__init__()
        self.network, self.built = network, True

    def call(self, inputs: Any, training: bool = False) -> Any:
        own = tree.map_structure(lambda part: part[0], inputs)
        return self.network(own, training=training)[None]


def rates(network: keras.Model, inputs: Any, size: int) -> tuple[np.ndarray, float, float]:
    """The outputs, and examples a second in training with AdamW and in inference."""
    model, labels = OneBatch(network), (np.arange(size) % WRITERS)[None]
    inputs = tree.map_structure(lambda part: keras.ops.convert_to_tensor(part)[None], inputs)
    model.compile("adamw", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    outputs = model.predict_on_batch(inputs)[0]
    model.train_on_batch(inputs, labels)  # compiles
    jobs = (lambda: model.train_on_batch(inputs, labels), lambda: model.predict_on_batch(inputs))
    training, inference = (size / median_seconds(job, SECONDS) for job in jobs)
    return outputs, training, inference


def main(path: Path) -> None:
    print_header(keras.backend.backend(), "Precision", "Training /s", "Inference /s", "Error")
    pixels, logits, _ = load(path, "dense")
    baseline = None
    for precision, policy in (("float32", "float32"), ("bfloat16", "mixed_bfloat16")):
        stock = keras.ops.cast(
            images(*(keras.ops.convert_to_tensor(pixels[n]) for n in LAYOUTS["dense"])), precision
        )
        _, *own = rates(dense_cnn(MAX_LEVEL, WRITERS, dtype=policy), stock, len(logits))
        baseline = baseline or own
        print_row("stock Keras", precision, *map(beside, own, baseline), "")
        for name in LAYOUTS:
            inputs, expected, weights = load(path, name)
            (network := network_for(name, precision)).set_weights(weights)
            outputs, *own = rates(network, inputs, len(expected))
            error = np.linalg.norm(outputs - expected) / np.linalg.norm(expected)
            cells = (
                map("{:,.0f}".format, own) if name == "strokenet" else map(beside, own, baseline)
            )
            print_row(name, precision, *cells, f"{error:.0e}")


def beside(rate: float, baseline: float) -> str:
    return f"{rate:,.0f} ({rate / baseline:.1f}x)"


if __name__ == "__main__":
    if sys.argv[1] == "save":
        save(Path(sys.argv[2]), Path(sys.argv[3]))
    else:
        main(Path(sys.argv[1]))
