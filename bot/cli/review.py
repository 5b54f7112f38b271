"""`fourcast review`: a record in, a graded game out."""

from __future__ import annotations

import argparse
import io
import json
import os
import re
import sys
from pathlib import Path

from bot.cli.options import add_threads_option, board_size, positive_int
from bot.engine import Engine
from bot.errors import UnsupportedError
from bot.records import MAX_BYTES, decode_record, read_record
from bot.review import page, terminal
from bot.review.analysis import DEFAULT_SECONDS, review_game
from bot.review.drawing import wants_colour
from bot.review.report import review_data
from bot.textfile import read_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "record",
        metavar="FILE|MOVES",
        help="moves such as 4453, a dump, a riddles.io result or viewer file, a Kaggle replay "
        "or an arena file; - reads stdin",
    )
    parser.add_argument(
        "--game", type=positive_int, default=1, metavar="N", help="which game of the file"
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of text")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a page to FILE")
    parser.add_argument(
        "--time",
        type=positive_int,
        default=round(DEFAULT_SECONDS * 1000),
        metavar="MS",
        help="limit for the whole review (default: %(default)s)",
    )
    parser.add_argument(
        "--size", type=board_size, metavar="WxH", help="if the record gives none (default: 7x6)"
    )
    add_threads_option(parser)


def run(args: argparse.Namespace) -> int:
    record = read_record(_load(args.record), args.game, args.size)
    if args.html:
        _check_destination(args.html, args.record)
    review = review_game(record, Engine(threads=args.threads), args.time / 1000)
    if args.html:
        args.html.write_text(page.render(review), encoding="utf-8")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may not fit the terminal's encoding
    print(json.dumps(review_data(review)) if args.json else terminal.render(review, wants_colour()))
    sys.stdout.flush()
    if record.problem:
        print(f"fourcast review: {record.problem}; reviewed up to there", file=sys.stderr)
    if args.html:
        print(f"Wrote {args.html}", file=sys.stderr)
    return 0


def _load(argument: str) -> str:
    if argument == "-":
        if sys.stdin is None:
            raise UnsupportedError("stdin is closed, so there is no record to read")
        return decode_record(sys.stdin.buffer.read(MAX_BYTES + 1))
    looks_like_moves = re.fullmatch(r"\s*([0-9][^./\\]*)?", argument)
    if looks_like_moves and not os.path.isfile(argument):
        return argument
    return read_text(argument, MAX_BYTES)


def _check_destination(destination: Path, source: str) -> None:
    if not destination.parent.is_dir():
        raise UnsupportedError(f"--html: there is no folder {destination.parent}")
    if destination.exists() and os.path.isfile(source) and destination.samefile(source):
        raise UnsupportedError("--html names the record itself, which it would overwrite")
