"""A clock and tables for the benchmarks. They need only the standard library."""

import statistics
import time
from collections.abc import Callable


def median_seconds(job: Callable[[], object], budget: float = 1.0) -> float:
    """Over as many calls as fit the budget, and one at least."""
    seconds: list[float] = []
    while sum(seconds) < budget:
        started = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)


def print_row(*cells: object) -> None:
    """One row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*names: object) -> None:
    """The start of a Markdown table."""
    print()
    print_row(*names)
    print_row(*["---"] * len(names))
