"""Solvers on the clock. Each starts a position with an empty table, and clearing is not timed."""

from __future__ import annotations

import importlib.util
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from bot.board import Board, move_string
from bot.engine import Engine
from bot.errors import ResourceError


class Run(NamedTuple):
    score: int
    nodes: int
    seconds: float


Solver = Callable[[Sequence[int]], Run]

# BitBully is AGPL, so it runs as a program of its own and is never loaded into ours.
_BITBULLY = """
import sys, time
from bitbully import bitbully_core
solver = bitbully_core.BitBullyCore()
for line in sys.stdin:
    board = bitbully_core.BoardCore()
    for digit in line.strip():
        board.play(int(digit) - 1)
    solver.resetTranspositionTable()
    solver.resetNodeCounter()
    started = time.perf_counter()
    score = solver.mtdf(board, 0)
    seconds = time.perf_counter() - started
    print(score, solver.getNodeCounter(), seconds, flush=True)
"""


def fourcast_solver(table_mb: int, threads: int) -> Solver:
    engine = Engine(table_mb, threads, book=False)
    engine.kernel_name(Board())  # loads the kernel and makes the table

    def solve(moves: Sequence[int]) -> Run:
        board = Board(moves)
        engine.clear()
        started = time.perf_counter()
        result = engine.solve(board)
        return Run(result.score, result.nodes, time.perf_counter() - started)

    return solve


def bitbully_is_installed() -> bool:
    return importlib.util.find_spec("bitbully") is not None


@contextmanager
def bitbully_solver() -> Iterator[Solver]:
    process = subprocess.Popen(
        [sys.executable, "-c", _BITBULLY],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )

    def solve(moves: Sequence[int]) -> Run:
        assert process.stdin and process.stdout
        try:
            print(move_string(moves), file=process.stdin, flush=True)
            score, nodes, seconds = process.stdout.readline().split()
        except (BrokenPipeError, ValueError):
            raise ResourceError("BitBully stopped answering; --alone runs without it") from None
        return Run(int(score), int(nodes), float(seconds))

    with suppress(BrokenPipeError), process:
        try:
            yield solve
        finally:
            process.kill()
