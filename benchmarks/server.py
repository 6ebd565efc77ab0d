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
from urllib.parse import urlsplit

from common import serving, stand_in_gallery

from dwid_tf import Ink, read
from dwid_tf.ink.manifest import read_manifest

WRITERS = 1_000
CLIENTS = 16
LINES = 4_000
IDENTIFICATIONS_PER_ENROLMENT = 4

Call = tuple[str, bytes]  # the route and the body
Outcome = tuple[str, int, float]  # the route, the status and the seconds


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


def main(manifest: Path) -> None:
    inks = [read(row.path)[0] for row in read_manifest(manifest)[:LINES]]
    bodies, fresh = list(map(as_the_pad_sends, inks)), count()

    def identify(number: int) -> Call:
        return "identify", bodies[number % len(bodies)]

    def either(number: int) -> Call:
        if number % (IDENTIFICATIONS_PER_ENROLMENT + 1):
            return identify(number)
        return f"enroll?writer={(line := next(fresh)) % WRITERS}", bodies[line]

    with tempfile.TemporaryDirectory() as folder:
        gallery = stand_in_gallery(Path(folder, "people.db"), "bundled", inks[:200], WRITERS)
        with serving(gallery.path) as (url, server):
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
