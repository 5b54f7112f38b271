"""What a verification found."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from bot.board import move_string


class Report(NamedTuple):
    """Lines of findings, and the faults; a book with no faults is verified."""

    findings: list[str]
    faults: list[str]


def line_name(line: Sequence[int], width: int) -> str:
    return move_string(line, width) or "the empty board"
