"""Solve each line of columns, counted from 0, and print the score, the seconds and the nodes.

    python timed_solver.py WIDTH HEIGHT THREADS SECONDS

It uses only the public API, so any release can run it. A score of "-" means out of time.
"""

import sys
import time

from bot import Board, Engine, Limit


def main():
    width, height, threads, seconds = map(int, sys.argv[1:])
    engine = Engine(table_mb=64, threads=threads, book=False)
    engine.solve(Board((), width, height), Limit(nodes=100_000))
    for line in sys.stdin:
        board = Board(list(map(int, line.split())), width, height)
        engine.clear()
        started = time.perf_counter()
        result = engine.solve(board, Limit(seconds))
        spent = time.perf_counter() - started
        print(result.score if result.kind == "exact" else "-", spent, result.nodes, flush=True)


if __name__ == "__main__":
    main()
