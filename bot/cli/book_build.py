"""`fourcast book build`: which kind of book the options ask for, and building it."""

from __future__ import annotations

import argparse
import shlex
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import openings
from bot.cli.options import add_size_option, non_negative_int, positive_int
from bot.engine import MAX_TABLE_MB
from bot.errors import UnsupportedError
from bot.tools.books.checkpoint import MIXED_SOLVERS, Checkpoint
from bot.tools.books.decide import require_kernel, solver_signature
from bot.tools.books.estimate_build import (
    NODES,
    POSITIONS,
    EstimateRecipe,
    build_estimates,
    network_signature,
)
from bot.tools.books.explain import heading
from bot.tools.books.match_build import build_match_book
from bot.tools.books.pool import WorkerPool
from bot.tools.books.recipe import (
    NODE_BUDGET,
    OTHER_VALUE_DISCS,
    PROVABLE_CELLS,
    QUICK_CELLS,
    VALUE_DISCS,
    MatchRecipe,
    ValueRecipe,
    check_provable,
)
from bot.tools.books.shared_table import DEFAULT_TABLE_MB
from bot.tools.books.value_build import build_values
from bot.tools.files import check_writable, replace_file
from bot.tools.jobs import available_cores
from openings import EstimateBook, MatchBook, ValueTable
from openings.container import BookFile

Recipe = MatchRecipe | ValueRecipe | EstimateRecipe

_FILES: dict[type[Recipe], type[BookFile]] = {
    MatchRecipe: MatchBook,
    ValueRecipe: ValueTable,
    EstimateRecipe: EstimateBook,
}


def add_build_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--values", action="store_true", help="build the value table")
    add_size_option(parser)
    parser.add_argument(
        "--max-plies",
        type=non_negative_int,
        metavar="N",
        help="the most discs in a position (default: no limit; with --values, "
        f"{VALUE_DISCS} on 7x6 and {OTHER_VALUE_DISCS} on other boards)",
    )
    parser.add_argument(
        "--node-budget",
        type=positive_int,
        metavar="N",
        help=f"a line leaves the book where this proves a move (default: {NODE_BUDGET}); "
        f"in a book of estimates, a position's search (default: {NODES})",
    )
    parser.add_argument(
        "--positions",
        type=positive_int,
        metavar="N",
        help=f"how many to search for a book of estimates (default: {POSITIONS})",
    )
    parser.add_argument(
        "--traps", choices=("on", "off"), help="set traps when lost or drawn (default: on)"
    )
    parser.add_argument(
        "--output",
        type=Path,
        metavar="PATH",
        help="default: the shipped file if the options are its own, else that name in this folder",
    )
    parser.add_argument(
        "--checkpoint",
        type=Path,
        metavar="PATH",
        help="where progress is kept (default: the output plus .checkpoint, removed at the end)",
    )


