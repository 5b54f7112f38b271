"""`random`: any legal column."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

from bot.agents.base import Agent, Setup, estimated

if TYPE_CHECKING:
    from collections.abc import Sequence

    from bot.agents.options import Options
    from bot.board import Board
    from bot.limits import Limit
    from bot.result import Result


class RandomAgent(Agent):
    """Plays every open column with equal chance."""

    def __init__(self, options: Options, setup: Setup) -> None:
        super().__init__(options, setup)
        self._random = Random(setup.seed)

    def _choose(self, board: Board, limit: Limit, history: Sequence[int] | None) -> Result:
        return estimated(board, self._random.choice(self._candidates(board)), 0, 0, 0.0)

    def _candidates(self, board: Board) -> Sequence[int]:
        return board.legal_moves
