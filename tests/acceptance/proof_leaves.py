"""Have another solver confirm a sample of a proof's leaves.

    python -m tests.acceptance.proof_leaves FILE COMMAND --samples 100

For each leaf COMMAND reads a line with a target and then the columns, counted from 0. It answers
1 if the side to move scores at least the target, and else 0. Exits with 1 if it disagrees.
For a far slower solver, --most-nodes keeps to the leaves that ours decides quickly.
"""

import argparse
import random
import shlex
import subprocess
import sys
from itertools import islice
from pathlib import Path

from bot.cli.options import positive_int
from bot.tools.proofs.facts import name_of
from bot.tools.proofs.session import load
from engine_ext import new_kernel


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("command", type=shlex.split)
    parser.add_argument("--samples", type=positive_int, default=100)
    parser.add_argument("--most-nodes", type=positive_int)
    parser.add_argument("--column", type=positive_int, help="only below this first move")
    args = parser.parse_args()
    facts, agreed = load(args.file).facts, []
    kernel = new_kernel(facts.rules, 16)

    def is_quick(leaf):
        board = facts.board_of(leaf.moves)
        kernel.clear()
        kernel.set_limits(None, args.most_nodes)
        return kernel.prove(board.mover, board.occupied, leaf.target) is not None

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(args.command, text=True, **pipes) as peer:
        drawn = list(facts.leaves((args.column - 1,) if args.column else ()))
        random.shuffle(drawn)
        for leaf in islice(filter(is_quick if args.most_nodes else None, drawn), args.samples):
            print(leaf.target, *leaf.moves, file=peer.stdin, flush=True)
            agreed.append(int(peer.stdout.readline()) == leaf.reached)
            verdict = "confirmed" if agreed[-1] else "DENIED"
            print(name_of(leaf.moves, facts.rules), leaf.claim, verdict, flush=True)
    print(f"{sum(agreed)} of {len(agreed)} confirmed, from {facts.counts()[1]} leaves")
    return int(not all(agreed))


if __name__ == "__main__":
    sys.exit(main())
