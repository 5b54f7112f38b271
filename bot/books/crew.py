"""Spread a list of searches over workers, in batches, with a progress bar and a checkpoint."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any, NamedTuple, TypeVar

from bot.books.storage import Checkpoint
from bot.jobs import progress, run_jobs

Item = TypeVar("Item")
Output = TypeVar("Output")

# Large enough to hide the cost of sending a job; small enough to lose little to a crash.
MAX_BATCH = 64
_MIN_BATCHES = 64


class Crew(NamedTuple):
    """Who does the searching. It never changes the result."""

    workers: int = 1
    scheduler: str | None = None

    def map(
        self,
        function: Callable[[tuple[Item, ...]], list[Output]],
        items: Sequence[Item],
        description: str,
        *,
        checkpoint: Checkpoint | None = None,
        threads: bool = False,
        unit: str = "positions",
    ) -> list[Output]:
        """Return a result for each item, in order. `function` takes a batch of neighbours.

        Results read from a checkpoint have been through JSON, so tuples come back as lists.
        """
        if not items:
            return []
        size = max(1, min(MAX_BATCH, len(items) // _MIN_BATCHES))
        batches = [tuple(items[start : start + size]) for start in range(0, len(items), size)]
        names = {batch: _name(batch) for batch in batches}
        results: dict[str, Any] = dict(checkpoint.results) if checkpoint else {}
        missing = [batch for batch in batches if names[batch] not in results]
        done = len(items) - sum(map(len, missing))
        jobs = run_jobs(function, missing, self.workers, self.scheduler, threads=threads)
        with progress(len(items), description, unit, done) as bar, closing(jobs):
            for batch, outputs in jobs:
                results[names[batch]] = outputs
                if checkpoint:
                    checkpoint.add(names[batch], outputs)
                bar.update(len(batch))
        return [output for batch in batches for output in results[names[batch]]]


def _name(batch: tuple[object, ...]) -> str:
    """Name a job by its content, so that a saved result cannot land on other positions."""
    return hashlib.blake2b(repr(batch).encode(), digest_size=8).hexdigest()
