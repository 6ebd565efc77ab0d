import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from dwid_tf import DwidError, Gallery, Ink
from dwid_tf.recognition.store import Store
from dwid_tf.segmentation.lines import find_lines

ENROLLER = """
import sys
from dwid_tf import Gallery
from dwid_tf.ink.synthetic import Hand
gallery, hand = Gallery(sys.argv[1]), Hand.numbered(int(sys.argv[2]))
for seed in range(int(sys.argv[3])):
    print(*gallery.enroll(hand.name, hand.write(1, seed=seed)).samples, flush=True)
"""


def enroller(path, hand, pages):
    command = [sys.executable, "-c", ENROLLER, path, str(hand), str(pages)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def query(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def scores(gallery, ink):
    return {candidate.writer: candidate.score for candidate in gallery.identify(ink).ranking}


def test_it_is_one_private_file(gallery, tmp_path):
    assert list(tmp_path.iterdir()) == [gallery.path]
    assert gallery.path.stat().st_mode & 0o777 == 0o600


def test_only_enrolment_makes_a_gallery(tmp_path, write):
    gallery = Gallery(tmp_path / "typo.db")
    for attempt in (
        lambda: gallery.identify(write(0)),
        lambda: gallery.remove("a"),
        gallery.samples,
    ):
        with pytest.raises(DwidError, match="does not exist yet"):
            attempt()
    with pytest.raises(DwidError, match="too little ink"):
        gallery.enroll("a", Ink.from_strokes([[(0, 0)]]))
    assert not list(tmp_path.iterdir())


def test_other_files_and_versions_are_left_alone(gallery, tmp_path, write):
    (tmp_path / "notes.txt").write_text("mine " * 100)
    query(tmp_path / "other.db", "CREATE TABLE mine (a)")
    query(gallery.path, "PRAGMA user_version = 99")
    for name, cause in [
        ("notes.txt", "not a database"),
        ("other.db", "not a gallery"),
        ("people.db", "version 99"),
    ]:
        before = (tmp_path / name).read_bytes()
        with pytest.raises(DwidError, match=cause):
            Gallery(tmp_path / name).enroll("a", write(0))
        assert (tmp_path / name).read_bytes() == before


def test_the_same_ink_counts_once(gallery, write):
    before = scores(gallery, write(0, 9))
    moved = replace(write(0), xy=write(0).xy * 10 + 7, channels={})
    enrolment = gallery.enroll("a", [write(0), moved, find_lines(write(0))[1]])
    assert (enrolment.samples, enrolment.repeated) == ((), 3)
    assert scores(gallery, write(0, 9)) == pytest.approx(before)


def test_the_same_ink_under_two_names_is_refused_whole(gallery, write):
    with pytest.raises(DwidError, match="already enrolled as a"):
        gallery.enroll("c", [write(2), write(0)])
    assert len(gallery.samples()) == 4


def test_names_stay_text(gallery, write):
    name = "Zoe\u0308'); DROP TABLE samples; --"
    (sample,) = gallery.enroll(name, write(2)).samples
    assert [each.id for each in gallery.samples(name.replace("e\u0308", "ë"))] == [sample]
    np.testing.assert_array_equal(gallery.ink(sample).xy, write(2).xy)
    with pytest.raises(DwidError, match="printable"):
        gallery.enroll("a\x1b[2J", write(3))


def test_removal_leaves_the_scores_as_they_were(gallery, write):
    before = scores(gallery, write(0, 9))
    gallery.enroll("a-secret-name", [write(2, 0), write(2, 1)])
    assert gallery.remove(sample=5) == gallery.remove("a-secret-name") == 1
    assert scores(gallery, write(0, 9)) == pytest.approx(before, abs=1e-3)
    assert gallery.remove("a") + gallery.remove("b") == 4
    with pytest.raises(DwidError, match="nobody is enrolled"):
        gallery.identify(write(0))


def test_it_sees_what_another_handle_enrols(gallery, write):
    assert gallery.identify(write(2, 9)).writer is None
    Gallery(gallery.path).enroll("c", write(2))
    assert gallery.identify(write(2, 9)).writer == "c"


def test_two_processes_enrol_at_once(tmp_path):
    for process in [enroller(tmp_path / "new.db", hand, 15) for hand in (0, 1)]:
        assert len(process.communicate()[0].split()) == 15
    assert [each.id for each in Gallery(tmp_path / "new.db").samples()] == list(range(1, 31))


def test_a_kill_loses_nothing_that_was_acknowledged(tmp_path, write):
    path, acknowledged = tmp_path / "killed.db", set()
    for hand, delay in enumerate(np.random.default_rng(0).uniform(0, 0.1, 5)):
        process = enroller(path, hand, 1000)
        first = process.stdout.readline()
        time.sleep(delay)
        process.kill()
        acknowledged |= set(map(int, (first + process.communicate()[0]).split()))
        assert acknowledged <= {each.id for each in Gallery(path).samples()}
    survived = scores(Gallery(path), write(0, 9))
    Gallery(path).rebuild()
    assert scores(Gallery(path), write(0, 9)) == pytest.approx(survived, abs=1e-3)


def test_another_model_is_refused_until_a_rebuild(gallery, model, write, tmp_path):
    shutil.copytree(model, tmp_path / "model")
    with pytest.raises(DwidError, match="another model's templates"):
        Gallery(gallery.path, tmp_path / "model").enroll("c", write(2))
    before = scores(gallery, write(0, 9))
    Gallery(gallery.path).rebuild(tmp_path / "model")
    shutil.rmtree(tmp_path / "model")  # the gallery has its own copy
    after = scores(gallery, write(0, 9))
    assert list(after) == ["a", "b"]
    assert after != before


@pytest.mark.parametrize("which", ["spdf", "trained"])
def test_a_rebuild_keeps_the_gallerys_own_model(tmp_path, write, strokenet, dwid, which):
    gallery = Gallery(tmp_path / "g.db", "spdf" if which == "spdf" else strokenet)
    gallery.enroll("a", write(0))
    before = scores(gallery, write(0, 9))
    dwid("gallery", "rebuild", f"--gallery={gallery.path}")
    assert Gallery(gallery.path).recognizer.files.identity == gallery.recognizer.files.identity
    assert scores(Gallery(gallery.path), write(0, 9)) == before


@pytest.mark.parametrize("typed", ["Two  Words", "Two\xa0Words", " \ufeffTwo Wo\u200brds\u200d "])
def test_what_cannot_be_seen_makes_no_new_person(gallery, write, typed):
    gallery.enroll("Two Words", write(2))
    gallery.enroll(typed, write(2, 1))
    assert [each.writer for each in gallery.samples(typed)] == ["Two Words"] * 2


@pytest.mark.parametrize("typed", ["two words", "Tw\u043e Words", "\uff34wo Words"])
def test_a_name_that_looks_like_another_is_asked_about(gallery, write, typed):
    gallery.enroll("Two Words", write(2))
    with pytest.raises(DwidError, match="the same person as 'Two Words'"):
        gallery.enroll(typed, write(3))
    with pytest.raises(DwidError, match="did you mean 'Two Words'"):
        gallery.remove(typed)


def test_an_invisible_name_is_refused_but_a_persian_joiner_is_spelling(gallery, write):
    for name in ("\u200b", "\u200c", "\u3164"):
        with pytest.raises(DwidError, match="printable"):
            gallery.enroll(name, write(2))
    gallery.enroll(word := "\u062f\u0633\u062a\u200c\u062e\u0637", write(2))
    assert gallery.writers()[-1].name == word


def test_a_locked_gallery_says_so_hears_ctrl_c_and_gives_up(gallery, monkeypatch):
    command = [sys.executable, "-m", "dwid_tf", "gallery", "list", f"--gallery={gallery.path}"]
    with closing(sqlite3.connect(gallery.path, isolation_level=None)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            assert "in use by another program" in process.stderr.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        monkeypatch.setattr("dwid_tf.recognition.database._PATIENCE", 0.3)
        with pytest.raises(DwidError, match="locked by another program"):
            gallery.samples()


def test_a_gallery_on_a_network_share_opens(gallery, monkeypatch):
    # As on Windows, where the URI of such a path names its server, which SQLite refuses.
    monkeypatch.setattr(type(gallery.path), "as_uri", lambda path: f"file://server{path}")
    assert len(Gallery(gallery.path).samples()) == 4


def test_a_rebuild_that_fails_changes_nothing(gallery, strokenet, monkeypatch):
    before = gallery.path.read_bytes()
    monkeypatch.setattr(Store, "summarise", lambda self: sys.exit())
    with pytest.raises(SystemExit):
        gallery.rebuild(strokenet)
    assert gallery.path.read_bytes() == before


def test_a_new_bundled_model_does_not_strand_a_gallery(gallery, strokenet, write, monkeypatch):
    before = scores(gallery, write(0, 9))
    upgraded = Gallery(gallery.path.with_name("new.db"), strokenet).recognizer
    monkeypatch.setattr("dwid_tf.methods.registry._bundled", lambda: upgraded)
    assert scores(Gallery(gallery.path), write(0, 9)) == before
