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
            self._interpreter = Interpreter(model_content=files[LITERT])
            self._interpreter.allocate_tensors()
        (takes,), (gives,) = (
            self._interpreter.get_input_details(),
            self._interpreter.get_output_details(),
        )
        if takes["shape"].tolist() != [1, WINDOW_POINTS, 3 + len(self._dynamics)]:
            raise ValueError("the network takes other channels")
        self._input, self._output, self._size = (
            takes["index"],
            gives["index"],
            gives["shape"][1] - 2,
        )

    def embed(self, lines: Sequence[Line]) -> Floats:
        """(lines, 192) embeddings."""
        with self._lock:
            embeddings = [self._embed_points(trajectory(line, self._dynamics)) for line in lines]
        return np.array(embeddings, np.float64).reshape(len(lines), self._size)

    def score(self, lines: Sequence[Line], scoring: Scoring) -> tuple[Floats, Floats]:
        """(lines, writers) cosines, each weighted by the line's letters; and those weights."""
        if scoring != Scoring():
            raise DwidError("--pooling and --passes apply to deepwriterid models only")
        embeddings, letters = self.embed(lines), np.array([line.letters for line in lines])
        embeddings /= np.linalg.norm(embeddings, axis=1, keepdims=True)
        return embeddings @ self._writer_directions * letters[:, None], letters

    @cached_property
    def _writer_directions(self) -> Floats:
        kernel = self._files.arrays(WEIGHTS)[-1].astype(np.float64)
        return kernel / np.linalg.norm(kernel, axis=0)

    def _embed_points(self, points: np.ndarray) -> np.ndarray:
        """Each window starts where the network says that the last one ended."""
        padded = np.pad(points, [(0, WINDOW_POINTS), (0, 0)], mode="edge")
        padded[len(points) :, 2] = 0
        start, results = 0, []
        while start < len(points) - 1:
            self._interpreter.set_tensor(self._input, padded[None, start : start + WINDOW_POINTS])
            self._interpreter.invoke()
            results.append(self._interpreter.get_tensor(self._output)[0])
            start += max(int(results[-1][-1]), 1)
        table = np.array(results)
        return np.average(table[:, :-2], axis=0, weights=table[:, -2] + 1e-6)
