"""What a match writes to stderr."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from bot.result import moves_to_end

if TYPE_CHECKING:
    from typing import TextIO

    from bot.board import Board
    from bot.result import Result

# riddles.io keeps 1 MB of stderr, and a referee that does not read it lets a 64 KB pipe fill.
MAX_REPEATS = 10
MAX_WARNINGS = 100
_MAX_WARNING_LENGTH = 300


class Reporter:
    """Writes one-line messages, caps the repeats, and never lets a broken stream end a match."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream
        self._repeats: dict[str, int] = {}
        self._warnings = 0

    def say(self, text: str) -> None:
        if self._stream is not None:
            with suppress(OSError, ValueError):
                self._stream.write(f"fourcast: {text}\n")
                self._stream.flush()

    def warn(self, cause: str, line_number: int | None = None) -> None:
        if self._warnings >= MAX_WARNINGS:
            return
        # Causes that differ only in a number or in what they quote are repeats.
        kind = "".join(filter(str.isalpha, cause.replace('"', "'").partition("'")[0]))
        repeats = self._repeats[kind] = self._repeats.get(kind, 0) + 1
        if repeats > MAX_REPEATS:
            return
        self._warnings += 1
        text = " ".join(cause.split())[:_MAX_WARNING_LENGTH]
        if self._warnings == MAX_WARNINGS:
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
        reasons = f"{result.source}; {_describe_score(board, result)}; {result.nodes} nodes"
    return f"move {board.discs + 1}: {reply}; {reasons}; {seconds * 1000:.1f} ms; kernel {kernel}"


def _describe_score(board: Board, result: Result) -> str:
    score = result.score
    if result.kind == "estimate":
        return f"score ~{score}"
    if score == 0:
        return "score 0 (draw)"
    if result.kind == "bound":
        return f"score >={score} (wins)" if score > 0 else f"score <={score} (loses)"
    return f"score {score} ({'wins' if score > 0 else 'loses'} in {moves_to_end(board, score)})"
