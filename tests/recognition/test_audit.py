import csv
import json
from dataclasses import asdict, replace

import numpy as np
import pytest
from lxml import html

import dwid_tf
from dwid_tf import DwidError, Gallery, Ink
from dwid_tf.ink.layout import stack
from dwid_tf.methods.registry import load_recognizer
from dwid_tf.recognition.audit import audit_documents
from dwid_tf.recognition.documents import of_inks
from dwid_tf.segmentation.resampling import resample

NAME = "=<script>&\ufffe"


@pytest.fixture(scope="module")
def audit(write):
    """Audit eight hands with four pages each, with some pages replaced, added or taken away."""
    recognizer = load_recognizer()
    slots = [(f"s{hand}", page) for hand in range(8) for page in range(4)]
    inks = [write(int(name[1:]), page) for name, page in slots]
    honest = dict(zip(slots, of_inks(recognizer, inks), strict=True))

    def audit_with(changes):
        new = {slot: ink and of_inks(recognizer, [ink])[0] for slot, ink in changes.items()}
        documents = [
            each._replace(writer=name, file=f"class/{name}/{page}")
            for (name, page), each in (honest | new).items()
            if each
        ]
        result = audit_documents(recognizer, documents, 0.05)
        return result, {each.file.removeprefix("class/"): each for each in result.documents}

    return audit_with


def accused(documents):
    return {file for file, each in documents.items() if each.decision == "different" or each.mixed}


def resaved(ink):
    even = resample(ink, 1.7)[0]
    return replace(even, xy=np.round(3 * even.xy + 100))


def test_an_honest_class_has_no_findings(audit):
    result, documents = audit({})
    assert {each.decision for each in documents.values()} == {"same"}
    assert (accused(documents), result.shared_ink, result.one_person) == (set(), (), ())
    assert documents["s0/1"].known == (0, 2, 3)
    assert "There are no findings" in result.html()
    assert len(json.loads(json.dumps(asdict(result)))["documents"]) == 32


def test_wrong_pages_are_found_even_beside_another_wrong_one(audit, write):
    ghosts = {("s0", 0): write(5, 9), ("s0", 1): write(11, 0), ("s2", 3): write(11, 1)}
    _, documents = audit(ghosts)
    assert accused(documents) == {"s0/0", "s0/1", "s2/3"}
    found = [documents[file] for file in ("s0/0", "s0/1", "s2/3")]
    assert [(each.likelier, each.group) for each in found] == [("s5", 1), (None, 2), (None, 2)]
    assert (documents["s0/2"].decision, documents["s0/2"].known) == ("same", (3,))


def test_of_two_equal_hands_only_a_classmates_is_blamed(audit, write):
    two_pages = {(name, page): None for name in ("s0", "s2") for page in (2, 3)}
    result, documents = audit(two_pages | {("s0", 0): write(5, 9), ("s2", 0): write(11)})
    assert accused(documents) == {"s0/0"}
    assert documents["s0/1"].reason == "nothing to compare"
    assert list(result.several_hands) == ["s2"]


def test_the_one_honest_page_among_a_classmates_is_not_blamed(audit, write):
    result, documents = audit({("s0", page): write(5, 9 + page) for page in range(3)})
    assert not accused(documents)
    assert {documents[f"s0/{page}"].reason for page in range(4)} == {"several hands"}
    assert [each.writers for each in result.one_person] == [("s0", "s5")]


def test_copies_are_found_and_never_vouch_for_each_other(audit, write):
    ghost = write(11)
    copies = {("s0", 0): ghost, ("s0", 1): resaved(ghost), ("s2", 0): resaved(write(3, 1))}
    result, documents = audit(copies)
    assert accused(documents) == {"s0/0", "s0/1", "s2/0"}
    assert [each.documents for each in result.shared_ink] == [(0, 1), (8, 13)]
    assert (documents["s2/0"].likelier, documents["s3/1"].copies) == ("s3", (8,))


