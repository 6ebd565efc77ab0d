import asyncio
import json
import mimetypes
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace

import httpx
import pytest
from fastapi import FastAPI

from dwid_tf import Gallery, to_inkml
from dwid_tf.web.app import create_app
from dwid_tf.web.guard import MAX_BODY_BYTES

TOKEN = "0123456789abcdef"
NAME = '<img src=x>/../"é"&?'
QUARTER_TURN = [[0, -1], [1, 0]]
TWO_WRITERS = ".WRITER_ID a\n.PEN_DOWN\n1 1\n.WRITER_ID b\n.PEN_DOWN\n2 2\n"


@pytest.fixture
def api(serve):
    with httpx.Client(base_url=serve() + "api", trust_env=False, timeout=60) as client:
        yield client


def strokes(ink):
    return [stroke.tolist() for stroke in ink.strokes]


def enrol(api, writer, ink):
    return api.post("enroll", params={"writer": writer}, json={"strokes": strokes(ink)})


def test_every_kind_of_body_gets_the_command_lines_answer(api, dwid, write, tmp_path):
    files = {name: tmp_path / f"{name}.inkml" for name in ("known", "questioned")}
    for seed, file in enumerate(files.values()):
        file.write_bytes(to_inkml(write(0, seed)))
    known, note = (file.read_bytes() for file in files.values())
    assert api.post("enroll?writer=a", files={"file": known}).json() == {
        "samples": [1],
        "repeated": 0,
        "unfamiliar": [],
        "advice": None,
        "doubts": [],
        "notes": [],
    }

    def printed(*command):
        answer = json.loads(dwid(*command, "--json")[0])
        del answer["file"]
        return answer | {"notes": []}

    gallery = f"--gallery={tmp_path}/people.db"
    expected = printed("identify", gallery, files["questioned"])
    assert expected["writer"] == "a"
    for body in ({"content": note}, {"files": {"file": note}}, {"json": strokes(write(0, 1))}):
        assert api.post("identify", **body).json() == expected
    verified = api.post("verify?writer=a", content=note).json()
    assert verified == printed("verify", gallery, "--writer=a", files["questioned"])
    expected = printed("compare", files["questioned"], files["known"])
    assert api.post("compare", files={"questioned": note, "known": known}).json() == expected
    both = {"questioned": strokes(write(0, 1)), "known": strokes(write(0, 0))}
    assert api.post("compare", json=both).json() == expected


def test_listing_and_removal_follow_another_process(api, write, tmp_path):
    assert api.get("writers").json() == api.get("samples").json() == []
    assert api.post("identify", json=strokes(write(1))).status_code == 409
    enrol(api, "a", write(0))
    assert api.post("identify", json=strokes(write(1, 1))).json()["reason"] == "unknown"
    Gallery(tmp_path / "people.db").enroll(NAME, write(1))
    assert api.post("identify", json=strokes(write(1, 1))).json()["writer"] == NAME
    assert [each["name"] for each in api.get("writers").json()] == [NAME, "a"]
    assert api.get("samples/2").json()[0][0]["x"] == write(1).xy[0, 0]
    removal = api.delete("samples", params={"writer": NAME}).json()
    assert (removal["removed"], [each["writer"] for each in removal["samples"]]) == (1, [NAME])
    assert [each["writer"] for each in api.get("samples").json()] == ["a"]


