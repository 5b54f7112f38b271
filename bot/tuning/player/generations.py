"""One generation after another: play, train, and keep the network if it wins a match.

The work folder holds each generation's examples and the learner's unrounded weights. The output
folder holds the best network and the record, which alone are enough to go on from.
"""

from __future__ import annotations

import io
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from bot.errors import ResourceError
from bot.tools.files import Kind, OutputFile, marked
from bot.tools.jobs import run_jobs
from bot.tuning.player import model
from bot.tuning.player.games import EXAMPLE, Examples, Job, match_points, self_play
from bot.tuning.player.history import Generation, read_history, write_history
from engine_ext.networks import network_path, pack_network, read_network

Output = TypeVar("Output")

_GAMES_A_JOB = 200
_MATCH_SHARE = 10  # games of self-play for each game of a match
_YARDSTICK_GAMES = 200
_MATCH_NODES = 250
_DRAWS_AN_EXAMPLE = 3
_MOST_GENERATIONS_RECALLED = 30


@dataclass(frozen=True)
class Course:
    size: tuple[int, int]
    work: Path
    output: Path
    games: int
    nodes: int
    seed: int = 1
    workers: int = 1
    scheduler: str | None = None

    @property
    def network_file(self) -> Path:
        return Path(network_path(*self.size, str(self.output)))

    @property
    def history_file(self) -> Path:
        return self.network_file.with_suffix(".csv")

    def work_file(self, kind: str, generation: int) -> Path:
        return self.work / f"{self.size[0]}x{self.size[1]}-{kind}-{generation}.npy"


def next_generation(course: Course) -> Generation:
    """Run the generation after the last one on record."""
    history = read_history(course.history_file)
    number = len(history) + 1
    rng = np.random.default_rng([course.seed, number])
    if not history and not course.network_file.exists():
        _keep(course, model.to_bytes(model.random_weights(course.size, rng)))
    best = read_network(*course.size, str(course.network_file))
    job = Job(course.size, best, course.nodes, course.games, f"{course.seed} {number}")

    if not course.work_file("examples", number).exists():
        _save(course.work_file("examples", number), np.concatenate(_run(self_play, job, course)))
    fresh = _load(course.work_file("examples", number))
    learner = course.work_file("learner", number - 1)
    weights = model.train(
        _load(learner) if learner.exists() else model.from_bytes(best),
        course.size,
        _recent_examples(course, number),
        _DRAWS_AN_EXAMPLE * len(fresh),
        rate=_learning_rate(history),
        rng=rng,
    )
    _save(course.work_file("learner", number), weights)

    job = job._replace(weights=model.to_bytes(weights), nodes=_MATCH_NODES)
    games = 2 * max(course.games // (2 * _MATCH_SHARE), 20)
    points = _match(job._replace(games=games, rival=best), course)
    exact = int(fresh["exact"].sum())
    generation = Generation(number, course.games, course.nodes, len(fresh), exact, points)
    if points > 0.5:
        yardstick = job._replace(games=min(games, _YARDSTICK_GAMES), seed="yardstick")
        generation.against_threats = _match(yardstick, course)
        _keep(course, job.weights)
    write_history(course.history_file, [*history, generation])
    learner.unlink(missing_ok=True)
    course.work_file("examples", number - _MOST_GENERATIONS_RECALLED).unlink(missing_ok=True)
    return generation


def _learning_rate(history: list[Generation]) -> float:
    """It falls slowly, and faster after each lost match, since long steps then undo their gains."""
    lost = sum(each.against_best <= 0.5 for each in history)
    return max(0.008 * math.pow(len(history) + 1, -0.35) * 0.6**lost, 0.0004)


def _recent_examples(course: Course, number: int) -> Examples:
    """All but the first third of the generations, which were labelled by a much weaker player."""
    first = max(number // 3, number - _MOST_GENERATIONS_RECALLED) + 1
    files = [course.work_file("examples", each) for each in range(first, number + 1)]
    return np.concatenate([_load(file) for file in files if file.exists()])


def _run(function: Callable[[Job], Output], whole: Job, course: Course) -> list[Output]:
    jobs = [
        whole._replace(games=min(_GAMES_A_JOB, whole.games - start), seed=f"{whole.seed} {start}")
        for start in range(0, whole.games, _GAMES_A_JOB)
    ]
    results = dict(run_jobs(function, jobs, course.workers, course.scheduler))
    return [results[job] for job in jobs]


def _match(job: Job, course: Course) -> float:
    return round(sum(_run(match_points, job, course)) / job.games, 4)


def _keep(course: Course, weights: bytes) -> None:
    kind = Kind("a network", lambda path: bool(read_network(*course.size, str(path))))
    OutputFile(course.network_file, kind).write(pack_network(*course.size, weights))


def _save(path: Path, array: NDArray[Any]) -> None:
    data = io.BytesIO()
    np.save(data, array)
    OutputFile(path, marked("a work file", b"\x93NUMPY")).write(data.getvalue())


def _load(path: Path) -> NDArray[Any]:
    try:
        array: NDArray[Any] = np.load(path)
    except (OSError, ValueError, EOFError) as error:
        raise ResourceError(f"{path}: cannot read it; delete it to go on ({error})") from None
    if array.dtype not in (EXAMPLE, np.float32):
        raise ResourceError(f"{path}: another release made these examples; delete them to go on")
    return array
