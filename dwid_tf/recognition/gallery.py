"""Enrolled writers, and the questions that can be asked about them."""

import threading
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import tee
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from dwid_tf.errors import DwidError, EmptyGalleryError, InkError, NotEnrolledError
from dwid_tf.ink.ink import Ink
from dwid_tf.recognition import decisions
from dwid_tf.recognition.decisions import DEFAULT_RATE, Matcher
from dwid_tf.recognition.loading import ModelPath, load_recognizer, recognizer_of
from dwid_tf.recognition.recognizer import Inks, Recognizer, as_list
from dwid_tf.recognition.results import Identification, Verification
from dwid_tf.recognition.screening import MIN_SIGNATURE_LETTERS
from dwid_tf.recognition.store import EnrolledSample, EnrolledWriter, Store, transaction
from dwid_tf.recognition.templates import Hand, Specimen, Templates

_MAX_NAME_LENGTH = 200


@dataclass(frozen=True)
class Enrolment:
    """The ids of the samples that were added, and how many documents were there already."""

    samples: tuple[int, ...]
    repeated: int


class _Snapshot(NamedTuple):
    revision: bytes | None
    names: list[str]
    matcher: Matcher


class Gallery:
    """A file of enrolled writers, which threads and processes may share.

    Wherever a method takes ink, it takes one `Ink` or several, such as `read` returns.

    Args:
        path: the file. The first enrolment makes it, readable by its owner only.
        model: a trained model's folder, or "spdf". A new gallery takes a copy of it, or else of
            the bundled model; an existing one refuses any but its own.
    """

    def __init__(self, path: str | PathLike[str], model: ModelPath = None) -> None:
        self.path = Path(path)
        self._requested = None if model is None else load_recognizer(model)
        self._recognizer = self._requested
        self._snapshot: _Snapshot | None = None
        self._fitting = threading.Lock()  # so that threads share one fit

    @property
    def recognizer(self) -> Recognizer:
        """The gallery's model, or the one that it will start with."""
        try:
            with transaction(self.path) as store:
                return self._recognizer_of(store)
        except EmptyGalleryError:
            return self._requested or load_recognizer()

    def enroll(self, writer: str, ink: Inks) -> Enrolment:
        """Add documents to a writer, new or known. All of them are added, or none."""
        recognizer, inks = self.recognizer, as_list(ink)
        specimens = recognizer.specimens(map(recognizer.lines, inks))
        return self.add(recognizer, [(writer, *pair) for pair in zip(inks, specimens, strict=True)])

    def add(
        self, recognizer: Recognizer, entries: Sequence[tuple[str, Ink, Specimen]]
    ) -> Enrolment:
        """Enrol documents whose specimens the gallery's `recognizer` has made, in one step."""
        if not entries:
            raise DwidError("there is no ink to enrol")
        named = [(_checked_name(writer), ink, specimen) for writer, ink, specimen in entries]
        for _, ink, specimen in named:
            if specimen.objection:
                raise InkError(
                    f"cannot be enrolled: {specimen.objection}", file=ink.source or "the ink"
                )
        recognizer.check()
        with transaction(self.path, write=True, create=True) as store:
            if store.get("model") is None:
                store.set_model(recognizer.files)
            self._check_model(store, recognizer)
            before = {writer: store.templates(writer) for writer in {each[0] for each in named}}
            added = []
            for writer, ink, specimen in named:
                if _is_new(store, writer, ink, specimen):
                    added.append(store.add_sample(writer, replace(ink, writer=writer)))
                    store.add_lines(added[-1], writer, specimen)
            store.update_writers(before)
        return Enrolment(tuple(added), len(named) - len(added))

    def identify(
        self, ink: Inks, false_accept_rate: float = DEFAULT_RATE, top: int = 5
    ) -> Identification:
        """Who wrote this ink, if anyone enrolled did.

        Args:
            false_accept_rate: the most that strangers may be named, as a share of queries.
        """
        recognizer = self.recognizer
        specimen = recognizer.specimen(ink)
        with transaction(self.path) as store:
            _, names, matcher = self._current(store, recognizer)
            result = decisions.identify(matcher, names, specimen, false_accept_rate, top)
            likeliest = [candidate.writer for candidate in result.ranking[:1]]
            return replace(result, replay=_is_replay(store, matcher, specimen, likeliest))

    def verify(
        self, writer: str, ink: Inks, false_accept_rate: float = DEFAULT_RATE
    ) -> Verification:
        """Whether this writer wrote this ink."""
        recognizer, writer = self.recognizer, _checked_name(writer)
        specimen = recognizer.specimen(ink)
        with transaction(self.path) as store:
            _, names, matcher = self._current(store, recognizer)
            if writer not in names:
                raise NotEnrolledError(f"{writer} is not enrolled in {self.path}")
            result = decisions.verify(matcher, names.index(writer), specimen, false_accept_rate)
            return replace(result, replay=_is_replay(store, matcher, specimen, [writer]))

    def writers(self) -> list[EnrolledWriter]:
        """Everyone who is enrolled, by name; nobody before the first enrolment."""
        try:
            with transaction(self.path) as store:
                return store.writers()
        except EmptyGalleryError:
            return []

    def samples(self, writer: str | None = None, sample: int | None = None) -> list[EnrolledSample]:
        """Every enrolled document, or those of one writer, or the one with an id."""
        with transaction(self.path) as store:
            return self._selected(store, writer, sample)

    def ink(self, sample: int) -> Ink:
        """An enrolled document, with all its channels."""
        with transaction(self.path) as store:
            return store.ink(sample)

    def remove(self, writer: str | None = None, sample: int | None = None) -> int:
        """Erase a writer or one sample from the file, and return how many samples went."""
        if writer is None and sample is None:
            raise DwidError("name a writer or a sample to remove")
        with transaction(self.path, write=True) as store:
            doomed = self._selected(store, writer, sample)
            store.remove_samples(each.id for each in doomed)
            store.recount()
        return len(doomed)

    def rebuild(self, model: ModelPath = None) -> None:
        """Move to another model, the bundled one by default, in one step. Calibration is reset."""
        recognizer = load_recognizer(model)
        recognizer.check()
        with transaction(self.path, write=True) as store:
            samples, again = tee(store.samples())
            store.set_model(recognizer.files)
            documents = (recognizer.lines(store.ink(sample.id)) for sample in again)
            for specimen, sample in zip(recognizer.specimens(documents), samples, strict=True):
                store.add_lines(sample.id, sample.writer, specimen)
            store.recount()
        self._recognizer = recognizer
        self._requested = recognizer if self._requested else None

    def calibrate(self, recognizer: Recognizer, hands: Iterable[Hand]) -> None:
        """Refit the likelihood ratios to labelled templates that `recognizer` has made."""
        calibration = recognizer.calibration(list(hands))
        with transaction(self.path, write=True) as store:
            self._check_model(store, recognizer)
            store.set_array("calibration", calibration)

    def _recognizer_of(self, store: Store) -> Recognizer:
        known = self._recognizer
        if known is None or (
            not self._requested and store.get("model") != known.files.identity.encode()
        ):
            known = self._recognizer = recognizer_of(store.model())
        self._check_model(store, known)
        return known

    def _check_model(self, store: Store, recognizer: Recognizer) -> None:
        if store.get("model") != recognizer.files.identity.encode():
            raise DwidError(
                f"{self.path} holds another model's templates; "
                "leave out the model, or move to it with `dwid gallery rebuild --model`"
            )

    def _current(self, store: Store, recognizer: Recognizer) -> _Snapshot:
        """The writers as they are now. Their matcher is fitted again only after a change."""
        self._check_model(store, recognizer)
        revision = store.get("revision")
        with self._fitting:
            if self._snapshot is None or self._snapshot.revision != revision:
                names = store.names()
                self._snapshot = _Snapshot(revision, names, recognizer.stored_matcher(store))
            return self._snapshot

    def _selected(
        self, store: Store, writer: str | None, sample: int | None
    ) -> list[EnrolledSample]:
        samples = store.samples(None if writer is None else _checked_name(writer))
        if writer is not None and not samples:
            raise NotEnrolledError(f"{writer} is not enrolled in {self.path}")
        if sample is not None and not (samples := [each for each in samples if each.id == sample]):
            raise NotEnrolledError(f"{writer or self.path} has no sample {sample}")
        return samples


