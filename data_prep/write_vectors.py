"""Write the test vectors of `docs/litert.md`. Run it whenever the bundled network changes.

python data_prep/write_vectors.py
"""

import json

import numpy as np

from dwid_tf.ink.ink import Ink
from dwid_tf.ink.synthetic import Hand
from dwid_tf.methods.strokenet.recognizer import StrokeNetRecognizer
from dwid_tf.models.folder import BUNDLED, VECTORS, ModelFiles
from dwid_tf.segmentation import segment


def examples() -> list[Ink]:
    """A cursive line, a printed one with dots, and a word with points close enough to thin."""
    word = Hand.numbered(2).write(lines=1, words=1, seed=1)
    doubled = (np.insert(s, range(1, len(s)), 0.8 * s[:-1] + 0.2 * s[1:], 0) for s in word.strokes)
    lines = [Hand.numbered(number).write(lines=1, words=3).strokes for number in (0, 1)]
    lines[1].append(lines[1][-1][-1:] + (6, 0))
    return [Ink.from_strokes(s.round(3) for s in strokes) for strokes in (*lines, doubled)]


def vector(network: StrokeNetRecognizer, ink: Ink) -> dict[str, object]:
    (line,) = lines = segment(ink)
    points = network.trajectory(line)
    return {
        "strokes": [stroke.tolist() for stroke in ink.strokes],
        "stroke_height": round(line.stroke_height * line.height, 6),
        "points": points.astype(float).round(5).tolist(),
        "windows": [
            {"start": start, "weight": float(out["weight"][0]), "advance": int(out["advance"][0])}
            for start, out in network.windows(points)
        ],
        "embedding": network.embeddings(lines)[0].round(5).tolist(),
        "template": network.templates(lines)[0].round(5).tolist(),
    }


if __name__ == "__main__":
    bundled = StrokeNetRecognizer(ModelFiles.read(BUNDLED))
    vectors = [vector(bundled, ink) for ink in examples()]
    (BUNDLED / VECTORS).write_text(json.dumps(vectors, separators=(",", ":")) + "\n")
