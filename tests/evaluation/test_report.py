import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from lxml import html
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba

from dwid_tf import Ink, read, to_inkml
from dwid_tf.evaluation.charts import normal_deviates, panels
from dwid_tf.evaluation.tally import OpenSetTally
from dwid_tf.ink.manifest import read_manifest
from dwid_tf.ink.synthetic import write_corpus
from dwid_tf.segmentation.lines import find_lines


@pytest.fixture
def evaluate(dwid, tmp_path):
    """Evaluate on rows of (ink, writer, split, document), and return what was said."""

    def run(rows, *flags, status=0):
        lines = ["path,writer,split,document"]
        for number, (ink, *labels) in enumerate(rows):
            (tmp_path / f"{number}.inkml").write_bytes(to_inkml(ink))
            lines.append(",".join([f"{number}.inkml", *labels]))
        (tmp_path / "m.csv").write_text("\n".join(lines))
        folders = f"--input={tmp_path}/m.csv", f"--output={tmp_path}/report"
        return "".join(dwid("evaluate", *folders, *flags, status=status))

    return run


def metrics_in(folder):
    return json.loads((folder / "report/metrics.json").read_text())


def test_rows_and_documents_are_counted(evaluate, model, write, tmp_path):
    rows = [(0, 1, "a"), (0, 1, "a"), (1, 2, "b"), (2, 2, "<b>c")]
    rows = [(write(h, 50 + n), f"synthetic-0{w}", "test", d) for n, (h, w, d) in enumerate(rows)]
    evaluate([*rows, (write(4), "<script>", "test", "d")], f"--model={model}")
    metrics = metrics_in(tmp_path)
    assert (metrics["top1"], metrics["top5"], metrics["count"]) == (3 / 4, 1, 4)
    assert (metrics["top1_interval"], metrics["cmc"][::2]) == ([0.5, 1], [0.75, 1])
    assert (metrics["documents"]["top1"], metrics["documents"]["count"]) == (2 / 3, 3)
    assert metrics["documents"]["by_amount"]["lines"] == [1, 2, 3, 4, 14 / 3, 16 / 3]
    scored = list(csv.DictReader((tmp_path / "report/scores.csv").read_text().splitlines()))
    assert [row["named"][-1] for row in scored] == ["1", "1", "2", "3"]

    page = html.parse(tmp_path / "report/report.html")
    assert "75.00 (50.00\xa0to\xa0100.00)" in page.getroot().text_content()
    assert "writer <script>" in page.getroot().text_content()
    assert not page.xpath("//script | //link")
    assert [source[:5] for source in page.xpath("//@src")] == ["data:"] * 4
    assert page.xpath("//td[text() = 'synthetic-02']/svg/path")  # the ink that was mistaken


def test_a_row_without_writing_is_rejected_rather_than_given_the_best_score(
    evaluate, model, write, tmp_path
):
    rows = [(write(hand, 50), f"synthetic-0{hand + 1}", "test", "page") for hand in range(3)]
    evaluate(
        [*rows, (Ink.from_strokes([[(5, 5)]]), "synthetic-01", "test", "dot")], f"--model={model}"
    )
    metrics = metrics_in(tmp_path)
    assert (metrics["top1"], metrics["named"]) == (3 / 4, 3 / 4)
    assert metrics["det"]["false_rejects"][0] == 1 / 4


def test_scores_name_only_those_whom_a_gallery_would(evaluate, write, tmp_path):
    scrap = Ink.from_strokes(write(1, 7).strokes[:9])
    rows = [
        (write(0), "a", "train", "1"),
        (write(1), "b", "train", "1"),
        (scrap, "c", "train", "1"),
    ]
    rows += [(write(0, 9), "a", "test", "2"), (write(4), "a", "test", "3")]
    evaluate([*rows, (Ink.from_strokes(write(1, 9).strokes[:9]), "b", "test", "4")])
    scored = list(csv.DictReader((tmp_path / "report/scores.csv").read_text().splitlines()))
    assert [(row["named"], row["first"]) for row in scored] == [("a", "a"), ("", "a"), ("", "b")]
    metrics = metrics_in(tmp_path)
    assert metrics["enrolment"] == {
        "rows_refused": 1,
        "writers_refused": 1,
        "writers_unfamiliar": 0,
    }
    assert (metrics["refused"], metrics["named"], metrics["misnamed"]) == (1 / 3, 1 / 3, 0)


