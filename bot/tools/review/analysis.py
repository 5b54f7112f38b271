"""Scoring every position of a game within one time limit."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from bot.board import Board
from bot.engine import Engine
from bot.limits import Limit
from bot.result import Result, tightened
from bot.tools.records import Record
from bot.tools.review.grades import (
    LARGEST_ESTIMATE,
    LIKELY_MISTAKE_FALL,
    Grade,
    Scores,
    chance_lost,
    grade,
    is_best,
    position_bounds,
)

DEFAULT_SECONDS = 10.0
_GLANCE_NODES = 10_000
_LINE_SHARE = 0.1  # of the limit, kept for the line that would have held
_RESERVED_SHARE = 0.4  # of the rest, spread evenly so that every position gets an estimate
_SPARE_SHARE = 0.4  # of the unreserved time left, that one hard position may take


@dataclass(frozen=True)
class Move:
    board: Board  # before the move
    column: int
    scores: Scores
    time_ms: float | None
    given: bool  # in a set opening
    stolen: bool  # the first disc, chosen by the player who does not own it

    @property
    def number(self) -> int:
        return self.board.discs + 1

    @property
    def is_chosen(self) -> bool:
        """Whether it counts for or against the owner of its disc."""
        return not (self.given or self.stolen)

    @cached_property
    def grade(self) -> Grade | None:
        return grade(self.scores, self.column) if self.is_chosen else None

    @property
    def is_mistake(self) -> bool:
        """Whether it is proven to give a result away."""
        return self.grade is not None and self.grade.is_mistake

    @property
    def chance_lost(self) -> float | None:
        return chance_lost(self.scores, self.column) if self.is_chosen else None

    @property
    def is_likely_mistake(self) -> bool:
        """By estimate, where proofs are silent. Under the steal rule a first disc is modest."""
        unsettled = self.grade in (Grade.UNPROVEN, Grade.LOSES_OPEN_GAME)
        fell = (self.chance_lost or 0) >= LIKELY_MISTAKE_FALL
        return unsettled and fell and self.number > 1

    @property
    def is_suspect(self) -> bool:
        """Whether it is held against its player, by proof or otherwise."""
        return self.is_mistake or self.grade is Grade.LOSES_OPEN_GAME or self.is_likely_mistake


@dataclass(frozen=True)
class Player:
    name: str
    moves: tuple[Move, ...]  # those that the player chose

    def count(self, wanted: Grade) -> int:
        return sum(move.grade is wanted for move in self.moves)

    @property
    def best_moves(self) -> int:
        return self.count(Grade.BEST)

    @property
    def judged_moves(self) -> int:
        """How many are proven to be best, or not to be."""
        return sum(is_best(move.scores, move.column) is not None for move in self.moves)

    @property
    def accuracy(self) -> float | None:
        return self.best_moves / self.judged_moves if self.judged_moves else None

    @property
    def likely_mistakes(self) -> int:
        return sum(move.is_likely_mistake for move in self.moves)

    @property
    def times_ms(self) -> list[float]:
        return [move.time_ms for move in self.moves if move.time_ms is not None]


@dataclass(frozen=True)
class Review:
    record: Record
    moves: tuple[Move, ...]
    final_scores: Scores  # of the last position; empty if the game is over on the board
    deciding: Move | None  # the last move that gave away a result
    line: tuple[int, ...]  # best play in place of the deciding move

    @property
    def results(self) -> list[Result]:
        all_scores = [self.final_scores, *(move.scores for move in self.moves)]
        return [result for scores in all_scores for result in scores.values()]

    @property
    def is_exact(self) -> bool:
        return all(result.kind == "exact" for result in self.results)

    @property
    def chosen_moves(self) -> list[Move]:
        return [move for move in self.moves if move.is_chosen]

    @property
    def since_opening(self) -> tuple[Move, ...]:
        """The moves after the last one that was set or stolen."""
        last = max((move.number for move in self.moves if not move.is_chosen), default=0)
        return tuple(move for move in self.moves if move.number > last)

    @property
    def since_deciding(self) -> list[Move]:
        """The chosen moves after the last proven mistake."""
        last = self.deciding.number if self.deciding else 0
        return [move for move in self.chosen_moves if move.number > last]

    def player(self, number: int) -> Player:
        moves = tuple(move for move in self.chosen_moves if move.board.turn == number)
        return Player(self.record.player_name(number), moves)


def score_position(engine: Engine, board: Board, limit: Limit) -> dict[int, Result]:
    """Score every column, with estimates capped."""
    scores = engine.score_columns(board, limit)
    if any(result.lower < result.upper for result in scores.values()) and engine.is_compiled(board):
        # A stall can eat a short limit, so a glance that no clock cuts short backs it up.
        for column, glance in engine.score_columns(board, Limit(nodes=_GLANCE_NODES)).items():
            scores[column] = _merged(scores[column], glance)
    _merge_mirrors(board, scores)
    return {
        column: result._replace(score=max(-LARGEST_ESTIMATE, min(result.score, LARGEST_ESTIMATE)))
        for column, result in scores.items()
    }


def _merged(*results: Result) -> Result:
    """Of two results for one move, the longer search's, with the proofs of both."""
    better, other = sorted(results, key=lambda result: -result.nodes)
    return tightened(better, other.lower, other.upper)


