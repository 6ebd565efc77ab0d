"""A grouping as one HTML page, which shows each group's ink."""

from collections.abc import Callable, Mapping, Sequence

from lxml.html import builder as tag

from dwid_tf.recognition.audit_words import REASONS, counted
from dwid_tf.recognition.documents import short_titles
from dwid_tf.recognition.pages import beside, ink_figure, page, table, text
from dwid_tf.scoring.findings import GroupedDocument
from dwid_tf.segmentation import Line

_LINES, _MAX_OF_GROUP = 3, 9
_MAX_DRAWN = 600  # documents, unless that is less than one for each group


def report(
    documents: Sequence[GroupedDocument],
    groups: Mapping[int, Sequence[int]],
    lines_of: Callable[[int], list[Line]],
) -> str:
    """The page. `lines_of` gives the lines of the document at a place."""
    titles, sections = short_titles([(each.file, each.part) for each in documents]), []
    most = min(max(_MAX_DRAWN // max(len(groups), 1), 1), _MAX_OF_GROUP)
    for number, places in groups.items():
        figures = [ink_figure(titles[n], "", lines_of(n), _LINES) for n in places[:most]]
        heading = text("h3", f"Group {number}: {counted(len(places), 'document')}")
        rest = [text("p", f"Also {', '.join(titles[n] for n in places[most:])}")] * bool(
            places[most:]
        )
        sections.append(tag.E("section", heading, beside(figures), *rest))
    remarks = [
        (name, each.group or "none", REASONS[each.reason])
        for name, each in zip(titles, documents, strict=True)
        if each.reason
    ]
    doubtful = [
        tag.H2("Left out, or less sure"),
        table({"Document": 45, "Group": 10, "Why": 45}, remarks),
    ]
    return page(
        "Documents by hand",
        tag.P(
            text("b", f"{counted(len(documents), 'document')} in {counted(len(groups), 'group')}.")
        ),
        tag.P(
            "Each group seems to be by one person. Two people who write alike may share a group, "
            "and one who changed pens may have two. It is a way to sort, and not evidence."
        ),
        *sections,
        *(doubtful if remarks else []),
    )
