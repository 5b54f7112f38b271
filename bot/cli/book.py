"""`fourcast book build|verify|show`."""

from __future__ import annotations

import argparse
from pathlib import Path

import openings
from bot.board import Board
from bot.cli.book_build import add_build_options, add_work_options, build_book, checked_table_mb
from bot.cli.options import board_size, non_negative_int
from bot.errors import BookError, IllegalError
from bot.tools.books.decide import require_kernel
from bot.tools.books.explain import explain_entry, explain_estimate, explain_value, heading
from bot.tools.books.match_verify import verify_match_book
from bot.tools.books.pool import WorkerPool
from bot.tools.books.value_verify import verify_values
from bot.tools.notation import read_moves
from openings import EstimateBook, MatchBook, ValueTable
from openings.container import read_file

DEFAULT_SAMPLES = 200
SHOWN_FAULTS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="{build,verify,show}")

    def add_action(name: str, summary: str) -> argparse.ArgumentParser:
        return actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    build = add_action("build", "generate a match book, a book of estimates or a value table")
    build.set_defaults(action=build_book)
    add_build_options(build)
    add_work_options(build, "with --values")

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
    add_work_options(verify, "for proofs")

    show = add_action("show", "explain the entry for a line")
    show.set_defaults(action=_show)
    show.add_argument("moves", nargs="*", metavar="MOVES", help="columns from 1, such as 4453")
    _add_file_options(show)


def run(args: argparse.Namespace) -> int:
    args.action(args)
    return 0


def _add_file_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--book", metavar="PATH", help="any kind (default: the shipped book)")
    parser.add_argument("--values", action="store_true", help="the value table instead")
    parser.add_argument(
        "--size", type=board_size, metavar="WxH", help="the board that the book must be for"
    )


def _verify(args: argparse.Namespace) -> None:
    book = _load(args)
    pool, table_mb = WorkerPool(args.workers, args.scheduler), checked_table_mb(args)
    if isinstance(book, ValueTable):
        findings, faults = verify_values(book, pool, args.samples, table_mb)
    elif isinstance(book, EstimateBook):
        findings, faults = ["every line is legal; the values are estimates, and not proven"], []
    else:
        require_kernel(book.width, book.height)
        findings, faults = verify_match_book(book, pool, args.samples, table_mb)
    print(heading(book), *findings, *(f"FAULT {text}" for text in faults[:SHOWN_FAULTS]), sep="\n")
    if faults:
        raise BookError(f"{book.name}: not verified; faults: {len(faults):,}")
    print("verified")


def _show(args: argparse.Namespace) -> None:
    book = _load(args)
    moves = read_moves(" ".join(args.moves), (book.width, book.height))
    board = Board(moves, book.width, book.height)
    if board.is_over:
        raise IllegalError("the game is over, so no book holds this position")
    lines = [heading(book), "", str(board), "", f"to move: {('X', 'O')[board.turn - 1]}"]
    if isinstance(book, ValueTable):
        lines += explain_value(book, board)
    elif isinstance(book, EstimateBook):
        lines += explain_estimate(book, board)
    else:
        lines += explain_entry(book, moves)
    print(*lines, sep="\n")


def _load(args: argparse.Namespace) -> MatchBook | ValueTable | EstimateBook:
    path = _shipped_path(args) if args.book is None else args.book
    book = ValueTable(read_file(path), path) if args.values else openings.load_any(path)
    if args.size:
        book.check_size(*args.size)
    return book


def _shipped_path(args: argparse.Namespace) -> str:
    width, height = args.size or (7, 6)
    for kind in (ValueTable,) if args.values else (MatchBook, EstimateBook):
        if Path(path := openings.shipped_path(width, height, kind.SUFFIX)).exists():
            return path
    wanted = "value table" if args.values else "match book"
    raise BookError(f"no {wanted} is shipped for {width}x{height}; build one and give --book")
