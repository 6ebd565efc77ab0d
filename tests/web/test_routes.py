"""Upkeep, search, other origins and the reference, on the application itself."""

import json
import os
import shutil
import subprocess

import httpx
import pytest

from dwid_tf import DwidError, Gallery, to_inkml
from dwid_tf.ink.layout import stack
from dwid_tf.web.app import create_app
from dwid_tf.web.guard import MAX_BODY_BYTES, MAX_FOLDER_BYTES

TOKEN = "0123456789abcdef"
APP = "https://app.example.org"


@pytest.fixture
def gallery(tmp_path, write):
    gallery = Gallery(tmp_path / "people.db")
    gallery.enroll("a", write(0))
    gallery.enroll("b", write(1))
    return gallery


@pytest.fixture
def api(client, gallery):
    return client(create_app(gallery))


def test_doubts_come_before_an_enrolment_and_with_it(api, gallery, write):
    page = to_inkml(write(1, 1))
    doubts = api.post("doubts?writer=a", content=page).json()
    reasons = [(each["reason"], each["writer"]) for each in doubts]
    assert (reasons, len(gallery.samples())) == (
        [("like another", "b"), ("unlike earlier", "a")],
        2,
    )
    assert api.post("doubts?writer=b", content=page).json() == []
    assert api.post("enroll?writer=a&source=essay.pdf", content=page).json()["doubts"] == doubts
    assert gallery.samples(sample=3)[0].source == "essay.pdf"


def test_samples_keep_their_ids_and_dates_through_upkeep(api):
    first, second = api.get("samples").json()
    assert api.post("rename?writer=a&to=c").json() == [first | {"writer": "c"}]
    assert "merge" in api.post("rename?writer=c&to=b").json()["detail"]
    assert api.post("rename?writer=c&to=b&merge=true").json() == [first | {"writer": "b"}]
    assert api.post("move?sample=2&to=d").json() == second | {"writer": "d"}
    for missing in ("rename?writer=a&to=e", "move?sample=9&to=e", f"move?sample={10**30}&to=e"):
        assert api.post(missing).status_code == 404


def test_a_samples_ink_finds_itself(api):
    found = api.post("search?top=2", json=api.get("samples/2").json()).json()
    assert [(each["sample"], each["copy"]) for each in found] == [(2, True), (1, False)]


def labelled(write):
    """A form with three pages for each of three writers. The last is by the first writer."""
    form = []
    for name, hands in (("a", (0, 0, 0)), ("b", (1, 1, 1)), ("c", (3, 3, 0))):
        form.append(("writer", (None, name)))
        for hand in hands:
            form.append(("file", (f"{len(form)}.inkml", to_inkml(write(hand, len(form))))))
    return form


def test_an_audit_takes_its_names_from_the_form(api, gallery, write):
    *form, last = labelled(write)
    found = api.post("audit?report=true", files=[*form, ("source", (None, "<b>")), last]).json()
    assert [each["writer"] for each in found["documents"]] == list("aaabbbccc")
    accused = [each for each in found["documents"] if each["decision"] == "different"]
    assert [(each["file"], each["likelier"]) for each in accused] == [("<b>", "a")]
    assert ("&lt;b&gt;" in found["html"], len(found["csv"].splitlines())) == (True, 10)
    assert len(gallery.samples()) == len(api.get("audit").json()["documents"]) == 2

    for files, cause in [
        ([last, form[0]], "writer must come before its files"),
        ([("writer", (None, " ")), last], "nothing says who wrote it"),
        ([("rate", (None, "1")), last], "options go in the query"),
    ]:
        assert cause in api.post("audit", files=files).json()["detail"]


def test_pages_are_grouped_and_lines_attributed_with_or_without_people(api, gallery, write):
    grouped = api.post("group", files=labelled(write)).json()["documents"]
    assert [each["group"] for each in grouped] == [1, 1, 1, 2, 2, 2, 3, 3, 1]
    page = to_inkml(stack([write(0, 1, lines=3), write(1, 1, lines=3)]))
    for first, second in (("a", "b"), (None, None)):
        lines = api.post("attribute", content=page).json()["lines"]
        assert [(each["hand"], each["writer"]) for each in lines] == [(1, first)] * 3 + [
            (2, second)
        ] * 3
        gallery.path.unlink(missing_ok=True)


def test_a_folder_may_be_larger_than_other_bodies_but_not_endless(api, write, monkeypatch):
    padded = json.dumps({"writer": "a", "strokes": [[[0, 0], [1, 1]]]}) + " " * MAX_BODY_BYTES
    assert api.post("audit", files={"file": padded}).status_code == 200
    response = api.post("audit", headers={"Content-Length": str(MAX_FOLDER_BYTES + 1)})
    assert (response.status_code, "256 MB" in response.json()["detail"]) == (413, True)
    monkeypatch.setattr("dwid_tf.web.bodies._MAX_POINTS", 2 * len(write(0).xy))
    assert "points" in api.post("audit", files=labelled(write)).json()["detail"]


def test_only_a_listed_origin_is_let_in_and_it_still_needs_the_token(client, gallery):
    app = create_app(gallery, TOKEN, origins=["HTTPS://App.example.org:443/"])
    api = client(app)
    token = {"Authorization": f"Bearer {TOKEN}"}
    preflight = {
        "Access-Control-Request-Method": "DELETE",
        "Access-Control-Request-Headers": "authorization, content-type",
    }
    for method, origin, headers, status in [
        ("OPTIONS", APP, preflight, 200),
        ("GET", APP, token, 200),
        ("GET", APP, {}, 401),
        ("OPTIONS", "https://example.org", preflight, 400),
        ("GET", f"{APP}:444", token, 403),
    ]:
        headers = headers | {"Origin": origin, "Sec-Fetch-Site": "cross-site"}
        response = api.request(method, "writers", headers=headers)
        allowed = response.headers.get("Access-Control-Allow-Origin")
        assert (response.status_code, allowed) == (status, APP if origin == APP else None)


@pytest.mark.parametrize("origin", ["*", "null", "app.example.org", f"{APP}/pad"])
def test_what_is_not_one_origin_is_refused(tmp_path, origin):
    with pytest.raises(DwidError, match="is not an origin"):
        create_app(Gallery(tmp_path / "people.db"), origins=[origin])


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_every_example_in_the_reference_works(serve, write, tmp_path):
    for name, hand, seed in [
        ("first-1", 0, 0),
        ("first-2", 0, 1),
        ("note", 0, 2),
        ("second-1", 1, 0),
    ]:
        (tmp_path / f"{name}.inkml").write_bytes(to_inkml(write(hand, seed)))
    url = serve(DWID_TOKEN=TOKEN)
    paths = httpx.get(url + "openapi.json", trust_env=False).json()["paths"]
    routes = [route for methods in paths.values() for route in methods.values()]
    routes.sort(key=lambda route: {"Enroll": 0, "Remove": 2}.get(route["summary"], 1))
    variables = os.environ | {"API": url + "api", "DWID_TOKEN": TOKEN, "no_proxy": "*"}
    for route in routes:
        command = route["x-codeSamples"][0]["source"] + " --fail-with-body --silent"
        done = subprocess.run(command, shell=True, cwd=tmp_path, env=variables, capture_output=True)
        assert done.returncode == 0, (command, done.stdout)
