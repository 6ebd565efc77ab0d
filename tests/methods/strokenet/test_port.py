"""A port written from `docs/litert.md` alone, which uses none of the package's code."""

import json
import math
from itertools import groupby, pairwise

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter

from dwid_tf import Ink
from dwid_tf.methods.registry import load_network
from dwid_tf.models.folder import BUNDLED


def stroke_height(strokes):
    runs = []
    for stroke in strokes:
        changes = [b[1] - a[1] for a, b in pairwise(stroke) if b[1] != a[1]]
        runs += [abs(sum(run)) for _, run in groupby(changes, lambda change: change > 0)]
    total = 0
    for run in sorted(runs):
        if (total := total + run) >= sum(runs) / 2:
            return run
    return 0


def table(strokes):
    height, rows, travelled = stroke_height(strokes), [], 0
    left, top = (min(point[axis] for stroke in strokes for point in stroke) for axis in (0, 1))
    for number, stroke in enumerate(strokes):
        points = [((x - left) / height, (y - top) / height) for x, y in stroke]
        rows.append([*points[0], float(number > 0)])
        for place, (before, point) in enumerate(pairwise(points), 2):
            cell = math.floor(travelled / 0.05 + 1e-6)
            travelled += math.dist(before, point)
            if place == len(points) or math.floor(travelled / 0.05 + 1e-6) > cell:
                rows.append([*point, 0.0])
    return rows


def windows(rows):
    run = Interpreter(str(BUNDLED / "network.tflite")).get_signature_runner()
    start, padding = 0, [[*rows[-1][:2], 0.0]] * 384
    while start < len(rows) - 1:
        outputs = run(points=np.float32([(rows + padding)[start : start + 384]]))
        yield {"start": start} | {name: each[0] for name, each in outputs.items()}
        start += max(1, math.floor(3 * outputs["advance"][0] / 4))


def cosine(a, b):
    return np.dot(a, b) / np.linalg.norm(a) / np.linalg.norm(b)


@pytest.mark.parametrize("number", range(3))
def test_the_port_the_vectors_and_the_package_agree(number):
    vector = json.loads((BUNDLED / "test-vectors.json").read_text())[number]
    strokes = vector["strokes"]
    assert stroke_height(strokes) == pytest.approx(vector["stroke_height"], abs=1e-3)
    np.testing.assert_allclose(table(strokes), vector["points"], atol=1e-3)
    outputs = list(windows(table(strokes)))
    assert [each["start"] for each in outputs] == [each["start"] for each in vector["windows"]]

    embedding, statistics = (
        np.average([each[name] for each in outputs], 0, [each["weight"] + 1e-6 for each in outputs])
        for name in ("embedding", "statistics")
    )
    with np.load(BUNDLED / "projection.npz") as projection:
        template = (np.sqrt(statistics.clip(0)) - projection["mean"]) @ projection["matrix"]
    network = load_network(BUNDLED)
    (own,) = network.templates(network.lines(Ink.from_strokes(strokes)))
    assert cosine(embedding, vector["embedding"]) > 0.9999
    assert min(cosine(template, vector["template"]), cosine(template, own)) > 0.9999
