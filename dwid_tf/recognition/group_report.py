"""A grouping as one HTML page, which shows each group's ink."""

from collections.abc import Mapping, Sequence

from lxml.html import builder as tag

from dwid_tf.recognition.audit_words import REASONS, counted
from dwid_tf.recognition.figures import Figures
from dwid_tf.recognition.pages import beside, page, table, text
from dwid_tf.scoring.findings import GroupedDocument

_LINES, _MAX_OF_GROUP = 3, 9
_MAX_DRAWN = 600  # documents, unless that is less than one for each group


def report(
    documents: Sequence[GroupedDocument],
    groups: Mapping[int, Sequence[int]],
    figures: Figures,
) -> str:
    """The page, for groups that are given as the places of their documents."""
    titles, sections = figures.titles, []
    most = min(max(_MAX_DRAWN // max(len(groups), 1), 1), _MAX_OF_GROUP)
    for number, places in groups.items():
        drawn = [figures.of(place, "", _LINES) for place in places[:most]]
        heading = text("h3", f"Group {number}: {counted(len(places), 'document')}")
        rest = [text("p", f"Also {', '.join(titles[n] for n in places[most:])}")] * bool(
            places[most:]
        )
        sections.append(tag.E("section", heading, beside(drawn), *rest))
    figures.draw()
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
