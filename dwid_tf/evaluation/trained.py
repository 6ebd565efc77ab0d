"""The `trained` protocol: a model's own output layer names the writers of the test rows."""

from collections import Counter
from collections.abc import Sequence

from dwid_tf.evaluation.metrics import rank_of
from dwid_tf.evaluation.outcome import Answer, Evaluation, of_known_writers, rank_figures
from dwid_tf.ink.bulk import Importer
from dwid_tf.ink.ink import Floats
from dwid_tf.ink.manifest import Sample
from dwid_tf.recognition.classifier import Classifier
from dwid_tf.recognition.labelled import read_lines


def evaluate_trained(
    classifier: Classifier, tests: Sequence[Sample], importer: Importer
) -> Evaluation:
    """Rank the model's writers for each row, and for each document."""
    number_of = {writer: number for number, writer in enumerate(classifier.writers)}
    tests = of_known_writers(tests, number_of, importer, "that the model was trained on")
    rows, lines = read_lines(classifier.recognizer, tests, importer)

    waiting = Counter(sample.document_key for sample in tests)
    pooled: dict[tuple[str, str], Floats] = {}
    answers, document_ranks = [], []
    for evidence, sample in zip(classifier.evidence(lines), rows, strict=True):
        scores = evidence[:-1] / evidence[-1] if evidence[-1] else None
        truth, key = number_of[sample.writer], sample.document_key
        answers.append(Answer.of(sample, scores, truth, classifier.writers))
        pooled[key] = pooled.get(key, 0) + evidence[:-1]
        waiting[key] -= 1
        if not waiting[key]:  # done with, so that memory does not grow with writers x documents
            document_ranks.append(rank_of(pooled.pop(key), truth))
    document_ranks += [rank_of(sums, number_of[writer]) for (writer, _), sums in pooled.items()]
    figures = rank_figures([answer.rank for answer in answers]), rank_figures(document_ranks)
    return Evaluation(len(number_of), answers, *figures, importer.left_out)
