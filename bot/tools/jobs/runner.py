"""Feed jobs to a pool a few at a time and hand back results as they finish."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import TypeVar

from bot.errors import UnsupportedError
from bot.tools.jobs.cluster import cluster_pool
from bot.tools.jobs.local import process_pool, thread_pool

Item = TypeVar("Item")
Output = TypeVar("Output")

MAX_WORKERS = 256


def available_cores() -> int:
    """Return the number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return min(len(os.sched_getaffinity(0)), MAX_WORKERS)
    return min(os.cpu_count() or 1, MAX_WORKERS)


def run_jobs(
    function: Callable[[Item], Output],
    items: Iterable[Item],
    workers: int,
    scheduler: str | None = None,
    *,
    threads: bool = False,
) -> Generator[tuple[Item, Output], None, None]:
    """Yield `(item, function(item))` for every item, in the order in which they finish.

    Jobs run on the Dask cluster at `scheduler`, else on `workers` threads if `threads` is set,
    else in `workers` processes; a single such worker is this process. Function, items and results
    must pickle. `items` is read as workers come free. A job's exception is raised here.

    Closing the generator ends worker processes, after their `finally` blocks have run. Threads
    cannot be ended: the caller must make their jobs return.
    """
    if not 1 <= workers <= MAX_WORKERS:
        raise UnsupportedError(f"workers must be from 1 to {MAX_WORKERS}, not {workers}")
    if scheduler is not None:
        pool = cluster_pool(scheduler)
    elif threads:
        pool = thread_pool(workers)
    elif workers > 1:
        pool = process_pool(workers)
    else:
        yield from ((item, function(item)) for item in items)
        return
    waiting = iter(items)
    running: dict[Future[Output], Item] = {}
    with pool as (submit, capacity):
        while True:
            # Twice the capacity, so that no worker idles while a result is being saved.
            for item in islice(waiting, max(0, 2 * capacity() - len(running))):
                running[submit(function, item)] = item
            if not running:
                return
            finished, _ = wait(running, return_when=FIRST_COMPLETED)
            for future in [future for future in running if future in finished]:
                yield running.pop(future), future.result()