def test_a_handout_is_no_evidence(audit, write):
    heading = write(13, lines=4)
    pages = {(f"s{n}", 0): stack([heading, write(n, 0, 3)]) for n in range(6)}
    result, documents = audit(pages)
    assert [(len(each.documents), each.handout) for each in result.shared_ink] == [(6, True)]
    assert not accused(documents)
    assert [line.log10_lr != 0 for line in documents["s1/0"].lines] == [False] * 4 + [True] * 3


def test_a_mixed_page_names_its_lines_and_other_ink_is_not_judged(audit, write):
    backwards = Ink.from_strokes(stroke[::-1] for stroke in write(2, 9).strokes)
    mixed, dash = stack([write(0, 9), write(11)]), Ink.from_strokes([[(0, 0), (9, 1)]])
    _, documents = audit({("s0", 0): mixed, ("s1", 0): dash, ("s2", 0): backwards})
    assert accused(documents) == {"s0/0"}
    assert documents["s0/0"].mixed_lines == (4, 5, 6, 7)
    assert [documents[f].reason for f in ("s1/0", "s2/0")] == ["too little ink", "unfamiliar ink"]


def test_the_report_shows_each_finding_and_keeps_names_as_text(audit, write, tmp_path):
    pages = {(NAME, page): write(7, 9 + page) for page in range(3)}
    result, _ = audit(pages | {("s0", 0): write(5, 9)})
    result.save(tmp_path / "out")
    page = html.fromstring((tmp_path / "out/report.html").read_bytes())
    assert not page.xpath("//script | //*[@src]")
    ghost, twins = page.xpath("//section")
    captions = ghost.xpath(".//figcaption/b/text()")
    assert captions == ["In question", "Claimed writer: s0", "Likelier writer: s5"]
    assert len(ghost.xpath(".//figure[1]//g[@class='marked']")) == 4
    assert "=<script>&? and s7 seem to be one person" in twins[0].text
    with (tmp_path / "out/audit.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert (rows[0]["decision"], rows[0]["likelier"]) == ("different", "s5")
    assert rows[-1]["writer"] == f"'{NAME}"


def test_a_folder_a_manifest_a_gallery_and_ink_agree(dwid, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    inks = [replace(write(n // 3, n % 3), writer=f"s{n // 3}") for n in range(9)]
    inks.append(replace(write(0, 9), writer="s2"))
    for number, ink in enumerate(inks):
        (tmp_path / "class" / ink.writer).mkdir(parents=True, exist_ok=True)
        (tmp_path / f"class/{ink.writer}/{number}.inkml").write_bytes(dwid_tf.to_inkml(ink))
        Gallery("g.db").enroll(ink.writer, ink)
    (tmp_path / "class/s0/broken.inkml").write_text("<ink")
    dwid("manifest", "class", "--output=m.csv")
    expected = [each.log10_lr for each in dwid_tf.audit(inks).documents]
    for source in ("--input=class", "--input=m.csv", "--gallery=g.db"):
        found = list(map(json.loads, dwid("audit", source, "--json")[0].splitlines()))
        assert sorted(each["log10_lr"] for each in found) == pytest.approx(
            sorted(expected), abs=0.01
        )
    assert "9.inkml: not by s2" in dwid("audit", "--input=class", "--output=out")[0]
    assert "broken.inkml" in (tmp_path / "out/report.html").read_text()
    assert "--overwrite" in dwid("audit", "--input=class", "--output=out", status=1)[1]
    assert "either --input or --gallery" in dwid("audit", status=1)[1]


def test_too_little_to_audit(write):
    with pytest.raises(DwidError, match="document 1: nothing says who wrote it"):
        dwid_tf.audit(replace(write(0), writer=None))
    with pytest.raises(DwidError, match="no ink"):
        dwid_tf.audit([])
    dot = Ink.from_strokes([[(0, 0)]], writer="a")
    for ink, reason in [(write(0), "nothing to compare"), (dot, "too little ink")]:
        result = dwid_tf.audit(ink)
        assert result.documents[0].reason == reason
        assert "not enough to say" in result.html()
