import base64
import gzip
from urllib.parse import quote

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dwid_tf import InkError
from dwid_tf.ink.formats.source import Source
from dwid_tf.ink.reading import read_source

LOOP = np.array([(10, 40), (20, 18), (14, 9), (9, 22), (18, 39), (31, 35)])
POINTS = " ".join(f"{x},{y}" for x, y in LOOP)
PEN = 'fill="none" stroke="black"'


def svg(body, attributes='width="400" height="400"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{body}</svg>'


def line(attributes=PEN):
    return f'<polyline points="{POINTS}" {attributes}/>'


def strokes(content):
    data = content.encode() if isinstance(content, str) else content
    return [s.round(6).tolist() for ink in read_source(Source(data, "a")) for s in ink.strokes]


@pytest.mark.parametrize(
    "content",
    [
        svg(line()),
        svg(line('stroke="navy"')),
        svg(line('style="fill:none; stroke:rgb(10.5%, 0%, 0%)"')),
        svg("<style>/* pen */ .a, b {fill: none; stroke: #00f}</style>" + line('class="x a"')),
        svg(f'<g {PEN}><path d="m10 40l10-22-6-9L9 22 18 39l1.3e1-4"/></g>'),
        svg(f'<defs>{line("id=%r" % "a")}</defs><use href="#a" {PEN}/><use href="b.svg#a" {PEN}/>'),  # noqa: UP031
        svg(line('fill="none" stroke="white"')),
        '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd">' + svg(line()),
        gzip.compress(svg(line()).encode()),
        svg(line()).encode("utf-16"),
        "data:image/svg+xml;base64," + base64.b64encode(svg(line()).encode()).decode() + "\r\n",
        "image/svg+xml;base64," + base64.b64encode(svg(line()).encode()).decode().rstrip("="),
        f'"data:image/svg+xml;charset=utf-8,{quote(svg(line()))}"',
    ],
    ids=range(13),
)
def test_one_stroke_however_it_is_written(content):
    assert strokes(content) == [LOOP.tolist()]


@settings(max_examples=20)
@given(st.integers(-180, 180), st.integers(1, 4), st.integers(-50, 50))
def test_transforms_apply_from_the_inside_out(angle, scale, shift):
    inner = line(f'{PEN} transform="rotate({angle} 5 5)"')
    body = f'<g transform="translate({shift}), scale({scale})">{inner}</g>'
    turned = (LOOP @ (1, 1j) - (5 + 5j)) * np.exp(1j * np.radians(angle)) + (5 + 5j)
    (stroke,) = strokes(svg(body, 'width="800" height="800" viewBox="0 0 400 400"'))
    np.testing.assert_allclose(np.dot(stroke, (1, 1j)), 2 * (turned * scale + shift), atol=1e-5)


def test_a_stated_size_gives_millimetres():
    sized = svg(line(), 'width="10cm" height="10cm" viewBox="0 0 200 200"')
    assert strokes(sized) == [(LOOP / 2).tolist()]


def test_arcs_and_quadratic_curves():
    (stroke,) = strokes(svg(f'<path {PEN} d="M0 50A50 50 0 0 1 100 50Q150 150 200 50"/>'))
    x, y = np.transpose(stroke)
    np.testing.assert_allclose(np.hypot(x - 50, y - 50)[x <= 100], 50, atol=0.1)
    assert (y.min(), y.max()) == pytest.approx((0, 100), abs=1)


def test_a_signature_pad_has_curves_and_dots():
    curves = ["M 0,0 C 5,9 9,9 12,3", "M 12,3 C 14,-3 9,-8 4,-6"]
    body = "".join(f'<path d="{d}" {PEN} stroke-linecap="round"/>' for d in curves)
    curve, dot = strokes(svg(body + '<circle r="1.5" cx="20" cy="4" fill="black"/>'))
    assert (curve[0], curve[-1], dot) == ([0, 0], [4, -6], [[20, 4]])


def test_what_is_not_shown_or_not_written_is_left_out():
    others = [
        f'<g display="none">{line()}</g><mask>{line()}</mask><script>alert(1)</script>',
        f'<line x1="0" x2="100%" y1="30" y2="30" {PEN}/>',
        line(f'{PEN} visibility="hidden"'),
        line('fill="none" stroke="yellow" opacity=".3" stroke-width="15"'),
    ]
    assert strokes(svg(line() + "".join(others))) == [LOOP.tolist()]


def test_each_page_of_a_write_notebook_is_a_document(read):
    page = f'<svg class="write-page" width="99" height="99">{line()}</svg>'
    assert [ink.part for ink in read(svg(page * 2), "a.svg")] == ["page1", "page2"]


def test_no_other_file_is_opened(read, tmp_path):
    (tmp_path / "broken.dtd").write_text("<!not a declaration")
    assert read(f'<!DOCTYPE svg SYSTEM "{tmp_path}/broken.dtd">' + svg(line()), "a.svg")


def levels(count, base):
    uses = (f'<g id="n{n + 1}">' + f'<use href="#n{n}"/>' * 10 + "</g>" for n in range(count))
    return svg(f'<defs><g id="n0">{base}</g>{"".join(uses)}</defs><use href="#n{count}"/>')


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (svg('<image href="a.png"/>'), "holds a scan or picture"),
        (svg("<text>Hello</text>"), "without pen strokes"),
        (svg('<g id="a"><use href="#a"/></g>'), "refer to themselves"),
        (levels(12, ""), "1,000,000 XML tags"),
        (levels(3, f'<path d="M{"1 1 " * 3000}"/>'), "2,000,000 points"),
        (svg(f'<path {PEN} d="M 1 2 L 3"/>'), "damaged SVG"),
        (svg(f'<path {PEN} d="M 1 2 L 3 1e999"/>'), "not finite"),
        ("data:image/png;base64,iVBORw0KGgo=", "scan or picture"),
    ],
    ids=range(8),
)
def test_refusals_name_their_cause(content, cause):
    with pytest.raises(InkError, match=cause):
        strokes(content)
