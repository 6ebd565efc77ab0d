"""Sorting unlabelled documents by writer."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import InitVar, astuple, dataclass
from os import PathLike
from pathlib import Path

from dwid_tf.errors import DwidError
from dwid_tf.ink.bulk import ImportOptions
from dwid_tf.ink.delimited import write_table
from dwid_tf.methods.recognizer import Inks, Recognizer, as_list
from dwid_tf.methods.registry import ModelPath, load_recognizer
from dwid_tf.recognition.documents import Document, Source, of_inks, of_paths, printable_cell
from dwid_tf.scoring.decisions import UNFAMILIAR_INK
from dwid_tf.scoring.embedding import main_method
from dwid_tf.scoring.findings import GroupedDocument
from dwid_tf.scoring.grouping import group_documents
from dwid_tf.support.publishing import new_folder

FILES = _PAGE, _TABLE = "report.html", "groups.csv"


@dataclass(frozen=True)
class Grouping:
    """Each document's group, in the order in which they were given; and a report of them."""

    documents: tuple[GroupedDocument, ...]
    source: InitVar[Source]

    def __post_init__(self, source: Source) -> None:
        vars(self)["_source"] = source  # not a field, so that `asdict` gives plain data

    @property
    def groups(self) -> dict[int, list[int]]:
        """The places of each group's documents."""
        places = defaultdict(list)
        for place, each in enumerate(self.documents):
            if each.group:
                places[each.group].append(place)
        return dict(sorted(places.items()))

    def html(self) -> str:
        """The report: one page that shows each group's ink."""
        from dwid_tf.recognition.figures import Figures
        from dwid_tf.recognition.group_report import report

        return report(self.documents, self.groups, Figures(*vars(self)["_source"]))

    def save(self, folder: str | PathLike[str], overwrite: bool = False) -> None:
        """Write report.html and groups.csv to a new folder, which only its owner can read."""
        with new_folder(Path(folder), FILES, overwrite) as draft:
            self.fill(draft)

    def fill(self, draft: Path) -> None:
        """As `save`, in a folder that is there already."""
        draft.chmod(0o700)
        (draft / _PAGE).write_text(self.html(), encoding="utf-8")
        rows = [list(map(printable_cell, astuple(each))) for each in self.documents]
        write_table(draft / _TABLE, ("file", "part", "group", "reason"), rows)


def group(documents: Inks | str | PathLike[str], model: ModelPath = None) -> Grouping:
    """Sort documents by writer, when the number of writers is unknown.

    Args:
        documents: ink, or a folder of it. Any names of writers in it are ignored.
        model: a trained model's folder, or a name such as "spdf"; the bundled model by default.

    Raises:
        DwidError: if there is no ink.
    """
    recognizer = load_recognizer(model)
    if isinstance(documents, str | PathLike):
        return group_paths(recognizer, [Path(documents)], ImportOptions())
    return group_ready(recognizer, of_inks(recognizer, as_list(documents)))


def group_paths(recognizer: Recognizer, paths: Iterable[Path], options: ImportOptions) -> Grouping:
    """As `group`, for files and folders."""
    return group_ready(recognizer, of_paths(recognizer, list(paths), options))


def group_ready(recognizer: Recognizer, documents: Sequence[Document]) -> Grouping:
    """As `group`, for documents that have been embedded."""
    if not documents:
        raise DwidError("there is no ink to group")
    reasons = [each.specimen.objection for each in documents]
    usable = [number for number, reason in enumerate(reasons) if not reason]
    inks = [documents[number].specimen.templates for number in usable]
    method = main_method(recognizer.references)
    groups, unfamiliar = group_documents(method, inks) if inks else ([], [])
    group_of = {usable[n]: number for number, each in enumerate(groups, 1) for n in each}
    for number in unfamiliar:
        reasons[usable[number]] = UNFAMILIAR_INK
    found = (
        GroupedDocument(each.file, each.part, group_of.get(number), reasons[number])
        for number, each in enumerate(documents)
    )
    return Grouping(tuple(found), (documents, recognizer.segmentation))