def _merge_mirrors(board: Board, scores: dict[int, Result]) -> None:
    """In a symmetric position mirrored moves are one move, however their searches fared."""
    if all(row == row[::-1] for row in board.grid()):
        for column in [column for column in scores if 2 * column + 1 < board.width]:
            mirror = board.width - 1 - column
            merged = _merged(scores[column], scores[mirror])
            scores.update({each: merged._replace(column=each) for each in (column, mirror)})


def review_game(
    record: Record, engine: Engine, seconds: float = DEFAULT_SECONDS, with_line: bool = True
) -> Review:
    """Review a game in about `seconds` at most. What is not proven by then is marked so."""
    deadline = time.monotonic() + seconds
    *scores, final_scores = reversed(list(_score_backwards(record, engine, seconds)))
    boards = [record.start, *record.boards]
    moves = tuple(
        Move(
            boards[index],
            column,
            scores[index],
            record.times_ms.get(index),
            given=record.chooser(index) is None,
            stolen=record.stolen and not boards[index].discs,
        )
        for index, column in enumerate(record.moves)
    )
    deciding = next((m for m in reversed(moves) if m.is_mistake), None)
    line: tuple[int, ...] = ()
    if deciding and with_line:
        line = _holding_line(deciding, engine, max(deadline - time.monotonic(), 0))
    return Review(record, moves, final_scores, deciding, line)


def _score_backwards(record: Record, engine: Engine, seconds: float) -> Iterator[Scores]:
    """Late positions are cheap, and what they leave in the table makes the earlier ones cheaper."""
    boards = [record.start, *record.boards]
    seconds *= 1 - _LINE_SHARE
    deadline = time.monotonic() + seconds
    reserved = seconds * _RESERVED_SHARE / len(boards)
    later: Scores = {}
    for index, board in reversed(list(enumerate(boards))):
        scores = {}
        if not board.is_over:
            spare = deadline - time.monotonic() - reserved * (index + 1)
            allowed = max(reserved + spare * _SPARE_SHARE, 0)
            scores = score_position(engine, board, Limit(seconds=allowed))
            if later:
                played = record.moves[index]
                # The limit may have cut this search short of what the next position proves.
                lower, upper = position_bounds(later)
                scores[played] = tightened(scores[played], -upper, -lower)
                _merge_mirrors(board, scores)
            engine.seed(board, *position_bounds(scores))
        later = scores
        yield scores


def _holding_line(move: Move, engine: Engine, seconds: float) -> tuple[int, ...]:
    centre = (move.board.width - 1) / 2
    column = max(move.scores, key=lambda c: (move.scores[c].lower, -abs(c - centre)))
    after = move.board.play(column)
    if after.is_over:
        return (column,)
    return (column, *engine.principal_variation(after, Limit(seconds=seconds)))
