"""Progress bars on stderr, and work spread over all cores."""

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from tqdm import tqdm

Job = TypeVar("Job")
Result = TypeVar("Result")

# Below this, starting the workers takes longer than the work.
_MIN_PARALLEL_JOBS = 200


def progress_bar(description: str, total: int, unit: str, done: int = 0) -> tqdm:
    """A bar with the time left. It stays hidden during short work, and is sparing in a log."""
    interval = 0.2 if sys.stderr.isatty() else 10
    return tqdm(
        desc=description, total=total, initial=done, unit=unit, delay=1, mininterval=interval
    )


def map_files(
    function: Callable[[Job], Result], jobs: Sequence[Job], description: str
) -> Iterator[Result]:
    """Each job's result, in order, with only a few of them in memory at once."""
    results: Iterator[Result] = map(function, jobs)
    if len(jobs) >= _MIN_PARALLEL_JOBS:
        results = _in_parallel(function, jobs)
    with progress_bar(description, len(jobs), "file") as bar:
        for result in results:
            yield result
            bar.update()


def _in_parallel(function: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    import joblib

    # Joblib would run ahead of a slow consumer without limit, so it gets one share at a time.
    share = 128 * joblib.cpu_count()
    with joblib.Parallel(n_jobs=-1, batch_size=16) as parallel:
        for start in range(0, len(jobs), share):
            yield from parallel(map(joblib.delayed(function), jobs[start : start + share]))