def test_bad_requests_get_their_cause(api, write, tmp_path):
    enrol(api, "a", write(0))
    (tmp_path / "secret").write_text(".COORD X Y\n.PEN_DOWN\n1 1\n2 2\n")
    entity = f'<!DOCTYPE ink [<!ENTITY e SYSTEM "file://{tmp_path}/secret">]><ink>&e;</ink>'
    include = f".VERSION 1.0\n.INCLUDE {tmp_path}/secret\n.COORD X Y\n.PEN_DOWN\n1 1\n"
    page, as_json = to_inkml(write(0)), {"Content-Type": "application/json"}
    for request, body, status, cause in [
        ("POST identify", {"content": "<ink><trace>1 x</trace></ink>"}, 422, "the body, line 1"),
        ("POST identify", {}, 422, "is empty"),
        ("POST identify", {"content": "{", "headers": as_json}, 422, "malformed"),
        ("POST identify", {"content": "[[[NaN, 1]]]", "headers": as_json}, 422, "not a finite"),
        ("POST identify", {"json": {"strokes": [], "top": 1}}, 422, "top goes in the query"),
        ("POST identify?false_accept_rate=2", {"content": page}, 422, "false_accept_rate"),
        ("POST inkml", {"files": [("file", page), ("file", page)]}, 422, "send one file"),
        ("POST identify", {"content": TWO_WRITERS}, 422, "name its part"),
        ("POST identify?part=c", {"content": TWO_WRITERS}, 422, "no part c"),
        ("DELETE samples?writer=a&id=7", {}, 422, "the query takes writer, sample, not 'id'"),
        ("DELETE samples?writer=a&sample=", {}, 422, "sample is empty"),
        ("DELETE samples?writer=b&writer=a", {}, 422, "writer is given more than once"),
        ("DELETE samples?writer=a", {"json": {"sample": 7}}, 422, "takes no body"),
        ("GET samples/1?sample=2", {}, 422, "the query takes nothing"),
        ("POST identify?false_acept_rate=0.1", {"content": page}, 422, "not 'false_acept_rate'"),
        ("POST identify", {"files": {"file": page, "known": page}}, 422, "file, not 'known'"),
        ("POST identify", {"json": {"strokes": [], "rate": 1}}, 422, "writer, not 'rate'"),
        ("POST compare", {"json": {"questioned": [], "know": []}}, 422, "not 'know'"),
        ("POST compare", {"content": '{"known": 1, "known": 2}', "headers": as_json}, 422, "once"),
        ("POST inspect", {"content": entity}, 422, "entities are not allowed"),
        ("POST inspect", {"files": {"file": (f"{tmp_path}/a.dat", include)}}, 422, "the include"),
        ("POST enroll", {"content": page}, 422, "query writer"),
        ("POST enroll?writer=b", {"content": page}, 422, "already enrolled as a"),
        ("POST enroll?writer=b", {"json": [[[1, 1]]]}, 422, "too little ink"),
        ("POST compare", {"files": {"known": page}}, 422, "no questioned"),
        ("POST verify?writer=b", {"content": page}, 404, "b is not enrolled in the gallery"),
        (f"GET samples/{10**30}", {}, 404, "has no sample"),
        ("DELETE samples", {}, 422, "name a writer or a sample"),
    ]:
        response = api.request(*request.split(), **body)
        assert (response.status_code, cause in response.json()["detail"]) == (status, True), (
            response.text
        )
    assert len(api.get("samples").json()) == 1


