"""Files that the first release really wrote. `write.sh` made them."""

import json
import sqlite3
import tarfile
import zlib
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from dwid_tf import Classifier, DwidError, Gallery
from dwid_tf.ink.synthetic import write_corpus
from dwid_tf.methods.registry import load_recognizer
from dwid_tf.recognition.store import Store
from dwid_tf.records.description import Records


@pytest.fixture
def old(tmp_path):
    with tarfile.open(Path(__file__).with_name("version-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def run(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


@pytest.mark.parametrize("model", ["bundled", "spdf", "spdf+bundled", "model"])
def test_a_gallery_keeps_every_sample_name_and_date(old, write, model):
    assert run(old / f"{model}.db", "PRAGMA user_version") == [(1,)]
    gallery = Gallery(old / f"{model}.db", old / model if model == "model" else model)
    listed = [json.loads(line) for line in (old / f"{model}.jsonl").read_text().splitlines()]
    assert [asdict(sample) for sample in gallery.samples()] == listed
    np.testing.assert_array_equal(gallery.ink(3).xy, write(1, 0, 2).xy)
    assert gallery.identify(write(1, 9)).ranking[0].writer == "Writer  One"
    assert gallery.enroll("new", write(6)).samples == (8,)  # the erased sample's id stays unused
    assert b"erased" not in gallery.path.read_bytes()
    assert gallery.path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("model", ["bundled", "spdf+bundled"])
def test_a_gallery_on_the_bundled_model_gets_the_safe_scoring_unasked(
    old, write, write_oddly, model
):
    gallery = Gallery(old / f"{model}.db")
    assert gallery.identify(write(0, 9)).writer == "Writer One"
    assert gallery.enroll("upside down", write_oddly(6)).unfamiliar == ("upside down",)
    assert gallery.identify(write_oddly(8)).reason == "unfamiliar ink"
    assert gallery.recognizer.files.edition == load_recognizer(model).files.edition


def test_names_that_look_alike_can_each_be_reached(old):
    gallery = Gallery(old / "spdf.db")
    with pytest.raises(DwidError, match="did you mean"):
        gallery.remove("Writer\xa0One")
    names = "Writer  One", "Writer One", "writer one", "\u200b"
    assert [gallery.remove(name) for name in names] == [2, 2, 1, 1]


def test_a_model_ranks_but_names_nobody_until_it_is_refitted(old, write, dwid):
    assert Classifier(old / "model").identify(write(0, 9)).writer == "synthetic-01"
    gallery = Gallery(old / "model.db")
    assert gallery.identify(write(0, 9)).reason == "unfamiliar ink"
    write_corpus(old / "ink", writers=20, pages=3, first=100)
    dwid("refit", f"--model={old}/model", f"--input={old}/ink")
    gallery.rebuild(old / "model")
    results = [gallery.verify("writer one", write(hand, 9)) for hand in (2, 4)]
    assert "unfamiliar ink" not in [each.reason for each in results]
    assert results[0].log10_lr > 0 > results[1].log10_lr


def test_records_open(old):
    records = Records.load(old / "records")
    assert len(records.training_writers) == 6
    assert len(records.shard_paths(old / "records", "train")) == 1


def test_a_migration_that_fails_changes_nothing(old, monkeypatch):
    before = (old / "spdf.db").read_bytes()
    monkeypatch.setattr(Store, "summarise", lambda self: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        Gallery(old / "spdf.db").samples()
    assert (old / "spdf.db").read_bytes() == before


def test_a_damaged_sample_strands_no_other(old, write):
    run(old / "bundled.db", "UPDATE samples SET ink = x'00' WHERE id = 5")
    gallery = Gallery(old / "bundled.db")
    assert [sample.lines for sample in gallery.samples()] == [2, 2, 2, 2, 0, 2]
    assert gallery.identify(write(0, 9)).writer == "Writer One"
    assert gallery.verify("writer one", write(2, 9)).reason == "too little ink"


def test_a_read_only_gallery_answers_and_stays_as_it_is(old, write, monkeypatch):
    before = (old / "bundled.db").read_bytes()
    monkeypatch.setattr("os.access", lambda path, mode: not Path(path).is_relative_to(old))
    gallery = Gallery(old / "bundled.db")
    assert gallery.identify(write(0, 9)).writer == "Writer One"
    with pytest.raises(DwidError, match="read-only"):
        gallery.remove("Writer One")
    assert gallery.path.read_bytes() == before


def test_stored_ink_loses_its_writers_name_and_the_y_axis_that_it_was_said_to_have(old):
    assert Gallery(old / "spdf.db").ink(1).declared is None
    inks = [zlib.decompress(ink) for (ink,) in run(old / "spdf.db", "SELECT ink FROM samples")]
    assert b"annotation" not in b"".join(inks)


def test_a_gallery_of_version_2_is_derived_again_and_keeps_its_samples(tmp_path, write):
    gallery = Gallery(tmp_path / "g.db")
    gallery.enroll("a", [write(0), write(0, 1)])
    before = gallery.samples()
    run(gallery.path, "PRAGMA user_version = 2")
    run(gallery.path, "DELETE FROM lines")
    assert Gallery(gallery.path).samples() == before
    assert run(gallery.path, "PRAGMA user_version") == [(3,)]
