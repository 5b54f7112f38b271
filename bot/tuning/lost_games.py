"""Lost positions and games played out from them: the ground on which traps are fitted and tried."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random

from bot.agents import Agent
from bot.board import Board
from bot.engine import Engine
from bot.result import Result
from bot.tools.positions import quiet_moves


def lost_opening(seed: str, discs: Sequence[int], engine: Engine) -> list[int]:
    """Random moves to a position that the side to move loses, though not to the very next move."""
    rng = Random(seed)
    length = rng.choice(discs)
    while True:
        moves = quiet_moves(rng, length)
        if engine.solve(Board(moves), weak=True).outcome == -1:
            return list(moves)


def play_out(
    opening: Sequence[int], defender: Callable[[Board], Result], opponent: Agent
) -> tuple[list[int], float]:
    """Return all the moves, and the points of the defender, who moves first after the opening.

    The defender is perfect, so the game stops as soon as it has proven a win.
    """
    board, moves = Board(opening), list(opening)
    while not board.is_over:
        if len(moves) % 2 == len(opening) % 2:
            result = defender(board)
            if result.outcome == 1:
                return moves, 1.0
        else:
            result = opponent.choose(board, history=moves)
        assert result.column is not None
        moves.append(result.column)
        board = board.play(result.column)
    return moves, 0.0 if board.winner else 0.5
