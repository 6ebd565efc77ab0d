"""The server under load, with the clients on the same cores. Linux only.

python benchmarks/server.py MANIFEST_OF_LINES
"""

import json
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx
from common import serving, stand_in_gallery

from dwid_tf import Ink, read
from dwid_tf.ink.manifest import read_manifest

WRITERS = 1_000
CLIENTS = 16
LINES = 4_000
FOLDERS = (120, 1_200)
IDENTIFICATIONS_PER_ENROLMENT = 4

Call = tuple[str, bytes]  # the route and the body
Outcome = tuple[str, int, float]  # the route, the status and the seconds
STAND_INS = 200  # the lines that the gallery is made from


def as_the_pad_sends(ink: Ink) -> bytes:
    strokes = [[{"x": x, "y": y} for x, y in stroke.tolist()] for stroke in ink.strokes]
    return json.dumps({"strokes": strokes}).encode()


def load(url: str, clients: int, seconds: float, call: Callable[[int], Call]) -> list[Outcome]:
    """Each client sends its next numbered call as soon as it has an answer."""
    address, numbers, deadline = urlsplit(url), count(), time.perf_counter() + seconds

    def client(_: int) -> list[Outcome]:
        outcomes = []
        with closing(HTTPConnection(address.netloc)) as connection:
            while (started := time.perf_counter()) < deadline:
                route, body = call(next(numbers))
                connection.request(
                    "POST", address.path + route, body, {"Content-Type": "application/json"}
                )
                (response := connection.getresponse()).read()
                outcomes.append((route, response.status, time.perf_counter() - started))
        return outcomes

    with ThreadPoolExecutor(clients) as pool:
        return [outcome for own in pool.map(client, range(clients)) for outcome in own]


def show(title: str, outcomes: Sequence[Outcome], seconds: float, server: int) -> None:
    _, statuses, times = zip(*outcomes, strict=True)
    median, slow = (1000 * statistics.quantiles(times, n=100)[n] for n in (49, 98))
    memory = int(Path(f"/proc/{server}/statm").read_text().split()[1]) / 256
    print(
        f"{title}: {len(times) / seconds:.0f} requests/s, median {median:.1f} ms, "
        f"99% in {slow:.0f} ms, statuses {dict(Counter(statuses))}, server {memory:.0f} MB",
        flush=True,
    )


def time_one_by_one(url: str, lines: Sequence[tuple[str, bytes]]) -> None:
    """The routes that the page waits for. Each line comes with its writer."""
    with httpx.Client(base_url=url, trust_env=False, timeout=None) as client:

        def timed(title: str, route: str, **body: Any) -> None:
            seconds = client.post(route, **body).raise_for_status().elapsed.total_seconds()
            print(f"{title}: {seconds:.2f} s", flush=True)

        for route in ("inspect", "doubts?writer=new", "search", "attribute"):
            timed(f"{route} of a line", route, files={"file": lines[-1][1]})
        for size in FOLDERS:
            form: list[tuple[str, Any]] = []
            for writer, line in lines[:size]:
                form += [("writer", (None, writer)), ("file", line)]
            for route in ("audit?report=true", "group"):
                timed(f"{route} of {size:,} lines", route, files=form)


def main(manifest: Path) -> None:
    rows = read_manifest(manifest)[:LINES]
    inks = [read(row.path)[0] for row in rows]
    bodies, fresh = list(map(as_the_pad_sends, inks)), count(STAND_INS)

    def identify(number: int) -> Call:
        # From the end, since a line that is also enrolled is a replay, and takes far longer.
        return "identify", bodies[-1 - number % (len(bodies) // 4)]

    def either(number: int) -> Call:
        if number % (IDENTIFICATIONS_PER_ENROLMENT + 1):
            return identify(number)
        return f"enroll?writer={(line := next(fresh)) % WRITERS}", bodies[line]

    with tempfile.TemporaryDirectory() as folder:
        gallery = stand_in_gallery(Path(folder, "people.db"), "bundled", inks[:STAND_INS], WRITERS)
        with serving(gallery.path) as (url, server):
            time_one_by_one(
                url, [(row.writer, body) for row, body in zip(rows, bodies, strict=True)]
            )
            for clients in (1, CLIENTS):
                show(f"{clients} identifying", load(url, clients, 10, identify), 10, server)
            acknowledged = 0
            for _ in range(4):
                outcomes = load(url, CLIENTS, 15, either)
                show(f"{CLIENTS} also enrolling", outcomes, 15, server)
                acknowledged += sum("=" in route and status == 200 for route, status, _ in outcomes)
        kept = len(gallery.samples()) - WRITERS
        print(f"{acknowledged} enrolments were acknowledged, and {kept} are in the gallery.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
