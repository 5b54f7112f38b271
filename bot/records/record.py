"""A recorded game, and how the readers put one together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from bot.board import Board
from bot.errors import FourcastError, IllegalError, MalformedError, UnsupportedError
from bot.geometry import check_size
from bot.state import contains

USUAL_SIZE = (7, 6)
_LONGEST_NAME = 60
_LONGEST_REMARK = 200
_MOST_DISCS_BETWEEN_FIELDS = 6

_Game = TypeVar("_Game")


@dataclass
class Record:
    """One game. Players are 1 (moves first) and 2, and columns count from 0."""

    format: str
    start: Board = field(default_factory=Board)
    boards: list[Board] = field(default_factory=list)  # after each move
    moves: list[int] = field(default_factory=list)
    given: int = 0  # how many of the first moves were set for the players, not chosen by them
    times_ms: dict[int, float] = field(default_factory=dict)  # by index in `moves`, where known
    names: dict[int, str] = field(default_factory=dict)
    loser: int | None = None  # by forfeit
    remark: str | None = None  # why the game stopped, if not on the board
    problem: str | None = None  # where and why the record turns impossible
    game: int = 1
    games: int = 1  # in its file

    @property
    def board(self) -> Board:
        """The last position."""
        return self.boards[-1] if self.boards else self.start

    def name_players(self, names: Sequence[object]) -> None:
        if len(names) == 2:
            for player, name in enumerate(names, 1):
                if isinstance(name, str) and name.strip():
                    self.names[player] = _plain(name, _LONGEST_NAME)

    def stop(self, remark: str, loser: int | None) -> None:
        """Note an ending off the board, such as a time-out."""
        self.remark = _plain(remark, _LONGEST_REMARK)
        self.loser = loser

    def play(self, column: int) -> None:
        if 0 <= column < self.board.width and self.board.heights[column] == self.board.height:
            raise IllegalError(f"column {column + 1} is full")
        self.boards.append(self.board.play(column))
        self.moves.append(column)

    def reach(self, target: Board) -> None:
        """Play the moves that lead to `target`, if it leaves no doubt what they were."""
        if (target.width, target.height) != (self.start.width, self.start.height):
            raise IllegalError("the board changed its size")
        added = target.discs - self.board.discs
        if not contains(target, self.board):
            raise IllegalError("a disc of the last position has gone or changed colour")
        orders = _orders(self.board, target) if added <= _MOST_DISCS_BETWEEN_FIELDS else None
        if orders == []:
            raise IllegalError("no legal moves lead here from the last position")
        if orders is None or len(orders) > 1:
            raise IllegalError(f"{added} discs appear at once, and their order is not known")
        for column in orders[0]:
            self.play(column)

    @contextmanager
    def reading(self, place: str) -> Iterator[None]:
        """Keep an error in the block as the record's `problem`, so the rest can be reviewed."""
        try:
            yield
        except FourcastError as error:
            self.problem = f"{place}: {error}"


def pick_game(games: Sequence[_Game], number: int) -> _Game:
    if not 1 <= number <= len(games):
        raise UnsupportedError(f"there is no game {number}: the record holds {len(games)}")
    return games[number - 1]


def board_from_cells(cells: Sequence[int], width: int, height: int) -> Board:
    """The position in a flat list of cells, top row first."""
    check_size(width, height)
    if len(cells) != width * height:
        raise MalformedError(
            f"the board has {len(cells)} cells, but {width}x{height} needs {width * height}"
        )
    return Board.from_grid([cells[row * width : (row + 1) * width] for row in range(height)])


def _orders(board: Board, target: Board) -> list[list[int]]:
    if board == target:
        return [[]]
    return [
        [column, *rest]
        for column in board.legal_moves
        if contains(target, board.play(column))
        for rest in _orders(board.play(column), target)
    ]


def _plain(text: str, longest: int) -> str:
    """Short, on one line, and without codes that a terminal would obey."""
    words = " ".join(text[: longest * 10].split())
    joiners = "\u200c\u200d"  # emoji and Persian need them
    shown = "".join(each if each.isprintable() or each in joiners else "\ufffd" for each in words)
    return shown if len(shown) <= longest else shown[: longest - 3] + "..."
