import json
from dataclasses import replace

import matplotlib.image
import numpy as np
import pytest

import dwid_tf
from dwid_tf import DwidError, Ink
from dwid_tf.ink.layout import stack

TURNS = [0, 0, 1, 5, 5, 1, 0, 5, 1, 1]


@pytest.fixture(scope="module")
def board(write):
    return stack([write(hand, 20 + seed, 1) for seed, hand in enumerate(TURNS)])


def test_lines_are_sorted_into_hands_and_lead_back_to_their_strokes(board, write):
    lines = dwid_tf.attribute(board)
    assert [line.hand for line in lines] == [1, 1, 2, 3, 3, 2, 1, 3, 2, 2]
    assert [n for line in lines for n in line.strokes] == list(range(len(board.strokes)))
    first = np.concatenate([board.strokes[n] for n in lines[0].strokes])
    assert lines[0].box == pytest.approx([*first.min(axis=0), *first.max(axis=0)])
    assert {line.hand for line in dwid_tf.attribute(write(1, 9, 8))} == {1}


def test_a_gallery_names_its_writers_and_no_stranger(board, gallery):
    expected = [{0: "a", 1: "b", 5: None}[hand] for hand in TURNS]
    assert [line.writer for line in gallery.attribute(board)] == expected
    gallery.enroll("c", board)  # a page must not be named by its own copy
    resaved = replace(board, xy=np.round(board.xy * 16))
    assert [line.writer for line in gallery.attribute(resaved)] == expected


def test_little_or_no_writing(gallery, write):
    assert gallery.attribute(Ink.from_strokes([[(0, 0)]])) == []
    (line,) = gallery.attribute(Ink.from_strokes(write(1, 9).strokes[:5]))
    assert (line.hand, line.writer) == (1, None)
    with pytest.raises(DwidError, match="one document at a time"):
        dwid_tf.attribute([write(0), write(1)])


def test_the_command_draws_each_hand_in_its_colour(board, gallery, dwid, tmp_path):
    file, plot = tmp_path / "board.inkml", tmp_path / "board.png"
    file.write_bytes(dwid_tf.to_inkml(board))
    printed = dwid("attribute", file, f"--gallery={gallery.path}", f"--plot={plot}", "--json")[0]
    first = json.loads(printed.splitlines()[0])
    assert (first["hand"], first["writer"], first["strokes"][0]) == (1, "a", 0)
    pixels = np.rint(255 * matplotlib.image.imread(plot)[..., :3]).reshape(-1, 3)
    for colour in ([0, 114, 178], [213, 94, 0], [0, 158, 115]):
        assert (pixels == colour).all(axis=1).any()
    assert "3 hands" in dwid("attribute", file)[0]
    assert "exists already" in dwid("attribute", file, f"--plot={plot}", status=1)[1]


def test_a_page_on_its_side_is_attributed_as_it_is_upright(board):
    sideways = replace(board, xy=board.xy[:, ::-1] * (1, -1))
    turned, upright = dwid_tf.attribute(sideways), dwid_tf.attribute(board)
    assert [(x.hand, x.strokes) for x in turned] == [(x.hand, x.strokes) for x in upright]
