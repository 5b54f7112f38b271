"""Scoring every position of a game within one time limit."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass

from bot.board import Board
from bot.engine import Engine
from bot.limits import Limit
from bot.records import Record
from bot.result import Result, outcome_of
from bot.review.grades import Grade, Scores, grade, is_best, position_bounds

DEFAULT_SECONDS = 10.0
_LARGEST_ESTIMATE = 999
_LINE_SHARE = 0.1  # of the limit, kept for the line that would have held
_RESERVED_SHARE = 0.2  # of the rest, spread evenly so that every position gets an estimate
_SPARE_SHARE = 0.4  # of the unreserved time left, that one hard position may take


@dataclass(frozen=True)
class Move:
    board: Board  # before the move
    column: int
    scores: Scores
    time_ms: float | None
    given: bool

    @property
    def number(self) -> int:
        return self.board.discs + 1

    @property
    def grade(self) -> Grade:
        return grade(self.scores, self.column)


@dataclass(frozen=True)
class Player:
    name: str
    moves: tuple[Move, ...]  # those that the player chose

    def count(self, wanted: Grade) -> int:
        return sum(move.grade is wanted for move in self.moves)

    @property
    def accuracy(self) -> float | None:
        """The share of best moves, among those proven to be best or not to be."""
        verdicts = [is_best(move.scores, move.column) for move in self.moves]
        judged = len(verdicts) - verdicts.count(None)
        return verdicts.count(True) / judged if judged else None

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
    def is_exact(self) -> bool:
        all_scores = [self.final_scores, *(move.scores for move in self.moves)]
        return all(result.kind == "exact" for scores in all_scores for result in scores.values())

    def player(self, number: int) -> Player:
        name = self.record.names.get(number, ("Red", "Yellow")[number - 1])
        moves = (move for move in self.moves if move.board.turn == number and not move.given)
        return Player(name, tuple(moves))


def score_position(engine: Engine, board: Board, limit: Limit) -> dict[int, Result]:
    """Score every column. Estimates are capped at three digits, which only a seen ending passes."""
    return {
        column: result._replace(score=max(-_LARGEST_ESTIMATE, min(result.score, _LARGEST_ESTIMATE)))
        for column, result in engine.score_columns(board, limit).items()
    }


def review_game(record: Record, engine: Engine, seconds: float = DEFAULT_SECONDS) -> Review:
    """Review a game in about `seconds` at most. What is not proven by then is marked so."""
    deadline = time.monotonic() + seconds
    *scores, final_scores = reversed(list(_score_backwards(record, engine, seconds)))
    boards = [record.start, *record.boards]
    moves = tuple(
        Move(boards[index], column, scores[index], record.times_ms.get(index), index < record.given)
        for index, column in enumerate(record.moves)
    )
    mistakes = [move for move in moves if move.grade.is_mistake and not move.given]
    if not mistakes:
        return Review(record, moves, final_scores, None, ())
    line = _holding_line(mistakes[-1], engine, max(deadline - time.monotonic(), 0))
    return Review(record, moves, final_scores, mistakes[-1], line)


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
                scores[played] = _tightened(scores[played], later)
            engine.seed(board, *position_bounds(scores))
        later = scores
        yield scores


def _tightened(played: Result, replies: Scores) -> Result:
    """Add what is proven about the next position, in case the limit cut this search short."""
    reply_lower, reply_upper = position_bounds(replies)
    lower, upper = max(played.lower, -reply_upper), min(played.upper, -reply_lower)
    played = played._replace(lower=lower, upper=upper)
    if outcome_of(lower, upper) is None:
        return played
    kind = "exact" if lower == upper else "bound"
    return played._replace(score=lower if lower > 0 else upper, kind=kind, source="proof")


def _holding_line(move: Move, engine: Engine, seconds: float) -> tuple[int, ...]:
    centre = (move.board.width - 1) / 2
    column = max(move.scores, key=lambda c: (move.scores[c].lower, -abs(c - centre)))
    after = move.board.play(column)
    if after.is_over:
        return (column,)
    return (column, *engine.principal_variation(after, Limit(seconds=seconds)))
