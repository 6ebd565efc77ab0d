"""Recognition with StrokeNet's LiteRT file. It needs no TensorFlow."""

import threading
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from dwid_tf.architecture import WINDOW_POINTS
from dwid_tf.errors import DwidError
from dwid_tf.ink.ink import Floats
from dwid_tf.methods.scoring import Scoring
from dwid_tf.model_folder import LITERT, WEIGHTS, ModelFiles
from dwid_tf.quiet import silenced_stderr
from dwid_tf.segmentation import Line
from dwid_tf.segmentation.trajectory import trajectory


class LiteStrokeNet:
    """Averages the embeddings of the windows that cover each line."""

    def __init__(self, files: ModelFiles) -> None:
        self._files, self._dynamics = files, files.description.recipe.strokenet.dynamics
        self._lock = threading.Lock()  # an interpreter has one set of buffers
        with silenced_stderr():
            self._run = Interpreter(model_content=files[LITERT]).get_signature_runner()
            blank = np.zeros((1, WINDOW_POINTS, 3 + len(self._dynamics)), np.float32)
            try:
                self._size = self._run(points=blank)["embedding"].shape[1]
            except (RuntimeError, KeyError) as error:
                raise ValueError("the network takes or gives something else") from error

    def embed(self, lines: Sequence[Line]) -> Floats:
        """(lines, 192) embeddings of unit length."""
        with self._lock:
            embeddings = [self._embed_points(trajectory(line, self._dynamics)) for line in lines]
        table = np.array(embeddings, np.float64).reshape(len(lines), self._size)
        return table / np.linalg.norm(table, axis=1, keepdims=True)

    def score(self, lines: Sequence[Line], scoring: Scoring) -> tuple[Floats, Floats]:
        """(lines, writers) cosines, and each line's letters."""
        if scoring != Scoring():
            raise DwidError("--pooling and --passes apply to deepwriterid models only")
        embeddings, letters = self.embed(lines), np.array([line.letters for line in lines])
        return embeddings @ self._writer_directions, letters

    @cached_property
    def _writer_directions(self) -> Floats:
        kernel = self._files.arrays(WEIGHTS)[-1].astype(np.float64)
        return kernel / np.linalg.norm(kernel, axis=0)

    def _embed_points(self, points: np.ndarray) -> np.ndarray:
        """Windows overlap by half, so that it matters less where they happen to start."""
        padded = np.pad(points, [(0, WINDOW_POINTS), (0, 0)], mode="edge")
        padded[len(points) :, 2] = 0
        start, embeddings, weights = 0, [], []
        while start < len(points) - 1:
            window = self._run(points=padded[None, start : start + WINDOW_POINTS])
            embeddings.append(window["embedding"][0])
            weights.append(window["weight"][0] + 1e-6)
            start += max(int(window["advance"][0]) // 2, 1)
        return np.average(embeddings, axis=0, weights=weights)
