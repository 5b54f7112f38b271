"""Positions to measure on: generated, or read from a scored file."""

from __future__ import annotations

import random
import re
from typing import NamedTuple

from bot.board import Board, parse_moves
from bot.errors import FourcastError, IllegalError, MalformedError
from bot.textfile import excerpt, read_text

MAX_FILE_BYTES = 10_000_000


class Problem(NamedTuple):
    """The moves to a 7x6 position, and its score if that is known."""

    moves: tuple[int, ...]
    score: int | None = None


def quiet_moves(chance: random.Random, discs: int, centre_bias: float = 0.0) -> tuple[int, ...]:
    """Random moves that never allow a win at once, to a position that has another."""
    while True:
        board = Board()
        moves: list[int] = []
        while columns := board.safe_moves:
            if len(moves) == discs:
                return tuple(moves)
            weights = [(4 - abs(column - 3)) ** centre_bias for column in columns]
            moves += chance.choices(columns, weights)
            board = board.play(moves[-1])


def generate(count: int, seed: int, fewest_discs: int = 9, most_discs: int = 15) -> list[Problem]:
    chance = random.Random(seed)
    return [
        Problem(quiet_moves(chance, chance.randint(fewest_discs, most_discs))) for _ in range(count)
    ]


def read_problems(path: str) -> list[Problem]:
    """Read lines of `MOVES SCORE`, as in Pons's test sets."""
    problems = []
    for number, line in enumerate(read_text(path, MAX_FILE_BYTES).split("\n"), 1):
        try:
            if line.strip():
                problems.append(_read_line(line.strip()))
        except FourcastError as error:
            raise type(error)(f"{path}, line {number}: {error}") from None
    if not problems:
        raise MalformedError(f"{path} holds no positions")
    return problems


def _read_line(line: str) -> Problem:
    found = re.fullmatch(r"([0-9]+)[\s,;]+([-+]?[0-9]{1,2})", line)
    if found is None:
        raise MalformedError(f"expected MOVES SCORE, such as '4453 -2', not {excerpt(line)}")
    moves = found[1]
    if Board.from_string(moves).is_over:
        raise IllegalError("the game is over")
    return Problem(tuple(parse_moves(moves)), int(found[2]))
