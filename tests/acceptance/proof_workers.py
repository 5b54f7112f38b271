"""Prove the same 9x7 positions with one worker and with two, on an idle machine.

    python -m tests.acceptance.proof_workers

It takes about a minute, and prints the speed-up and how much of one core the search itself,
which hands out the jobs, would need.
"""

import sys
import tempfile
import time
from pathlib import Path

from bot.rules import Rules
from bot.tools.notation import read_moves
from bot.tools.proofs.costs import default_leaf_nodes
from bot.tools.proofs.file import Question
from bot.tools.proofs.search import Crew
from bot.tools.proofs.session import prove

RULES = Rules(9, 7)
# From the top of the proofs of first moves.
POSITIONS = ["5444455578", "4444655656", "5543474455", "3345213341"]


def measure(position, workers):
    """The outcome, and the seconds, nodes, jobs and processor seconds of the main thread."""
    question, jobs = Question(RULES, tuple(read_moves(position, RULES)), False), []
    crew, leaf_nodes = Crew(workers, None, 1024), default_leaf_nodes(RULES)

    def watch(_):
        jobs.append(time.thread_time())

    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        proof = prove(question, Path(folder, "proof"), crew, leaf_nodes, watch)
        seconds = time.perf_counter() - started
    nodes = sum(work.nodes for work in proof.work.values())
    return proof.outcomes(), (seconds, nodes, len(jobs) - 1, jobs[-1] - jobs[0])


def main():
    figures, agree = {1: [], 2: []}, True
    for position in POSITIONS:
        outcomes = set()
        for workers, rows in figures.items():
            outcome, row = measure(position, workers)
            outcomes.add(outcome)
            rows.append(row)
            print(f"{position} on {workers}: {row[0]:.1f} s, {row[1]:,} nodes", flush=True)
        agree &= len(outcomes) == 1
    one, two = ([sum(column) for column in zip(*rows, strict=True)] for rows in figures.values())
    print(f"Two workers are {one[0] / two[0]:.2f} times as fast as one,", end=" ")
    print(f"on {two[1] / one[1]:.2f} times the nodes.")
    print(f"A job takes {1000 * one[0] / one[2]:.0f} ms,", end=" ")
    print(f"and {1000 * one[3] / one[2]:.2f} ms to hand out and save.")
    return int(not agree)


if __name__ == "__main__":
    sys.exit(main())
