import json
from dataclasses import asdict

import numpy as np
import pytest
from lxml import html

import dwid_tf
from dwid_tf import Ink


def test_documents_are_sorted_whatever_their_order(write):
    hands = np.random.default_rng(0).permutation([0] * 5 + [1] * 4 + [2] * 3 + [3] * 2 + [5])
    inks = [write(hand, seed) for seed, hand in enumerate(hands.tolist())]
    grouping = dwid_tf.group([*inks, Ink.from_strokes([[(0, 0), (9, 1)]])])
    assert [each.group for each in grouping.documents] == [*np.minimum(hands + 1, 5), None]
    assert json.loads(json.dumps(asdict(grouping)))["documents"][-1]["reason"] == "too little ink"
    sections = html.fromstring(grouping.html()).xpath("//section")
    assert [len(each.xpath(".//svg")) for each in sections] == [5, 4, 3, 2, 1]


@pytest.mark.parametrize("count", [1, 2, 6])
def test_one_writer_is_one_group(write, count):
    assert list(dwid_tf.group(write(2, seed) for seed in range(count)).groups) == [1]


def test_ink_without_a_reference_is_grouped_and_says_so(write):
    grouping = dwid_tf.group([write(hand, seed) for hand in range(4) for seed in range(3)], "spdf")
    assert {each.reason for each in grouping.documents} == {"unfamiliar ink"}
    assert list(grouping.groups.values()) == np.arange(12).reshape(4, 3).tolist()


def test_the_command_takes_files_and_folders_each_once(dwid, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pile").mkdir()
    for name, page in {"pile/a": (0, 0), "pile/b": (1, 0), "c": (0, 1)}.items():
        (tmp_path / f"{name}.inkml").write_bytes(dwid_tf.to_inkml(write(*page)))
    printed = dwid("group", "pile", "c.inkml", "pile/a.inkml", "--json", "--output=out")[0]
    found = [(each["file"], each["group"]) for each in map(json.loads, printed.splitlines())]
    assert found == [("pile/a.inkml", 1), ("pile/b.inkml", 2), ("c.inkml", 1)]
    assert (tmp_path / "out/groups.csv").read_text().splitlines()[2] == "pile/b.inkml,,2,"
    assert "absent.inkml" in dwid("group", "pile", "absent.inkml", status=1)[1]
