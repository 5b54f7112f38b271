"""The player's games: against itself for examples, and in pairs against a rival for a verdict.

Each job is seeded and starts with empty tables, so its result is the same wherever it runs.
"""

from __future__ import annotations

import math
from copy import copy
from random import Random
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from bot.errors import UnsupportedError
from bot.result import outcome_of
from engine_ext import FORCED_WIN, load_core, new_kernel
from engine_ext.bounds import BEYOND_ANY_SCORE, tighter_bounds
from engine_ext.training.terms import CONFIDENCE

if TYPE_CHECKING:
    from engine_ext.interfaces import ExtensionKernel as Player

_MOST_COLUMNS = 12
EXAMPLE = np.dtype(
    [
        ("mover", "V10"),
        ("occupied", "V10"),
        ("points", "<f2"),  # what the side to move can expect
        ("safe", "<u2"),  # a bit for each safe column
        ("shares", "u1", _MOST_COLUMNS),  # of the search's favour, in 255ths; none if all lose
        ("exact", "?"),
    ]
)
Examples = NDArray[np.void]

_FUTURE_SHARE = 0.55  # Of a label; the rest is the search's own value.
_SLIP_CHANCE = 0.08  # A search must also judge the positions after poor moves.
_PROOF_NODES = 80  # What a game's exact labels may cost, in searches of one move.
_YARDSTICK_NODES = 8  # The threat evaluation's nodes for each of the player's.
_LEVEL = 40  # An opening with this value is kept half as often as an even one.
_DECIDED = 750
_FULL_SEARCH = 0.55  # With less of the board empty, the solver gives most labels.


class Job(NamedTuple):
    size: tuple[int, int]
    weights: bytes
    nodes: int
    games: int
    seed: str
    rival: bytes | None = None  # In a match. None is the threat evaluation.


class Game:
    """Bare bitboards, since a `Board` costs a tenth of a small search."""

    def __init__(self, height: int) -> None:
        self.mover = self.occupied = 0
        self._stride = height + 1

    def play(self, column: int) -> None:
        self.mover ^= self.occupied
        self.occupied |= self.occupied + (1 << column * self._stride)


class Step(NamedTuple):
    mover: int
    occupied: int
    safe: list[int]
    value: int
    moves: list[tuple[int, int]]  # by column, the search's tries and value
    followed: bool  # whether the game went on with the search's choice


def check_trainable(width: int, height: int) -> None:
    if (
        width > _MOST_COLUMNS
        or height > 10
        or load_core((width, height, 4), with_network=True) is None
    ):
        raise UnsupportedError(
            f"a network needs the native build and a board of at most 64 cells, 12 columns and "
            f"10 rows, not {width}x{height}"
        )


def _new_player(size: tuple[int, int], weights: bytes | None) -> Player:
    return cast("Player", new_kernel((*size, 4), 8, network=weights or False))


def _outcome(player: Player, mover: int, occupied: int) -> int | None:
    steps = tighter_bounds(player, mover, occupied, -BEYOND_ANY_SCORE, BEYOND_ANY_SCORE, weak=True)
    return next((o for bounds in steps if (o := outcome_of(*bounds)) is not None), None)


def draw_column(ratings: dict[int, float], temperature: float, rng: Random) -> int:
    top = max(ratings.values())
    chances = [math.exp((rating - top) / temperature) for rating in ratings.values()]
    return rng.choices(list(ratings), chances)[0]


def _opening(player: Player, size: tuple[int, int], plies: int, rng: Random) -> Game:
    """Moves that are drawn by their ratings, and most often leave the game open."""
    temperature = rng.choice((1, 1, 2, 3))
    while True:
        game = Game(size[1])
        value, ratings = player.judge(0, 0)
        for ply in range(plies):
            game.play(draw_column(ratings, temperature if ply else math.inf, rng))
            value, ratings = player.judge(game.mover, game.occupied)
            if not ratings:
                break
        if ratings and rng.random() * (1 + min(abs(value) / _LEVEL, 5) ** 2) < 1:
            return game


