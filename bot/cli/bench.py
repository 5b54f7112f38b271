"""`fourcast bench`: the node-count signature, or a race on a set of positions."""

from __future__ import annotations

import argparse
import sys
from contextlib import ExitStack

from tqdm import tqdm

from bot.bench.positions import Problem, generate, read_problems
from bot.bench.solvers import Run, Solver, bitbully_is_installed, bitbully_solver, fourcast_solver
from bot.board import Board, move_string
from bot.cli.options import add_threads_option, non_negative_int, positive_int
from bot.engine import Engine
from bot.errors import UnsupportedError

SIGNATURE_POSITIONS = 40
MAX_GENERATED = 100_000
MAX_WRONG_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("file", nargs="?", metavar="FILE", help="lines of MOVES SCORE, on 7x6")
    source.add_argument(
        "--generate", type=positive_int, metavar="N", help="N random positions of 9 to 15 discs"
    )
    parser.add_argument("--seed", type=non_negative_int, default=0, help="for --generate")
    parser.add_argument("--first", type=positive_int, metavar="N", help="only the first N")
    add_threads_option(parser)
    parser.add_argument("--table-mb", type=positive_int, default=64, metavar="N")
    parser.add_argument("--alone", action="store_true", help="leave BitBully out")


def run(args: argparse.Namespace) -> int:
    if args.generate and args.generate > MAX_GENERATED:
        raise UnsupportedError(f"--generate makes at most {MAX_GENERATED} positions")
    if not (args.file or args.generate):
        if (args.seed, args.first, args.threads, args.table_mb) != (0, None, 1, 64):
            raise UnsupportedError("the signature takes no options; give a FILE or --generate N")
        return _print_signature()
    problems = read_problems(args.file) if args.file else generate(args.generate, args.seed)
    problems = problems[: args.first]
    with ExitStack() as stack:
        solvers = {"fourcast": fourcast_solver(args.table_mb, args.threads)}
        if args.threads > 1:
            solvers["one thread"] = fourcast_solver(args.table_mb, 1)
        if not args.alone and bitbully_is_installed():
            solvers["BitBully"] = stack.enter_context(bitbully_solver())
        runs = _race(solvers, problems)
    print(f"{len(problems)} positions, kernel {_kernel_name()}, {args.table_mb} MB, no book")
    return _report(runs, problems)


def _kernel_name() -> str:
    return Engine(1).kernel_name(Board())


def _print_signature() -> int:
    problems = generate(SIGNATURE_POSITIONS, seed=0)
    runs = _race({"fourcast": fourcast_solver(64, 1)}, problems)["fourcast"]
    nodes, seconds = sum(run.nodes for run in runs), sum(run.seconds for run in runs)
    print(f"signature {nodes}")
    print(f"kernel {_kernel_name()}, {seconds:.2f} s, {nodes / seconds / 1e6:.2f} million nodes/s")
    return 0


def _race(solvers: dict[str, Solver], problems: list[Problem]) -> dict[str, list[Run]]:
    """Take turns at each position, so that a slow spell of the machine falls on all alike."""
    runs: dict[str, list[Run]] = {name: [] for name in solvers}
    for problem in tqdm(problems, disable=None, leave=False, unit="position"):
        for name, solve in solvers.items():
            runs[name].append(solve(problem.moves))
    return runs


def _report(runs: dict[str, list[Run]], problems: list[Problem]) -> int:
    """Print a row for each solver, and return 1 if any score is wrong or in dispute."""
    ours = runs["fourcast"]
    scored = problems[0].score is not None
    expected = [problem.score for problem in problems] if scored else [run.score for run in ours]
    our_seconds = sum(run.seconds for run in ours)
    print(f"{'':10} {'mean ms':>10} {'mean nodes':>12} {'wrong' if scored else 'differ':>6} ratio")
    status = 0
    for name, results in runs.items():
        seconds = sum(run.seconds for run in results)
        nodes = sum(run.nodes for run in results)
        wrong = [
            f"{name} scores {move_string(problem.moves)} as {run.score}, not {score}"
            for problem, run, score in zip(problems, results, expected, strict=True)
            if run.score != score
        ]
        status |= bool(wrong)
        print(
            f"{name:10} {1000 * seconds / len(results):10.2f} {nodes // len(results):12,}"
            f" {len(wrong):6} {seconds / our_seconds:5.2f}"
        )
        for line in wrong[:MAX_WRONG_SHOWN]:
            print(line, file=sys.stderr)
    return status