def test_other_sites_are_refused(api, write):
    enrol(api, "a", write(0))
    own = str(api.base_url).removesuffix("/api/")
    for headers, status in [
        ({"Host": "example.org"}, 400),
        ({"Host": "localhost.example.org"}, 400),
        ({"Origin": "http://example.org"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ]:
        assert api.delete("samples?writer=a", headers=headers).status_code == status
    response = api.get("samples", headers={"Origin": own})
    assert len(response.json()) == 1
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


def test_large_bodies_are_refused_with_or_without_a_length(api):
    pieces = [b" " * 2**20] * (MAX_BODY_BYTES // 2**20) + [b" "]
    for content in (b"".join(pieces), iter(pieces)):
        response = api.post("identify", content=content)
        assert (response.status_code, "16 MB" in response.json()["detail"]) == (413, True)


def test_a_token_guards_every_route(serve):
    with httpx.Client(base_url=serve(DWID_TOKEN=TOKEN), trust_env=False) as client:
        paths = client.get("openapi.json").json()["paths"]
        routes = [(method, path) for path, methods in paths.items() for method in methods]
        assert len(routes) == 19
        for headers in ({}, {"Authorization": f"Bearer {TOKEN}0"}):
            assert {client.request(*route, headers=headers).status_code for route in routes} == {
                401
            }
        assert client.get("api/writers", headers={"Authorization": f"Bearer {TOKEN}"}).json() == []


@pytest.mark.parametrize("flag", ["--host=0.0.0.0", "--allowed_hosts=pad.example.org"])
def test_a_wider_reach_needs_a_token(dwid, flag, tmp_path, monkeypatch):
    monkeypatch.delenv("DWID_TOKEN", raising=False)
    assert "set DWID_TOKEN" in dwid("serve", f"--gallery={tmp_path}/g.db", flag, status=1)[1]


def test_no_enrolment_is_lost_among_many_clients(api, write):
    def enrol_and_identify(hand):
        enrol(api, str(hand), write(hand)).raise_for_status()
        (own,) = api.post("identify", json=strokes(write(hand))).json()["left_out"]
        return next(each["writer"] for each in api.get("samples").json() if each["id"] == own)

    with ThreadPoolExecutor(16) as clients:
        assert list(clients.map(enrol_and_identify, range(16))) == list(map(str, range(16)))
    assert len(api.get("writers").json()) == 16


def test_answers_carry_the_reading_notes(api, write):
    def upside_down(seed):
        strokes = enumerate(write(0, seed).flipped().strokes)
        rows = (f"{x},{y},{n},900\n" for n, stroke in strokes for x, y in stroke)
        return "a.csv", "x,y,stroke,pressure\n" + "".join(rows)

    for route, files in [
        ("enroll?writer=a", {"file": upside_down(0)}),
        ("identify", {"file": upside_down(1)}),
        ("verify?writer=a", {"file": upside_down(1)}),
        ("compare", {"questioned": to_inkml(write(0)), "known": upside_down(1)}),
    ]:
        pressure, flipped = api.post(route, files=files).json()["notes"]
        assert pressure.startswith("a.csv: pressure was left out")
        assert flipped.startswith("a.csv: the writing looks upside down")


def test_several_files_are_pooled_as_in_python(api, write, tmp_path):
    enrol(api, "a", write(0))
    gallery, inks = Gallery(tmp_path / "people.db"), [write(0, 1), write(0, 2)]
    files = [("file", to_inkml(ink)) for ink in inks]
    pooled = {"verify?writer=a": gallery.verify("a", inks), "identify": gallery.identify(inks)}
    for route, answer in pooled.items():
        expected = json.loads(json.dumps(asdict(answer) | {"notes": []}))
        assert api.post(route, files=files).json() == expected


def test_the_options_reach_the_gallery(api, write):
    for hand in (0, 1):
        enrol(api, str(hand), write(hand))
    note = to_inkml(write(0, 1))
    usual = api.post("identify", content=note).json()
    strict = api.post("identify?top=1&false_accept_rate=0.0001", content=note).json()
    assert (len(usual["ranking"]), len(strict["ranking"])) == (2, 1)
    assert strict["threshold"] == pytest.approx(usual["threshold"] + 2)
    for route, files in [
        ("verify?writer=0&", {"file": note}),
        ("compare?", {"questioned": note, "known": to_inkml(write(0))}),
    ]:
        answer = api.post(route + "false_accept_rate=0.0001", files=files).json()
        assert answer["threshold"] == pytest.approx(4)


def test_a_page_kept_on_its_side_is_unfamiliar_ink_on_every_route(api, write):
    api.params = {"y_axis": "down"}
    known, note = (strokes(replace(write(0, n), xy=write(0, n).xy @ QUARTER_TURN)) for n in (0, 1))
    enrolment = api.post("enroll", params={"writer": "a"}, json=known).json()
    assert (enrolment["samples"], enrolment["unfamiliar"]) == ([1], ["a"])
    assert "upright" in enrolment["advice"]
    identified = api.post("identify", json=note).json()
    verified = api.post("verify", params={"writer": "a"}, json=note).json()
    compared = api.post("compare", json={"questioned": note, "known": known}).json()
    assert identified["writer"] is None
    assert verified["decision"] == compared["decision"] == "inconclusive"
    for answer in (identified, verified, compared):
        assert (answer["reason"], answer["advice"]) == ("unfamiliar ink", enrolment["advice"])


def fetch(app, path, **options):
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")
    return asyncio.run(client.get(path, **options))


def test_only_the_public_files_are_open_under_a_prefix(tmp_path):
    site = FastAPI()
    site.mount("/pad", create_app(Gallery(tmp_path / "people.db"), TOKEN))
    for path in ("", "docs", "openapi.json", "static/page.js", "static/style.css"):
        assert fetch(site, f"/pad/{path}").status_code == 200
    for path in ("api/writers", "static/other.js", "other"):
        assert fetch(site, f"/pad/{path}").status_code == 401
    headers = {"Authorization": f"Bearer {TOKEN}"}
    assert fetch(site, "/pad/api/samples?writer=a", headers=headers).json() == []


def test_scripts_are_scripts_whatever_the_system_calls_them(tmp_path, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    response = fetch(create_app(Gallery(tmp_path / "people.db")), "/static/page.js")
    assert response.headers["Content-Type"].startswith("text/javascript")
