from collections import defaultdict
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

import numpy as np
import pytest

import dwid_tf
from dwid_tf import Gallery, Ink
from dwid_tf.experiments.corpora import reporting_rows
from dwid_tf.ink.manifest import write_manifest

ALTERED = {
    "upside down": lambda ink: replace(ink.flipped(), declared="upright"),
    "turned": lambda ink: replace(ink, xy=ink.xy[:, ::-1] * (1, -1), declared="upright"),
    "reversed": lambda ink: Ink.from_strokes(stroke[::-1] for stroke in ink.strokes),
    "dashed": lambda ink: Ink.from_strokes(
        stroke[at : at + 3] for stroke in ink.strokes for at in range(0, len(stroke), 3)
    ),
}


@pytest.mark.parametrize("name", ALTERED)
def test_it_is_ranked_but_nobody_is_named(gallery, write, name):
    known, own, stranger = (ALTERED[name](write(*each)) for each in [(2, 0), (2, 2), (4, 0)])
    enrolment = gallery.enroll("c", known)
    assert enrolment.unfamiliar == ("c",)
    assert "dwid calibrate" in enrolment.advice
    for ink in (own, stranger):
        result = gallery.identify(ink)
        assert (result.writer, result.reason, len(result.ranking)) == (None, "unfamiliar ink", 3)
        assert result.ranking[0].score < 1
        for verdict in (gallery.verify("c", ink), dwid_tf.compare(ink, known)):
            assert (verdict.decision, verdict.reason) == ("inconclusive", "unfamiliar ink")
            assert verdict.advice == result.advice == enrolment.advice
    assert gallery.identify(write(0, 9)).writer == "a"
    assert gallery.identify(write(5)).reason == "unknown"


def test_a_true_writers_turned_page_is_not_called_different(gallery, write):
    result = gallery.verify("a", ALTERED["turned"](write(0, 9)))
    assert (result.decision, result.reason) == ("inconclusive", "unfamiliar ink")
    assert "another kind" in result.advice


def test_the_commands_say_so(dwid, write, tmp_path):
    files, gallery = [tmp_path / f"{n}.inkml" for n in range(2)], f"--gallery={tmp_path}/g.db"
    for seed, file in enumerate(files):
        file.write_bytes(dwid_tf.to_inkml(ALTERED["turned"](write(0, seed))))
    assert "unfamiliar ink: a cannot be named" in dwid("enroll", gallery, "--writer=a", files[0])[1]
    for command in (
        ["identify", gallery],
        ["verify", gallery, "--writer=a"],
        ["compare", files[0]],
    ):
        printed = dwid(*command, files[1])[0]
        assert "unfamiliar ink" in printed
        assert "dwid calibrate" in printed


def test_a_gallery_becomes_its_own_reference_and_forgets_it_with_its_writers(tmp_path, write_oddly):
    gallery = Gallery(tmp_path / "g.db")
    for hand in range(0, 24, 2):
        enrolment = gallery.enroll(str(hand), [write_oddly(hand, seed) for seed in range(3)])
        if hand < 18:
            assert enrolment.unfamiliar == (str(hand),)
    assert not enrolment.unfamiliar
    own = [gallery.verify(str(hand), write_oddly(hand, 9)) for hand in range(0, 24, 2)]
    assert sum(each.decision == "same" for each in own) >= 8
    assert not any(gallery.identify(write_oddly(hand)).writer for hand in range(24, 40))
    for hand in (2, 4, 6):
        gallery.remove(str(hand))
    assert gallery.identify(write_oddly(0, 9)).reason == "unfamiliar ink"


def test_real_chinese_and_persian_among_latin_writers(corpora, dwid, tmp_path):
    def writers(manifest):
        rows = reporting_rows(corpora, manifest)
        return [list(own) for _, own in groupby(rows, attrgetter("writer"))]

    latin, chinese, persian = writers("iam-pages"), writers("chinese"), writers("poh")
    enrolled = [row for own in latin[:19] + chinese[:1] + persian[:1] for row in own]
    write_manifest(enrolled, tmp_path / "m.csv")
    gallery = f"--gallery={tmp_path}/people.db"
    assert "unfamiliar" not in dwid("enroll", gallery, f"--input={tmp_path}/m.csv")[1]

    people, named = Gallery(tmp_path / "people.db"), defaultdict(list)
    for own, *strangers in (chinese[:21], persian):
        for rows in (own, *strangers):
            for _, document in groupby(
                (r for r in rows if r.split == "test"), attrgetter("document")
            ):
                ink = [each for row in document for each in dwid_tf.read(row.path)]
                named[own[0].writer, rows is own].append(people.identify(ink).writer)
    for writer in (chinese[0][0].writer, persian[0][0].writer):
        assert writer in named[writer, True]
        assert set(named[writer, True]) <= {writer, None}
        assert np.mean([name is not None for name in named[writer, False]]) <= 0.03
