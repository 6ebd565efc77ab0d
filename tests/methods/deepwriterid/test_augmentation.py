import numpy as np
import tensorflow as tf

from dwid_tf import Ink
from dwid_tf.methods.deepwriterid.augmentation import distort, drop_segments
from dwid_tf.methods.deepwriterid.characters import characters_of, fit_to_box
from dwid_tf.methods.deepwriterid.maps import pixel_windows, signature_maps
from dwid_tf.models.recipe import NO_AUGMENTATION, Augmentation
from dwid_tf.records.schema import Labels, encode
from dwid_tf.segmentation import Line

SEED = tf.constant([1, 2])


def copies(strokes, count=1):
    """A character in which every step of a stroke is a segment."""
    ink = Ink.from_strokes(strokes)
    starts = np.flatnonzero(np.roll(ink.step_lengths, -1))
    record = encode(Line(ink, starts, np.array([0])), Labels(0, 0, 0))
    return fit_to_box(next(iter(characters_of(record).repeat(count).padded_batch(count))))


def survivors(characters):
    return [frozenset(row) - {0} for row in characters.segment.numpy().tolist()]


def paper_example(count):
    """Three strokes of 2, 3 and 4 segments."""
    return copies([[(x, y + x % 2) for x in range(n + 1)] for y, n in enumerate((2, 3, 4))], count)


def test_the_papers_example_has_256_variants():
    kept = survivors(drop_segments(paper_example(20_000), SEED))
    assert len(set(kept)) == 256
    shares = np.bincount([9 - len(each) for each in kept]) / len(kept)
    np.testing.assert_allclose(shares, [0.2] * 5, atol=0.015)


def test_without_the_limit_of_half_it_has_511():
    batch = paper_example(512)
    keep = (np.arange(512)[:, None] >> (batch.segment.numpy() - 1)) & 1
    maps = signature_maps(batch._replace(segment=batch.segment * keep), 0)
    sites = maps.sites.numpy()
    pictures = {sites[sites[:, 0] == number, 1:].tobytes() for number in np.unique(sites[:, 0])}
    assert len(pictures) == 511


def test_a_single_segment_is_never_dropped():
    assert set(survivors(drop_segments(copies([[(0, 0), (1, 1)]], 100), SEED))) == {frozenset({1})}


def test_a_share_of_characters_is_left_whole():
    kept = survivors(drop_segments(paper_example(5000), SEED, share=0.5))
    assert abs(np.mean([len(each) == 9 for each in kept]) - (0.5 + 0.5 / 5)) < 0.03


def test_neighbours_rejoin_and_the_others_become_strokes():
    points = [(0, 0), (1, 0), (1, 1), (2, 1), (2, 2)]
    whole = copies([points])
    dropped = whole._replace(segment=tf.where(whole.segment == 3, 0, whole.segment))
    drawn_apart = copies([points[:3], points[3:]])
    for ours, expected in zip(pixel_windows(dropped), pixel_windows(drawn_apart), strict=True):
        np.testing.assert_allclose(ours, expected, atol=1e-6)
    assert signature_maps(dropped, 2).values.numpy()[:, 4].max() > 0.5  # windows turn the corner


def test_realistic_characters_do_lose_ink(batch):
    before = len(signature_maps(batch, 0).sites)
    assert 0.6 < len(signature_maps(drop_segments(batch, SEED), 0).sites) / before < 0.9


def test_distortion_moves_coordinates_within_its_limits():
    batch = copies([[(0, 0), (1, 0)]], 500)
    np.testing.assert_array_equal(distort(batch, NO_AUGMENTATION, SEED).edges, batch.edges)
    limits = Augmentation(max_shift=4, max_rotation=10, max_scaling=0.2)
    start, end = distort(batch, limits, SEED).edges.numpy()[:, 0].transpose(1, 2, 0)
    x, y = end - start
    assert 3.9 < np.abs((start + end) / 2).max() <= 4.001
    assert 9.8 < np.abs(np.degrees(np.arctan2(y, x))).max() <= 10.001
    assert 0.19 < np.abs(np.hypot(x, y) / 53 - 1).max() <= 0.2001
    stretched = distort(batch, Augmentation(0, 0, 0, 0, max_stretch=0.2), SEED).edges.numpy()
    assert 0.19 < np.abs(np.ptp(stretched[:, 0, :, 0], axis=1) / 53 - 1).max() <= 0.2001
