"""`fourcast book build|verify|show`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

import openings
from bot.board import Board, parse_moves
from bot.books.crew import Crew
from bot.books.decide import solver_signature
from bot.books.explain import explain_entry, explain_value
from bot.books.match_build import build_match_book
from bot.books.match_verify import verify_match_book
from bot.books.recipe import (
    ENTRY_BUDGETS,
    NODE_BUDGET,
    VALUE_DISCS,
    MatchRecipe,
    ValueRecipe,
    check_book_size,
)
from bot.books.shared_table import DEFAULT_TABLE_MB
from bot.books.storage import Checkpoint, check_writable, replace_file
from bot.books.value_build import build_values
from bot.books.value_verify import verify_values
from bot.cli.options import add_size_option, board_size, non_negative_int, positive_int
from bot.engine import MAX_TABLE_MB
from bot.errors import BookError, IllegalError, ResourceError, UnsupportedError
from bot.jobs import available_cores
from engine_ext import load_native
from openings import BookFileError, MatchBook, ValueTable
from openings.container import kind_of, read_file

DEFAULT_SAMPLES = 200
SHOWN_FAULTS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="{build,verify,show}")

    def add_action(name: str, summary: str) -> argparse.ArgumentParser:
        return actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    build = add_action("build", "generate the match book or the value table")
    build.set_defaults(action=_build)
    _add_build_options(build)
    _add_work_options(build, "with --values")

    verify = add_action("verify", "prove every line of a book")
    verify.set_defaults(action=_verify)
    _add_file_options(verify)
    verify.add_argument(
        "--samples",
        type=non_negative_int,
        default=DEFAULT_SAMPLES,
        metavar="N",
        help="games played on from exits, or a value table's positions searched again "
        f"(default: {DEFAULT_SAMPLES})",
    )
    _add_work_options(verify, "for proofs")

    show = add_action("show", "explain the entry for a line")
    show.set_defaults(action=_show)
    show.add_argument("moves", nargs="*", metavar="MOVES", help="columns from 1, such as 4453")
    _add_file_options(show)


def run(args: argparse.Namespace) -> int:
    try:
        args.action(args)
    except BookFileError as error:
        raise BookError(str(error)) from None
    return 0


def _add_build_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--values", action="store_true", help="build the value table")
    add_size_option(parser)
    parser.add_argument(
        "--max-plies",
        type=non_negative_int,
        metavar="N",
        help=f"the most discs in a position (default: no limit, or {VALUE_DISCS} with --values)",
    )
    parser.add_argument(
        "--node-budget",
        type=positive_int,
        metavar="N",
        help=f"a line leaves the book where this proves a move (default: {NODE_BUDGET})",
    )
    parser.add_argument(
        "--traps", choices=("on", "off"), help="set traps when lost or drawn (default: on)"
    )
    parser.add_argument(
        "--output",
        type=Path,
        metavar="PATH",
        help="default: the shipped file if the options are its own, else WxH.book or WxH.values",
    )
    parser.add_argument(
        "--checkpoint",
        type=Path,
        metavar="PATH",
        help="where progress is kept (default: the output plus .checkpoint, removed at the end)",
    )


def _add_work_options(parser: argparse.ArgumentParser, table_use: str) -> None:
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


def _add_file_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--book", metavar="PATH", help="either kind (default: the shipped book)")
    parser.add_argument("--values", action="store_true", help="the value table instead")
    parser.add_argument(
        "--size", type=board_size, metavar="WxH", help="the board that the book must be for"
    )


def _build(args: argparse.Namespace) -> None:
    recipe = _recipe(args)
    output = args.output or _default_output(recipe)
    check_writable(output)
    checkpoint_path = args.checkpoint or Path(f"{output}.checkpoint")
    if checkpoint_path.resolve() == output.resolve():
        raise UnsupportedError("--checkpoint and --output must be different files")
    crew, table_mb = Crew(args.workers, args.scheduler), _table_mb(args)
    try:
        book: MatchBook | ValueTable
        if isinstance(recipe, ValueRecipe):
            checkpoint = _open_checkpoint(checkpoint_path, command=recipe.command)
            data = build_values(recipe, crew, table_mb, checkpoint)
            book = ValueTable(data, str(output))
        else:
            _require_kernel(*args.size)
            if args.size == (7, 6) and openings.default_values(7, 6) is None:
                _note("there is no value table, so this will be slow: build it first with --values")
            solver = f"{solver_signature(*args.size)}, {ENTRY_BUDGETS}"
            checkpoint = _open_checkpoint(checkpoint_path, command=recipe.command, solver=solver)
            data = build_match_book(recipe, crew, checkpoint)
            book = MatchBook(data, str(output))
    except KeyboardInterrupt:
        _note(f"interrupted; the same command resumes from {checkpoint_path}")
        raise
    replace_file(output, data)
    if args.checkpoint is None:
        checkpoint_path.unlink(missing_ok=True)
    print(f"{_heading(book)}\n{len(data):,} bytes")


def _recipe(args: argparse.Namespace) -> MatchRecipe | ValueRecipe:
    width, height = args.size
    check_book_size(width, height)
    if args.values:
        if args.node_budget or args.traps:
            raise UnsupportedError("--node-budget and --traps are for the match book, not --values")
        return ValueRecipe(width, height, VALUE_DISCS if args.max_plies is None else args.max_plies)
    if args.table_mb:
        raise UnsupportedError("--table-mb needs --values: the match book's table has a fixed size")
    budget = args.node_budget or NODE_BUDGET
    return MatchRecipe(width, height, args.max_plies, budget, args.traps != "off")


def _default_output(recipe: MatchRecipe | ValueRecipe) -> Path:
    """Only the standard options replace a shipped file."""
    suffix = "values" if isinstance(recipe, ValueRecipe) else "book"
    shipped = Path(openings.shipped_path(recipe.width, recipe.height, suffix))
    return shipped if recipe == type(recipe)() else Path(shipped.name)


def _table_mb(args: argparse.Namespace) -> int:
    table_mb: int = args.table_mb or DEFAULT_TABLE_MB
    if table_mb > MAX_TABLE_MB:
        raise UnsupportedError(f"--table-mb is at most {MAX_TABLE_MB}")
    return table_mb


def _require_kernel(width: int, height: int) -> None:
    """The fallback would make another book under the same command, and misjudge a true one."""
    if load_native("kernel", width, height) is None:
        raise ResourceError(
            "a match book's budget is in the native kernel's nodes, and that kernel is not in use; "
            "reinstall with a C compiler, or unset FOURCAST_KERNEL"
        )


def _open_checkpoint(path: Path, **build: str) -> Checkpoint:
    checkpoint = Checkpoint(path, build)
    if checkpoint.results:
        _note(f"resuming from {path}: {len(checkpoint.results):,} jobs are done")
    if checkpoint.damaged_lines:
        _note(f"{path}: dropped {checkpoint.damaged_lines:,} damaged lines, to be done again")
    return checkpoint


def _verify(args: argparse.Namespace) -> None:
    book = _load(args)
    crew, table_mb = Crew(args.workers, args.scheduler), _table_mb(args)
    if isinstance(book, ValueTable):
        findings, faults = verify_values(book, crew, args.samples, table_mb)
    else:
        _require_kernel(book.width, book.height)
        findings, faults = verify_match_book(book, crew, args.samples, table_mb)
    print(_heading(book), *findings, *(f"FAULT {text}" for text in faults[:SHOWN_FAULTS]), sep="\n")
    if faults:
        raise BookError(f"{book.name}: not verified; faults: {len(faults):,}")
    print("verified")


def _show(args: argparse.Namespace) -> None:
    book = _load(args)
    moves = " ".join(args.moves)
    board = Board.from_string(moves, book.width, book.height)
    if board.is_over:
        raise IllegalError("the game is over, so no book holds this position")
    lines = [_heading(book), "", str(board), "", f"to move: {('X', 'O')[board.turn - 1]}"]
    if isinstance(book, ValueTable):
        lines += explain_value(book, board)
    else:
        lines += explain_entry(book, parse_moves(moves, book.width))
    print(*lines, sep="\n")


def _load(args: argparse.Namespace) -> MatchBook | ValueTable:
    path = args.book
    if path is None:
        width, height = args.size or (7, 6)
        path = openings.shipped_path(width, height, "values" if args.values else "book")
        if not Path(path).exists():
            kind = "value table" if args.values else "match book"
            raise BookError(f"no {kind} is shipped for {width}x{height}; build one and give --book")
    data = read_file(path)
    is_values = args.values or kind_of(data) == ValueTable.KIND
    book = ValueTable(data, path) if is_values else MatchBook(data, path)
    if args.size:
        book.check_size(*args.size)
    return book


def _heading(book: MatchBook | ValueTable) -> str:
    kind = "value table" if isinstance(book, ValueTable) else "match book"
    return (
        f"{book.name}: {book.width}x{book.height} {kind}, {book.records:,} entries of up to "
        f"{book.max_discs} discs, checksum {book.checksum:08x}\nmade by: {book.command}"
    )


def _note(text: str) -> None:
    print(f"fourcast book: {text}", file=sys.stderr)