def test_models_side_by_side(dwid, tmp_path):
    write_corpus(tmp_path / "ink", writers=6, pages=3, lines=3)
    dwid("manifest", tmp_path / "ink", f"--output={tmp_path}/m.csv", "--validation_share=0")
    models = "--model=bundled,spdf", "--model=spdf+bundled"
    dwid("evaluate", f"--input={tmp_path}/m.csv", f"--output={tmp_path}/report", *models)
    metrics = metrics_in(tmp_path)
    assert [each["model"] for each in metrics["models"]] == ["bundled", "spdf", "spdf+bundled"]
    assert (metrics["protocol"], metrics["count"], metrics["top1"]) == ("enrolled", 6, 1)
    assert metrics["eer"] < 0.1
    assert metrics["min_cllr"] < metrics["cllr"] < 0.5
    assert [each["enrolled"] for each in metrics["open_set"]] == [1, 3]
    assert min(metrics["open_set_curve"]["named"][-5:]) > 0.8
    assert len((tmp_path / "report/scores.csv").read_text().splitlines()) == 1 + 3 * 6

    page = html.parse(tmp_path / "report/report.html")
    assert all(heading.text_content() for heading in page.xpath("//th"))
    for term in ("A row is", "Cllr is", "Named is"):
        assert term in page.getroot().text_content()
    (decisions,) = page.xpath("//table[tr/th = 'Inconclusive']")
    for row in decisions[1:]:
        assert sum(float(cell.text[:-1]) for cell in row[2:5]) == pytest.approx(100, abs=0.02)


def test_perfect_and_equal_curves_can_all_be_seen():
    perfect = ([0.01, 0.1, 0.5], [0, 0, 0])
    figure = panels({"Rows": dict.fromkeys("abc", perfect)}, "x", "y", normal_deviates)
    figure.legends[0].remove()
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba()) / 255
    for line in figure.axes[0].lines:
        is_its_colour = np.abs(pixels - to_rgba(line.get_color())).max(axis=2) < 0.1
        assert is_its_colour.sum() > 100


def test_a_line_of_a_training_page_is_refused(evaluate, model, workspace, write, tmp_path):
    row = next(row for row in read_manifest(workspace / "ink.csv") if row.split == "train")
    line = find_lines(read(row.path)[0])[1]
    moved = replace(line, xy=line.xy * 25.4 + 1000)
    rows = [(write(0, 50), row.writer, "test", "new"), (moved, row.writer, "test", "renamed")]
    said = evaluate(rows, f"--model={model}", status=1)
    assert "was trained on" in said
    assert ("1.inkml" in said, "0.inkml" in said) == (True, False)
    assert not (tmp_path / "report").exists()


def test_a_copy_of_an_enrolled_row_is_refused(evaluate, write):
    rows = [(write(0), "a", "train", "1"), (write(1), "b", "train", "1")]
    assert "the train rows" in evaluate([*rows, (write(1), "b", "test", "2")], status=1)


def test_a_member_counts_only_under_their_own_name():
    tally = OpenSetTally()
    for scores, truth in [([3, 0], 4), ([3, 0], 7), ([0, 1], 7), ([2, 0], 9), ([0, 0], 9)]:
        tally.add(np.array(scores), [4, 7], truth)
    assert tally.at(1) == {
        "named": 2 / 3,
        "strangers_accepted": 1 / 2,
        "strangers_accepted_interval": pytest.approx((0.09, 0.91), abs=0.01),
    }
    assert tally.curve() == {"strangers_accepted": [0.5], "named": [pytest.approx(2 / 3)]}