def _play_alone(player: Player, job: Job, rng: Random) -> list[Step]:
    """One game, until the search has no doubt of its end."""
    cells = job.size[0] * job.size[1]
    game = _opening(player, job.size, rng.randint(1, cells // 3), rng)
    steps: list[Step] = []
    for empty in range(cells - game.occupied.bit_count(), 1, -1):
        ratings = player.judge(game.mover, game.occupied)[1]
        safe = list(ratings)
        if not safe:
            return [*steps, Step(game.mover, game.occupied, safe, -FORCED_WIN, [], True)]
        player.set_limits(None, round(job.nodes * min(empty / (_FULL_SEARCH * cells), 1) ** 2) + 9)
        column, value, _ = player.estimate(game.mover, game.occupied, safe)
        played = draw_column(ratings, 2, rng) if rng.random() < _SLIP_CHANCE else column
        moves = player.searched_moves()
        if value >= FORCED_WIN:  # which may have been seen with no search
            moves = [(each == column, value) for each in range(job.size[0])]
        steps.append(Step(game.mover, game.occupied, safe, value, moves, played == column))
        if value >= _DECIDED:
            break
        game.play(played)
    return steps


def _shares(moves: list[tuple[int, int]]) -> list[float]:
    """The ratings' target. A small search's tries lag behind its values, so both count."""
    favour = [tries and tries * math.exp(4 * _points_of(value)) for tries, value in moves]
    scale = 255 / (sum(favour) or 1)
    return [scale * each + 0.5 for each in favour] + [0] * (_MOST_COLUMNS - len(moves))


def _points_of(value: int) -> float:
    return 0.5 + 0.5 * math.tanh(value / (200 * CONFIDENCE))


def _label(player: Player, steps: list[Step], job: Job) -> list[tuple[object, ...]]:
    """Solve the game backwards as far as is cheap, and go on by temporal differences."""
    examples: list[tuple[object, ...]] = []
    player.set_limits(None, _PROOF_NODES * job.nodes)
    exact, points = True, None
    for mover, occupied, safe, value, moves, followed in reversed(steps):
        outcome = _outcome(player, mover, occupied) if exact else None
        exact, searched = outcome is not None, _points_of(value)
        if outcome is not None:
            points = (outcome + 1) / 2
        elif points is None or not followed or abs(value) >= FORCED_WIN:
            points = searched
        else:
            points = searched + _FUTURE_SHARE * (1 - points - searched)
        if len(safe) > 1:  # the search never asks about a forced move
            position = mover.to_bytes(10, "little"), occupied.to_bytes(10, "little")
            shares = _shares(moves if value > -FORCED_WIN else [])
            examples.append((*position, points, sum(1 << each for each in safe), shares, exact))
    return examples


def self_play(job: Job) -> Examples:
    player, rng = _new_player(job.size, job.weights), Random(job.seed)
    examples = []
    for _ in range(job.games):
        examples += _label(player, _play_alone(player, job, rng), job)
    return np.array(examples, EXAMPLE)


def match_points(job: Job) -> float:
    """The points that `job.weights` take from both sides of `job.games // 2` openings."""
    ours, rng = _new_player(job.size, job.weights), Random(job.seed)
    rival_nodes = job.nodes if job.rival else _YARDSTICK_NODES * job.nodes
    sides = [(ours, job.nodes), (_new_player(job.size, job.rival), rival_nodes)]
    points = 0.0
    for _ in range(job.games // 2):
        opening = _opening(ours, job.size, job.size[0] * job.size[1] // 7, rng)
        points += _movers_points(ours, sides, job.size, copy(opening))
        points += 1 - _movers_points(ours, sides[::-1], job.size, opening)
    return points


def _movers_points(
    umpire: Player, sides: list[tuple[Player, int]], size: tuple[int, int], game: Game
) -> float:
    for ply in range(size[0] * size[1] - game.occupied.bit_count()):
        # Only safe moves are played, so nobody ever has a four to complete.
        safe = list(umpire.judge(game.mover, game.occupied)[1])
        if not safe:
            return float(ply % 2)
        search, nodes = sides[ply % 2]
        search.set_limits(None, nodes if len(safe) > 1 else 0)
        game.play(search.estimate(game.mover, game.occupied, safe)[0])
    return 0.5
