"""A race for exact scores with no book. Each position starts on a table emptied off the clock."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

from tqdm import tqdm

from bot.board import Board, move_string
from bot.engine import Engine
from bot.tools.bench.bitbully import SOLVE_COLD, bitbully
from bot.tools.notation import Problem
from bot.tools.text import table


class Run(NamedTuple):
    score: int
    nodes: int
    seconds: float


def race_cold(
    problems: list[Problem], table_mb: int, threads: int, with_peer: bool
) -> dict[str, list[Run]]:
    """Take turns at each position, so that a slow spell of the machine falls on all alike."""
    solvers = {"fourcast": _solver(problems[0].board, table_mb, threads)}
    if threads > 1:
        solvers["one thread"] = _solver(problems[0].board, table_mb, 1)
    with ExitStack() as stack:
        if with_peer:
            ask = stack.enter_context(bitbully(SOLVE_COLD))
            solvers["BitBully"] = lambda problem: Run(*ask(problem.moves))
        runs: dict[str, list[Run]] = {name: [] for name in solvers}
        for problem in tqdm(problems, disable=None, leave=False, unit="position"):
            for name, solve in solvers.items():
                runs[name].append(solve(problem))
    return runs


def report_cold(runs: dict[str, list[Run]], problems: list[Problem]) -> tuple[str, list[str]]:
    """Return a table with a row for each solver, and the scores that are wrong or in dispute."""
    ours = runs["fourcast"]
    scored = problems[0].score is not None
    expected = [problem.score for problem in problems] if scored else [run.score for run in ours]
    our_seconds = sum(run.seconds for run in ours)
    rows = [["", "mean ms", "mean nodes", "wrong" if scored else "differ", "ratio"]]
    disputes = []
    for name, results in runs.items():
        seconds = sum(run.seconds for run in results)
        nodes = sum(run.nodes for run in results)
        wrong = [
            f"{name} scores {move_string(moves, board.width)} as {run.score}, not {score}"
            for (board, moves, _), run, score in zip(problems, results, expected, strict=True)
            if run.score != score
        ]
        means = f"{1000 * seconds / len(results):.2f}", f"{nodes // len(results):,}"
        rows.append([name, *means, str(len(wrong)), f"{seconds / our_seconds:.2f}"])
        disputes += wrong
    return table(rows, "<>>>>"), disputes


def _solver(example: Board, table_mb: int, threads: int) -> Callable[[Problem], Run]:
    engine = Engine(table_mb, threads, book=False)
    engine.kernel_name(example)  # loads the kernel and makes the table

    def solve(problem: Problem) -> Run:
        engine.clear()
        started = time.perf_counter()
        result = engine.solve(problem.board)
        return Run(result.score, result.nodes, time.perf_counter() - started)

    return solve
