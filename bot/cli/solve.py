"""`fourcast solve`: positions in, scores out."""

from __future__ import annotations

import argparse
import os
import re
import sys
import time
from collections.abc import Iterator

from bot.board import Board, move_string, parse_moves
from bot.cli import solve_output
from bot.cli.options import add_size_option, add_threads_option, positive_int
from bot.cli.solve_output import Analysis
from bot.engine import Engine
from bot.errors import FourcastError, MalformedError
from bot.limits import Limit
from bot.protocols.riddles import read_field
from bot.result import Result, outcome_of
from bot.state import MatchState
from bot.textfile import LINE_TOO_LONG, read_lines

_FIELD_PREFIX = re.compile(r"update\s+game\s+field", re.IGNORECASE)
_SCORED_LINE = re.compile(r"([0-9]{2,})\s+([+-]?[0-9]{1,2})")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Prints `MOVES SCORE` for each position. A score is for the side to move: 0 is a draw, "
        "above 0 a win and below 0 a loss, further from 0 the sooner the game ends. "
        "Move strings count columns from 1; match protocols and the Python API count from 0."
    )
    parser.add_argument(
        "positions",
        nargs="*",
        metavar="POSITION",
        help="moves such as 4453, or a protocol field (default: one a line from stdin)",
    )
    parser.add_argument("--weak", action="store_true", help="only win, draw or loss: 1, 0 or -1")
    parser.add_argument("--all", action="store_true", help="score every column")
    parser.add_argument("--pv", action="store_true", help="add the line of best play")
    parser.add_argument("--no-book", action="store_true", help="do not use the value table")
    add_threads_option(parser)
    parser.add_argument(
        "--table-mb", type=positive_int, default=64, metavar="N", help="table size (default: 64)"
    )
    parser.add_argument("--time", type=positive_int, metavar="MS", help="limit for each position")
    add_size_option(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def run(args: argparse.Namespace) -> int:
    engine = Engine(args.table_mb, args.threads, book=not args.no_book)
    if args.json:
        describe = solve_output.as_json
    elif sys.stdout is not None and sys.stdout.isatty():
        describe = solve_output.as_picture
    else:
        describe = solve_output.as_line

    status = 0
    for place, text in _inputs(args.positions):
        try:
            name, board = read_position(text, *args.size)
        except FourcastError as error:
            print(f"fourcast solve: {place}: {error}", file=sys.stderr)
            status = 1
        else:
            print(describe(_analyse(engine, name, board, args)), flush=True)
    return status


def read_position(text: str | None, width: int, height: int) -> tuple[str, Board]:
    """The position in a line, and a name for it that holds no spaces."""
    if text is None:
        raise MalformedError(LINE_TOO_LONG)
    text = text.replace("\ufeff", "").strip()
    prefix = _FIELD_PREFIX.match(text)
    if prefix or _looks_like_a_field(text, width * height):
        field = text[prefix.end() :] if prefix else text
        return "".join(field.split()), _board_in_field(field, width, height)

    # Test sets put a score after the moves, and "4453 2" must not be solved as 44532.
    scored = _SCORED_LINE.fullmatch(text)
    # Two digits may also be one column of a wide board, or the first of some pairs.
    if scored and len(scored[1]) == 2 and (width > 9 or scored[2].isdigit() and len(scored[2]) > 1):
        scored = None
    if scored and abs(int(scored[2])) <= (width * height + 1) // 2:
        raise MalformedError(
            f"the final {scored[2]} looks like a score: remove it, or join it to the moves"
        )
    try:
        board = Board.from_string(text, width, height)
    except MalformedError:
        if os.path.isfile(text):
            raise MalformedError(f"a file is read from stdin: fourcast solve < {text}") from None
        raise
    if text and not board.discs:
        raise MalformedError("there are separators but no moves")
    return move_string(parse_moves(text, width), width), board


def _looks_like_a_field(text: str, cells: int) -> bool:
    symbols = [symbol.strip() for symbol in text.split(",")]
    # A full riddles.io field has no dot, but no move string has a column 0.
    is_full = len(symbols) == cells and set(symbols) == {"0", "1"}
    return len(symbols) > 1 and (";" in text or "." in symbols or is_full)


def _board_in_field(text: str, width: int, height: int) -> Board:
    state = MatchState((width, height))
    state.apply_field(read_field(text))
    return state.board


def _inputs(arguments: list[str]) -> Iterator[tuple[str, str | None]]:
    """Each position's text, after the words that say where it came from."""
    for number, argument in enumerate(arguments, 1):
        yield f"argument {number}", argument
    if arguments or sys.stdin is None:
        return
    if sys.stdin.isatty():
        print("Type a position a line, such as 4453. Ctrl-D quits.", file=sys.stderr)
    for number, line in read_lines(sys.stdin.buffer):
        if line is None or line.strip():
            yield f"line {number}", line


def _analyse(engine: Engine, name: str, board: Board, args: argparse.Namespace) -> Analysis:
    if board.is_over:
        return Analysis(name, board)
    started = time.monotonic()

    def time_left() -> Limit | None:
        if args.time is None:
            return None
        return Limit(seconds=max(args.time / 1000 - (time.monotonic() - started), 0.0))

    columns = engine.score_columns(board, time_left(), args.weak) if args.all else None
    result = _best_of(columns) if columns else engine.solve(board, time_left(), args.weak)
    line = engine.principal_variation(board, time_left()) if args.pv else None
    return Analysis(name, board, result, columns, line, args.weak)


def _best_of(columns: dict[int, Result]) -> Result:
    """The position's score, from the scores of its moves."""
    results = columns.values()
    lower, upper = max(r.lower for r in results), max(r.upper for r in results)
    nodes, seconds = max(r.nodes for r in results), max(r.seconds for r in results)
    if outcome_of(lower, upper) is None:
        # A proven draw is worth 0 in the estimate's units too.
        value = max(r.score for r in results if r.outcome != -1)
        return Result(None, value, lower, upper, "estimate", "estimate", nodes, seconds)
    kind = "exact" if lower == upper else "bound"
    source = "book" if all(r.source == "book" for r in results) else "proof"
    return Result(None, lower if lower > 0 else upper, lower, upper, kind, source, nodes, seconds)
