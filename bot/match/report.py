"""What a match writes to stderr."""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from bot.result import score_text, verdict

if TYPE_CHECKING:
    from typing import TextIO

    from bot.board import Board
    from bot.result import Result

# riddles.io keeps 1 MB of stderr, and a referee that does not read it lets a 64 KB pipe fill.
MAX_REPEATS = 10
MAX_WARNINGS = 100
_MAX_WARNING_LENGTH = 300


class Reporter:
    """Writes one-line messages, caps the repeats, and never lets a broken stream end a match.

    With no `stream` it takes sys.stderr afresh each time, since Kaggle replaces that for each call.
    """

    def __init__(self, stream: TextIO | None = None) -> None:
        self._stream = stream
        self._shown: set[tuple[str, int | None]] = set()
        self._repeats: dict[str, int] = {}

    def say(self, text: str) -> None:
        stream = self._stream or sys.stderr
        if stream is not None:
            with suppress(OSError, ValueError):
                stream.write(f"fourcast: {text}\n")
                stream.flush()

    def warn(self, cause: str, line_number: int | None = None) -> None:
        if len(self._shown) >= MAX_WARNINGS or (cause, line_number) in self._shown:
            return
        # Causes that differ only in a number or in what they quote are repeats.
        kind = "".join(filter(str.isalpha, cause.replace('"', "'").partition("'")[0]))
        repeats = self._repeats[kind] = self._repeats.get(kind, 0) + 1
        if repeats > MAX_REPEATS:
            return
        self._shown.add((cause, line_number))
        text = " ".join(cause.split())[:_MAX_WARNING_LENGTH]
        if len(self._shown) == MAX_WARNINGS:
            text += " (no more warnings will be shown)"
        elif repeats == MAX_REPEATS:
            text += " (no more like this will be shown)"
        self.say(text if line_number is None else f"line {line_number}: {text}")


def describe_move(
    board: Board, reply: str, result: Result | None, seconds: float, kernel: str
) -> str:
    """The line that `--verbose` writes for a move."""
    reasons = "no search"
    if result is not None:
        reasons = f"{result.source}; {describe_score(board, result)}; {result.nodes} nodes"
    return f"move {board.discs + 1}: {reply}; {reasons}; {seconds * 1000:.1f} ms; kernel {kernel}"


def describe_score(board: Board, result: Result) -> str:
    words = "draw" if result.outcome == 0 else verdict(board, result)
    if result.outcome is None:
        words = "" if result.chance is None else f"about {result.chance:.0%}"
    return f"score {score_text(result)}" + (words and f" ({words})")