def _checked_name(writer: str) -> str:
    """One spelling for names that look the same."""
    name = unicodedata.normalize("NFC", writer).strip()
    unprintable = any(unicodedata.category(letter) in ("Cc", "Cs", "Cn") for letter in name)
    if not name or unprintable or len(name) > _MAX_NAME_LENGTH:
        raise DwidError(f"a writer's name takes 1 to {_MAX_NAME_LENGTH} printable characters")
    return name


def _long_lines(specimen: Specimen) -> list[bytes]:
    """The digests of the lines that two people could not share by chance."""
    pairs = zip(specimen.digests, specimen.templates.letters, strict=True)
    return [digest for digest, letters in pairs if letters >= MIN_SIGNATURE_LETTERS]


def _is_new(store: Store, writer: str, ink: Ink, specimen: Specimen) -> bool:
    for digest in _long_lines(specimen):
        if others := set(store.writers_of_line(digest)) - {writer}:
            raise InkError(f"is already enrolled as {min(others)}", file=ink.source or "the ink")
    return any(writer not in store.writers_of_line(digest) for digest in specimen.digests)


def _is_replay(store: Store, matcher: Matcher, specimen: Specimen, writers: list[str]) -> bool:
    """An exact copy of anyone's line, or a near copy of a line of these writers."""
    known: Iterable[Templates] = filter(None, map(store.templates, writers))
    return any(map(store.writers_of_line, _long_lines(specimen))) or any(
        decisions.is_replay(matcher, specimen.templates, each) for each in known
    )