def add_work_options(parser: argparse.ArgumentParser, table_use: str) -> None:
    parser.add_argument(
        "--workers",
        type=positive_int,
        default=available_cores(),
        metavar="N",
        help="default: all cores",
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run the jobs on a Dask cluster")
    parser.add_argument(
        "--table-mb",
        type=positive_int,
        metavar="MB",
        help=f"the shared transposition table {table_use} (default: {DEFAULT_TABLE_MB})",
    )


def build_book(args: argparse.Namespace) -> None:
    recipe = _recipe(args)
    build, depends_on = _builder(recipe, args)
    output = args.output or _default_output(recipe)
    check_writable(output)
    checkpoint_path = args.checkpoint or Path(f"{output}.checkpoint")
    if checkpoint_path.resolve() == output.resolve():
        raise UnsupportedError("--checkpoint and --output must be different files")
    try:
        data = build(_noted(Checkpoint(checkpoint_path, depends_on, args.output)))
    except KeyboardInterrupt:
        _note(f"interrupted; the same command resumes from {checkpoint_path}")
        raise
    book = _FILES[type(recipe)](data, str(output))
    replace_file(output, data)
    if args.checkpoint is None:
        checkpoint_path.unlink(missing_ok=True)
    print(f"{heading(book)}\n{len(data):,} bytes\nto upload it: {_bundle_command(book)}")


def _recipe(args: argparse.Namespace) -> Recipe:
    width, height = args.size
    by_estimate = width * height > PROVABLE_CELLS and not args.values
    if args.positions and not by_estimate:
        raise UnsupportedError(
            f"--positions is for a book of estimates, on a board of over {PROVABLE_CELLS} cells"
        )
    if args.values:
        if args.node_budget or args.traps:
            raise UnsupportedError("--node-budget and --traps are for the match book, not --values")
        usual = VALUE_DISCS if args.size == (7, 6) else OTHER_VALUE_DISCS
        return ValueRecipe(width, height, usual if args.max_plies is None else args.max_plies)
    if args.table_mb:
        raise UnsupportedError("--table-mb needs --values: the match book's table has a fixed size")
    if by_estimate:
        if args.traps:
            raise UnsupportedError(f"--traps needs proofs, and {width}x{height} is too large")
        budgets = args.node_budget or NODES, args.positions or POSITIONS
        return EstimateRecipe(width, height, args.max_plies, *budgets)
    budget = args.node_budget or NODE_BUDGET
    return MatchRecipe(width, height, args.max_plies, budget, args.traps != "off")


def _builder(
    recipe: Recipe, args: argparse.Namespace
) -> tuple[Callable[[Checkpoint], bytes], dict[str, str]]:
    """Return the build and what its saved jobs depend on, or refuse one that cannot be done."""
    pool = WorkerPool(args.workers, args.scheduler)
    if isinstance(recipe, EstimateRecipe):
        # Not the whole command, so that a larger build can go on from a smaller one.
        return partial(build_estimates, recipe, pool), {
            "size": f"{recipe.width}x{recipe.height}",
            "node_budget": str(recipe.node_budget),
            "network": network_signature(*args.size),
        }
    check_provable(recipe)
    if recipe.width * recipe.height > QUICK_CELLS:
        _note("on a board this large one proof can take hours, and the bar moves when one ends")
    depends_on = {"command": recipe.command}
    if isinstance(recipe, ValueRecipe):
        return partial(build_values, recipe, pool, checked_table_mb(args)), depends_on
    require_kernel(*args.size)
    if args.size == (7, 6) and openings.default_values(7, 6) is None:
        _note("there is no value table, so this will be slow: build it first with --values")
    depends_on["solver"] = solver_signature(*args.size)
    return partial(build_match_book, recipe, pool), depends_on


def _default_output(recipe: Recipe) -> Path:
    """Only the standard options replace a shipped file."""
    shipped = Path(openings.shipped_path(recipe.width, recipe.height, _FILES[type(recipe)].SUFFIX))
    return shipped if recipe == type(recipe)() else Path(shipped.name)


def checked_table_mb(args: argparse.Namespace) -> int:
    table_mb: int = args.table_mb or DEFAULT_TABLE_MB
    if table_mb > MAX_TABLE_MB:
        raise UnsupportedError(f"--table-mb is at most {MAX_TABLE_MB}")
    return table_mb


def _noted(checkpoint: Checkpoint) -> Checkpoint:
    path = checkpoint.path
    if checkpoint.results:
        _note(f"resuming from {path}: {len(checkpoint.results):,} jobs are done")
    if checkpoint.build.get("solver") == MIXED_SOLVERS:
        _note("another solver began it: its proofs hold, but its exits may be over today's budget")
    if checkpoint.damaged_lines:
        _note(f"{path}: dropped {checkpoint.damaged_lines:,} damaged lines, to be done again")
    return checkpoint


def _bundle_command(book: BookFile) -> str:
    target = "codingame -o bot.c" if (book.width, book.height) == (9, 7) else "riddles"
    if isinstance(book, ValueTable):
        target = "kaggle"  # A deep one is over riddles.io's limit.
    return f"fourcast bundle --target {target} --book {shlex.quote(book.name)}"


def _note(text: str) -> None:
    print(f"fourcast book: {text}", file=sys.stderr)
