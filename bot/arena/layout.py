"""Plain-text pieces of the reports."""

from __future__ import annotations

from collections.abc import Sequence

from bot.arena.conditions import Conditions


def printable(text: str) -> str:
    """Names and messages come from bots and files, and must not drive the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)


def table(heads: Sequence[str], rows: Sequence[Sequence[object]], align: str) -> str:
    """Columns, each aligned by its `<` or `>` in `align`."""
    cells = [[printable(str(cell)) for cell in row] for row in (heads, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(
            f"{cell:{side}{width}}" for cell, side, width in zip(row, align, widths, strict=True)
        ).rstrip()
        for row in cells
    )


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def describe_conditions(conditions: Conditions) -> str:
    return f"{conditions.platform} {conditions.width}x{conditions.height}, clock {conditions.clock}"
