"""Starting positions for an event: seeded and varied, or from a file."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from itertools import chain, cycle
from os import PathLike

from bot.arena.rules import Position
from bot.board import parse_moves
from bot.errors import FourcastError, IllegalError, MalformedError, UnsupportedError
from bot.textfile import read_text

Opening = tuple[int, ...]

MAX_FILE_BYTES = 5_000_000
_PATIENCE = 300  # draws in a row that give nothing new before a length counts as used up


def endless_openings(
    plies: int, width: int, height: int, seed: int, lengthen: bool = False
) -> Iterator[Opening]:
    """Openings in which neither side has a four ready to play, each made when it is needed.

    They differ, mirror images included, until new ones run out. Then they repeat or, with
    `lengthen`, get a disc more.
    """
    most_plies = width * height // 2
    if plies > most_plies:
        raise UnsupportedError(f"an opening of {plies} discs would fill over half of the board")
    lengths = range(plies, (most_plies if lengthen else plies) + 1)
    openings = _distinct_openings(lengths, width, height, random.Random(seed))
    first = next(openings, None)
    if first is None:
        raise UnsupportedError(f"found no quiet opening of {plies} discs; ask for fewer")
    return cycle(chain([first], openings))


def read_openings(path: str | PathLike[str], width: int, height: int) -> list[Opening]:
    """Read one move string a line. `#` starts a comment, and a score after the moves is ignored."""
    openings = []
    for number, line in enumerate(read_text(path, MAX_FILE_BYTES).split("\n"), 1):
        words = re.findall(r'[^\s,;"]+', line.partition("#")[0])
        try:
            if words:
                openings.append(_opening_from(words, width, height))
        except FourcastError as error:
            raise type(error)(f"{path}: line {number}: {error}") from None
    if not openings:
        raise MalformedError(f"{path} holds no openings: write one move string a line, like 4453")
    return openings


def _opening_from(words: list[str], width: int, height: int) -> Opening:
    # Up to 9 columns, a first word of several digits is the whole move string.
    if width <= 9 and len(words) > 1 and any(len(word) > 1 for word in words):
        score = re.fullmatch(r"[-+]?([0-9]{1,2})", words[1])
        if len(words) > 2 or not score or int(score[1]) > width * height // 2:
            raise MalformedError("expected one move string, like 4453 or 4 4 5 3, and any score")
        words = words[:1]
    position = Position(width, height)
    for number, column in enumerate(parse_moves(" ".join(words), width), 1):
        try:
            position.play(column)
        except IllegalError as error:
            raise IllegalError(f"move {number}: {error}") from None
    if position.is_over:
        raise IllegalError("the game is over, so there is nothing to play")
    return tuple(position.actions)


def _distinct_openings(
    lengths: range, width: int, height: int, generator: random.Random
) -> Iterator[Opening]:
    for plies in lengths:
        seen: set[str] = set()
        failures = 0
        while failures < _PATIENCE:
            failures += 1
            position = _quiet_position(generator, plies, width, height)
            if position is not None and (shape := _shape(position)) not in seen:
                seen.add(shape)
                failures = 0
                yield tuple(position.actions)


def _quiet_position(
    generator: random.Random, plies: int, width: int, height: int
) -> Position | None:
    position = Position(width, height)
    for _ in range(plies):
        columns = [c for c in position.open_columns if not position.would_win(c, position.seat)]
        if not columns:
            return None
        position.play(generator.choice(columns))
    if any(position.would_win(c, seat) for c in position.open_columns for seat in (0, 1)):
        return None
    return position


def _shape(position: Position) -> str:
    """The same text for a position and its mirror image."""
    rows = position.rows("x", "o", ".")
    return min("".join(cell for row in rows for cell in row[::step]) for step in (1, -1))
