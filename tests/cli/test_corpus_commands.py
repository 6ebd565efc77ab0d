import json
import shutil

import matplotlib.image
import pytest
import tensorflow as tf

from dwid_tf import to_inkml
from dwid_tf.ink.manifest import read_manifest
from dwid_tf.records.description import Records
from dwid_tf.records.schema import decode


@pytest.fixture
def here(tmp_path, monkeypatch, workspace):
    shutil.copytree(workspace / "ink", tmp_path / "ink")
    shutil.copy(workspace / "ink.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_inspect_reports_good_files_then_fails_for_bad_ones(dwid, here, page):
    (here / "$a^$.inkml").write_bytes(to_inkml(page))
    out, err = dwid("inspect", "absent.xml", "$a^$.inkml", "--json", "--plot=a.png", status=1)
    assert json.loads(out) == {
        "tidied": [],
        "file": "$a^$.inkml",
        "writer": "synthetic-01",
        "strokes": len(page.strokes),
        "points": len(page.xy),
        "channels": ["x", "y", "time", "pressure"],
    }
    assert err == "error: absent.xml: No such file or directory\n"
    assert matplotlib.image.imread("a.png").std() > 0.05


def test_a_writer_with_one_document_is_reported_and_trains(dwid, here):
    for path in sorted(here.glob("ink/synthetic-03/*"))[1:]:
        path.unlink()
    _, err = dwid("manifest", "ink", "--output=lists/new.csv")
    assert "too little ink to test, with one document each: synthetic-03" in err
    rows = read_manifest(here / "lists/new.csv")
    assert all(row.path.exists() for row in rows)
    assert [row.split for row in rows if row.writer == "synthetic-03"] == ["train"]
    dwid("build-records", "--input=ink", "--output=records", "--validation_share=0.9")
    records = Records.load(here / "records")
    assert (len(records.training_writers), records.splits["train"].documents) == (3, 3)


def test_the_description_matches_the_shards(workspace):
    records, seen = Records.load(workspace / "records"), set()
    for name, split in records.splits.items():
        shards = records.shard_paths(workspace / "records", name)
        lines = list(tf.data.TFRecordDataset(shards).map(decode).as_numpy_iterator())
        documents = {line["document"] for line in lines}
        characters = sum(len(line["character_starts"]) for line in lines)
        assert (len(documents), len(lines), characters) == (
            split.documents,
            split.lines,
            split.characters,
        )
        assert all(records.writers[r["writer"]] in records.documents[r["document"]] for r in lines)
        assert not seen & documents
        seen |= documents
    assert len(seen) == 15


def test_all_of_a_manifests_bad_files_are_named_and_nothing_is_written(dwid, here):
    (here / "ink/synthetic-01/page-1.inkml").write_text("")
    (here / "ink/synthetic-02/page-1.inkml").write_text("<ink>\n<trace>")
    (here / "ink/synthetic-03/page-1.inkml").write_text("<ink><trace>5 5</trace></ink>")
    command = ["build-records", "--input=ink.csv", "--output=records"]
    _, err = dwid(*command, status=1)
    assert "01/page-1.inkml: the file is empty" in err
    assert "02/page-1.inkml, line 2" in err
    assert sorted(path.name for path in here.iterdir()) == ["ink", "ink.csv"]
    dwid(*command, "--skip_bad_files")
    assert len(Records.load(here / "records").left_out) == 3


def test_records_are_the_same_each_time(dwid, here, workspace, monkeypatch):
    monkeypatch.setattr("dwid_tf.support.progress._MIN_PARALLEL_JOBS", 1)
    dwid("build-records", "--input=ink.csv", "--output=records")
    assert Records.load(here / "records") == Records.load(workspace / "records")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("frobnicate", "no command"),
        ("inspect", "needs one or more ink files"),
        ("inspect --y_axis=left a", "y_axis must be one of up, down"),
        ("train --records=r", "--model_dir is required"),
        ("train --records=r --model_dir=m --level=6", "level must be from 0 to 5"),
        ("train --records=r --model_dir=m --dropout=0.5", "four rates"),
        ("train --records=r --model_dir=m --stepz=1", "stepz"),
        ("train --flagfile=absent.flags", "absent.flags"),
        ("train --records=ink --model_dir=m", "ink is not a records folder"),
        ("build-records --input=ink.csv --output=ink --overwrite", "holds something else"),
        ("manifest ink --output=ink.csv", "exists already"),
    ],
)
def test_mistakes_get_one_message(dwid, here, arguments, cause):
    out, err = dwid(*arguments.split(), status=1)
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err
