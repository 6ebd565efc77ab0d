from pathlib import Path

import pytest

from dwid_tf.errors import DwidError
from dwid_tf.publishing import new_file, new_folder


def publish(folder, text, **options):
    with new_folder(folder, ["*.txt"], **options) as draft:
        (draft / "result.txt").write_text(text)
        if text == "fails":
            raise KeyboardInterrupt


def test_an_interruption_leaves_the_earlier_output_and_nothing_else(tmp_path):
    publish(tmp_path / "out", "first")
    with pytest.raises(KeyboardInterrupt):
        publish(tmp_path / "out", "fails", overwrite=True)
    assert [path.name for path in tmp_path.rglob("*")] == ["out", "result.txt"]
    assert (tmp_path / "out/result.txt").read_text() == "first"


def test_earlier_output_is_replaced_only_on_request(tmp_path):
    publish(tmp_path / "out", "first")
    with pytest.raises(DwidError, match="--overwrite"):
        publish(tmp_path / "out", "second")
    publish(tmp_path / "out", "second", overwrite=True)
    assert (tmp_path / "out/result.txt").read_text() == "second"
    assert len(list(tmp_path.iterdir())) == 1


def test_other_files_are_never_replaced(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(DwidError, match=r"something else \(thesis.tex\)"):
        publish(tmp_path, "result", overwrite=True)
    with pytest.raises(DwidError, match="is a file"):
        publish(tmp_path / "thesis.tex", "result", overwrite=True)
    with pytest.raises(DwidError, match="exists already"), new_file(tmp_path / "thesis.tex"):
        pass
    assert (tmp_path / "thesis.tex").read_text() == "mine"


def test_an_empty_working_folder_stays_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    publish(Path("."), "here")
    assert Path("result.txt").read_text() == "here"
