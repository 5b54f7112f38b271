"""`fourcast prove`: long proofs of who wins, and their checks."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from bot.cli.options import (
    add_connect_option,
    add_force_option,
    add_size_option,
    add_zero_based_option,
    positive_int,
    rules_from,
)
from bot.cli.solve_output import Analysis, as_line, as_picture
from bot.errors import IllegalError, UnsupportedError, located
from bot.result import Result, result_of
from bot.tools.jobs import available_cores
from bot.tools.notation import read_moves, read_position
from bot.tools.proofs.bounds import write_bounds
from bot.tools.proofs.costs import LEAST_LEAF, default_leaf_nodes
from bot.tools.proofs.facts import name_of
from bot.tools.proofs.file import Proof, Question
from bot.tools.proofs.move_order import moves_to
from bot.tools.proofs.search import Crew, Search
from bot.tools.proofs.session import holds, load, prove
from bot.tools.proofs.status import Watcher, state_of, status_text
from bot.tools.proofs.verify import check_leaves

# Each option that only some tasks take, and those tasks.
_TAKEN_BY = {
    "output": ("position", "bounds"),
    "all": ("position",),
    "leaf_nodes": ("position",),
    "samples": ("verify",),
    "branch": ("verify",),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Prints as `solve --weak` does. Until FILE is finished the work is kept in "
        "FILE.checkpoint, and the same command goes on from there."
    )
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument(
        "position", nargs="?", metavar="POSITION", help='moves, a link or a grid; "" is no moves'
    )
    task.add_argument("--verify", type=Path, metavar="FILE", help="check a proof or a checkpoint")
    task.add_argument("--status", type=Path, metavar="FILE", help="say how far a checkpoint is")
    task.add_argument(
        "--bounds", type=Path, metavar="FILE", help="write what FILE proves for the engine, to -o"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="the proof, gzipped if it is named .gz"
    )
    parser.add_argument("--all", action="store_true", help="decide every column")
    add_size_option(parser)
    add_connect_option(parser)
    add_zero_based_option(parser)
    parser.add_argument(
        "--leaf-nodes", type=positive_int, metavar="N", help="the most that a leaf may take"
    )
    add_force_option(parser)
    checks = parser.add_argument_group("with --verify, which else solves every leaf")
    checks.add_argument("--samples", type=positive_int, metavar="N", help="N leaves at random")
    checks.add_argument("--branch", metavar="MOVES", help="the leaves whose lines start so")
    work = parser.add_argument_group("who does the work")
    work.add_argument("--workers", type=positive_int, metavar="N", help="default: one a core")
    work.add_argument("--scheduler", metavar="ADDRESS", help="run the jobs on a Dask cluster")
    work.add_argument(
        "--table-mb",
        type=positive_int,
        default=1024,
        metavar="MB",
        help="the table of each process (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    tasks = {"position": _prove, "verify": _verify, "status": _status, "bounds": _bounds}
    task = next(name for name in tasks if getattr(args, name) is not None)
    for option, takers in _TAKEN_BY.items():
        if getattr(args, option) not in (None, False) and task not in takers:
            other = "a POSITION" if task == "position" else f"--{task}"
            raise UnsupportedError(f"--{option.replace('_', '-')} does not go with {other}")
    if task in _TAKEN_BY["output"] and args.output is None:
        raise UnsupportedError("name the file to write with -o FILE")
    tasks[task](args)
    return 0


def _crew(args: argparse.Namespace) -> Crew:
    return Crew(args.workers or available_cores(), args.scheduler, args.table_mb)


def _prove(args: argparse.Namespace) -> None:
    position = read_position(args.position, rules_from(args), args.zero_based)
    board = position.board
    if board.is_over:
        raise IllegalError("the game is over, so there is nothing to prove")
    leaf_nodes = args.leaf_nodes or default_leaf_nodes(board.rules)
    if leaf_nodes < LEAST_LEAF:
        raise UnsupportedError(f"--leaf-nodes must be at least {LEAST_LEAF}")
    if position.assumed:
        print(f"fourcast prove: {position.assumed}", file=sys.stderr)
    question = Question(board.rules, position.moves or moves_to(board), args.all)
    if not args.force and holds(args.output, question):
        print(
            f"fourcast prove: {args.output} has the answer; only --verify checks its leaves",
            file=sys.stderr,
        )
    proof = prove(question, args.output, _crew(args), leaf_nodes, Watcher(question), args.force)
    _print_result(proof, position.name)


def _verify(args: argparse.Namespace) -> None:
    proof = load(args.verify)
    question, rules = proof.question, proof.question.rules
    with located("--branch"):
        branch = tuple(read_moves(args.branch or "", rules, args.zero_based))
    with located(str(args.verify)):
        solved = check_leaves(proof, _crew(args), args.samples, branch)
    if proof.undecided():
        print("This proof is unfinished. So far:")
        for moves in question.subjects:
            print(f"  {name_of(moves, rules)} {state_of(question, *proof.bounds(moves))}")
    else:
        _print_result(proof, name_of(question.moves, rules) if question.moves else "")
    claims, leaves = proof.facts.counts()
    print(f"On {rules}, every branch of {claims:,} claims is covered.")
    if solved == leaves:
        print(f"All {leaves:,} leaves were solved again, and hold.")
    else:
        drawn = " at random" if args.samples else ""
        under = f" under {name_of(branch, rules)}" if branch else ""
        print(f"Only {solved:,} of {leaves:,} leaves{drawn}{under} were solved again. They hold.")


def _status(args: argparse.Namespace) -> None:
    proof = load(args.status)
    if not proof.is_checkpoint:  # which alone records the work
        _print_result(proof, name_of(proof.question.moves, proof.question.rules).strip("-"))
        return
    search = Search(proof, default_leaf_nodes(proof.question.rules))
    print(status_text(proof.question, search.standings()))


def _bounds(args: argparse.Namespace) -> None:
    bounds = write_bounds(args.bounds, args.output, args.force)
    print(
        f"{args.output}: {bounds.records:,} positions of up to {bounds.max_discs} discs, "
        f"{len(bounds.data):,} bytes"
    )


def _print_result(proof: Proof, name: str) -> None:
    def result(outcome: int) -> Result:
        return result_of(None, outcome, outcome)

    question, columns = proof.question, None
    if question.every_move:
        columns = {moves[-1]: result(-proof.bounds(moves)[0]) for moves in question.subjects}
    analysis = Analysis(name, question.board, result(proof.outcomes()[0]), columns, weak=True)
    print(as_picture(analysis) if sys.stdout.isatty() else as_line(analysis, chances=False))
