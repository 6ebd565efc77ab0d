import pytest

from dwid_tf import Classifier, Gallery
from dwid_tf.cli import main
from dwid_tf.ink.synthetic import write_corpus


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A StrokeNet with enough writers for a reference."""
    folder = tmp_path_factory.mktemp("references")
    write_corpus(folder / "ink", writers=20, pages=3, lines=3)
    assert main(["build-records", f"--input={folder}/ink", f"--output={folder}/records"]) == 0
    folders = [f"--records={folder}/records", f"--model_dir={folder}/model"]
    assert main(["train", *folders, "--network=strokenet", "--batch_size=32", "--steps=20"]) == 0
    return folder / "model"


def test_training_leaves_a_reference_for_its_own_kind_of_ink_alone(
    trained, write, write_oddly, tmp_path
):
    gallery = Gallery(tmp_path / "g.db", trained)
    assert not gallery.enroll("a", [write(2), write(2, 1)]).unfamiliar
    assert gallery.enroll("b", write_oddly(3)).unfamiliar == ("b",)
    own, stranger = (gallery.verify("a", ink) for ink in (write(2, 9), write(4)))
    assert own.log10_lr > 0.5 > stranger.log10_lr  # twenty steps give little more
    assert own.advice is None
    assert gallery.identify(write(4)).reason == "unknown"
    assert gallery.identify(write_oddly(5)).reason == "unfamiliar ink"


def test_the_classifier_ranks_unfamiliar_ink_but_names_nobody(trained, write, write_oddly):
    own, flipped = map(Classifier(trained).identify, [write(2, 9), write_oddly(2, 9)])
    assert own.writer == own.ranking[0].writer
    assert (flipped.writer, flipped.reason, len(flipped.ranking)) == (None, "unfamiliar ink", 5)


def test_a_model_of_too_few_writers_has_no_reference(strokenet, write, tmp_path):
    assert Gallery(tmp_path / "g.db", strokenet).enroll("a", write(0)).unfamiliar == ("a",)
