"""Option types and options that several commands share."""

from __future__ import annotations

import argparse
import re

from bot.engine import MAX_THREADS
from bot.errors import UnsupportedError
from bot.geometry import check_size


def board_size(text: str) -> tuple[int, int]:
    """`WxH` as (width, height)."""
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×]\s*([0-9]{1,9})\s*", text)
    if found is None:
        raise argparse.ArgumentTypeError(f"expected WIDTHxHEIGHT, such as 7x6, not {text!r}")
    width, height = int(found[1]), int(found[2])
    try:
        check_size(width, height)
    except UnsupportedError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return width, height


def positive_int(text: str) -> int:
    return _int_between(text, 1, None)


def non_negative_int(text: str) -> int:
    return _int_between(text, 0, None)


def thread_count(text: str) -> int:
    return _int_between(text, 1, MAX_THREADS)


def add_size_option(parser: argparse.ArgumentParser) -> None:
    """Add `--size WxH`, which gives `args.size` as (width, height)."""
    parser.add_argument(
        "--size", type=board_size, default=(7, 6), metavar="WxH", help="board size (default: 7x6)"
    )


def add_threads_option(parser: argparse.ArgumentParser) -> None:
    """Add `--threads N`."""
    parser.add_argument(
        "--threads", type=thread_count, default=1, metavar="N", help="search threads (default: 1)"
    )


def _int_between(text: str, least: int, greatest: int | None) -> int:
    expected = f"of at least {least}" if greatest is None else f"from {least} to {greatest}"
    error = argparse.ArgumentTypeError(f"expected a whole number {expected}, not {text!r}")
    try:
        value = int(text)
    except ValueError:
        raise error from None
    if value < least or (greatest is not None and value > greatest):
        raise error
    if value >= 2**63:
        raise argparse.ArgumentTypeError(f"{text[:30]} is too large")
    return value
