"""Comparing two pieces of ink, without a gallery."""

from collections.abc import Sequence

from dwid_tf.methods.recognizer import Inks, Recognizer
from dwid_tf.methods.registry import ModelPath, load_recognizer
from dwid_tf.methods.screening import TOO_LITTLE_INK
from dwid_tf.methods.specimens import Specimen, without_repeats
from dwid_tf.scoring import decisions
from dwid_tf.scoring.calibration import DEFAULT_RATE
from dwid_tf.scoring.matcher import Matcher
from dwid_tf.scoring.populations import References
from dwid_tf.scoring.results import Verification
from dwid_tf.scoring.templates import Roster, Writer


def compare(
    questioned: Inks,
    known: Inks,
    model: ModelPath = None,
    false_accept_rate: float = DEFAULT_RATE,
) -> Verification:
    """Whether the questioned ink is by the writer of the known ink.

    The answer is that of `Gallery.verify` in a gallery that holds only the known ink.

    Args:
        questioned, known: one document or several.
        model: a trained model's folder, or a name such as "spdf"; the bundled model by default.
        false_accept_rate: the share of other writers who may be called "same".

    Raises:
        DwidError: if the model cannot be loaded, or cannot use this ink.
    """
    recognizer = load_recognizer(model)
    return compare_with(recognizer, questioned, recognizer.documents(known), false_accept_rate)


def compare_with(
    recognizer: Recognizer,
    questioned: Inks,
    known: Sequence[Specimen],
    rate: float,
    references: Sequence[References] | None = None,
) -> Verification:
    """As `compare`, for known documents that are ready.

    Args:
        references: those of a gallery, in place of the model's own.
    """
    if objection := Specimen.joined(known).objection if known else TOO_LITTLE_INK:
        return Verification("inconclusive", objection, None, decisions.threshold(rate))
    question = recognizer.specimen(questioned)
    copies = [number for number, each in enumerate(known) if question.repeats(each)]
    rest = [each for number, each in enumerate(known) if number not in copies]
    if not rest or Specimen.joined(rest).objection:
        result = Verification("inconclusive", decisions.REPLAY, None, decisions.threshold(rate))
    else:
        writer = Writer([each.templates for each in without_repeats(rest) if each.templates])
        matcher = Matcher(references or recognizer.references, Roster.of([writer]))
        result = decisions.verify(matcher, 0, question.templates, question.objection, rate)
    return decisions.as_replay(result, copies)
