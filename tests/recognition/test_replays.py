from dataclasses import replace

import numpy as np
import pytest

import dwid_tf
from dwid_tf import Gallery, Ink
from dwid_tf.ink.layout import stack
from dwid_tf.segmentation.resampling import resample

RESAVED = {
    "as it was": lambda ink, fresh: ink,
    "shrunk and rounded": lambda ink, fresh: replace(ink, xy=np.round(0.9 * ink.xy + 70)),
    "resampled": lambda ink, fresh: resample(ink, 2.5)[0],
    "thinned": lambda ink, fresh: Ink.from_strokes(stroke[::2] for stroke in ink.strokes),
    "in a page": lambda ink, fresh: stack(
        [fresh, Ink.from_strokes(np.round(stroke, 1) for stroke in ink.strokes[3:28])]
    ),
}


@pytest.mark.parametrize("how", RESAVED)
def test_a_replay_is_left_out_and_is_never_the_same(gallery, write, how):
    ink = RESAVED[how](write(0, 1), write(0, 9))
    verified, compared = gallery.verify("a", ink), dwid_tf.compare(ink, [write(0), write(0, 1)])
    assert (verified.left_out, compared.left_out, gallery.identify(ink).left_out) == (
        (2,),
        (1,),
        (2,),
    )
    assert verified.replay
    assert "same" not in (verified.decision, compared.decision)
    gallery.remove(sample=2)
    assert gallery.verify("a", ink).log10_lr == pytest.approx(verified.log10_lr, abs=1e-3)


def test_a_ghost_written_page_is_not_cleared_by_its_own_copy(gallery, write):
    gallery.enroll("a", write(1, 5))
    assert gallery.verify("a", write(1, 5)).decision == "different"
    named = gallery.identify(write(1, 5), top=1)
    assert (named.writer, named.replay, named.left_out, len(named.ranking)) == ("b", True, (5,), 1)


def test_a_copy_of_all_that_is_known_leaves_nothing_to_say(tmp_path, write):
    gallery = Gallery(tmp_path / "one.db")
    gallery.enroll("a", write(0))
    for result in (gallery.verify("a", write(0)), dwid_tf.compare(write(0), write(0))):
        assert (result.decision, result.reason, result.log10_lr) == ("inconclusive", "replay", None)
    assert gallery.identify(write(0)).reason == "replay"
    gallery.enroll("b", write(1))
    assert gallery.identify(write(0)).writer is None


def test_fresh_pages_are_no_replays(gallery, write):
    assert not any(gallery.identify(write(n % 2, n)).replay for n in range(2, 12))
