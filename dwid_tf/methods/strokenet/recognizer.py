"""Recognition with StrokeNet's LiteRT file. It needs no TensorFlow."""

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from dwid_tf.errors import DwidError
from dwid_tf.ink.ink import Floats
from dwid_tf.methods.network_recognizer import NetworkRecognizer
from dwid_tf.methods.pooling import Pooling
from dwid_tf.methods.strokenet.points import WINDOW_POINTS, padded, trajectory
from dwid_tf.models.folder import LITERT, PROJECTION, ModelFiles, damage_reported
from dwid_tf.segmentation import Line
from dwid_tf.support.quiet import silenced_stderr

Runner = Callable[..., dict[str, np.ndarray]]


class StrokeNetRecognizer(NetworkRecognizer):
    """Averages the outputs for the windows that cover each line."""

    def __init__(self, files: ModelFiles) -> None:
        super().__init__(files)
        self._dynamics = files.description.recipe.strokenet.dynamics
        self._lock = threading.Lock()  # an interpreter has one set of buffers

    def templates(self, lines: Sequence[Line]) -> Floats:
        """(lines, size) the projected statistics. A model of version 1 has only its embeddings."""
        if PROJECTION not in self.files.contents:
            return self.embeddings(lines)
        with damage_reported(self.files.origin / PROJECTION):
            mean, matrix = self._projection
        return ((self.statistics(lines) - mean).astype(np.float32) @ matrix).astype(np.float64)

    def embeddings(self, lines: Sequence[Line]) -> Floats:
        """(lines, 192) of length 1."""
        table = self._outputs(map(self.trajectory, lines), "embedding")
        return table / np.linalg.norm(table, axis=1, keepdims=True)

    def statistics(self, lines: Sequence[Line]) -> Floats:
        """(lines, statistics) those of the layers, as square roots, which are more Gaussian."""
        return self.statistics_of(map(self.trajectory, lines))

    def statistics_of(self, trajectories: Iterable[np.ndarray]) -> Floats:
        """The same for tables of points."""
        return np.sqrt(self._outputs(trajectories, "statistics").clip(0))

    def trajectory(self, line: Line) -> np.ndarray:
        """A line's table of points, with the channels that this network takes."""
        return trajectory(line, self._dynamics)

    def windows(self, points: np.ndarray) -> list[tuple[int, dict[str, np.ndarray]]]:
        """The first point and the outputs of each of a table's windows, a quarter overlapped."""
        table, start, windows = padded(points), 0, []
        with self._lock:
            while start < len(points) - 1:
                outputs = self._network[0](points=table[None, start : start + WINDOW_POINTS])
                windows.append((start, outputs))
                start += max(int(outputs["advance"][0]) * 3 // 4, 1)
        return windows

    @property
    def gives_statistics(self) -> bool:
        """Whether the LiteRT file has the output `statistics`. One of version 1 does not."""
        return "statistics" in self._network[1]

    def score(self, lines: Sequence[Line], pooling: Pooling) -> tuple[Floats, Floats]:
        """(lines, writers) cosines, and each line's letters."""
        if pooling != Pooling():
            raise DwidError("--pooling and --passes apply to deepwriterid models only")
        letters = np.array([line.letters for line in lines])
        return self.embeddings(lines) @ self._writer_directions, letters

    @cached_property
    def _network(self) -> tuple[Runner, dict[str, int]]:
        """The function that runs the LiteRT file, and the size of each output."""
        from ai_edge_litert.interpreter import Interpreter

        blank = np.zeros((1, WINDOW_POINTS, 3 + len(self._dynamics)), np.float32)
        with self._loading(), silenced_stderr():
            run = Interpreter(model_content=self.files[LITERT]).get_signature_runner()
            try:
                sizes = {name: each.shape[-1] for name, each in run(points=blank).items()}
            except RuntimeError as error:
                raise ValueError("the network takes something else") from error
            if not {"embedding", "weight", "advance"} <= sizes.keys():
                raise ValueError("the network gives something else")
        return run, sizes

    @cached_property
    def _writer_directions(self) -> Floats:
        kernel = self.files.weights()["classifier.kernel"].astype(np.float64)
        return kernel / np.linalg.norm(kernel, axis=0)

    @cached_property
    def _projection(self) -> tuple[np.ndarray, np.ndarray]:
        arrays, size = self.files.named_arrays(PROJECTION), self._network[1]["statistics"]
        return arrays["mean"].reshape(size), arrays["matrix"].reshape(size, -1).astype(np.float32)

    def _outputs(self, trajectories: Iterable[np.ndarray], name: str) -> Floats:
        """(lines, size) an output's mean over each line's windows, weighted by their ink."""
        rows = []
        for points in trajectories:
            outputs = [each for _, each in self.windows(points)]
            weights = [each["weight"][0] + 1e-6 for each in outputs]
            rows.append(np.average([each[name][0] for each in outputs], axis=0, weights=weights))
        return np.array(rows, np.float64).reshape(len(rows), self._network[1][name])
