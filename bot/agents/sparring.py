"""`perfect:from=N`: a sparring partner that turns perfect part-way through the game."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.agents.alphabeta import AlphaBetaAgent
from bot.agents.base import Agent, Setup
from bot.agents.perfect import PerfectAgent

if TYPE_CHECKING:
    from collections.abc import Sequence

    from bot.agents.options import Options
    from bot.board import Board
    from bot.limits import Limit
    from bot.result import Result


class SparringAgent(Agent):
    """`alphabeta` before a given disc and `perfect` from it, with the options of both."""

    def __init__(self, options: Options, setup: Setup, first_perfect_disc: int) -> None:
        self._first_perfect_disc = first_perfect_disc
        self._novice = AlphaBetaAgent(options, setup)
        self._master = PerfectAgent(options, setup)
        self.book = self._master.book

    def prepare(self, board: Board) -> None:
        self._novice.prepare(board)
        self._master.prepare(board)

    def kernel_name(self, board: Board) -> str:
        return self._master.kernel_name(board)

    def _choose(self, board: Board, limit: Limit, history: Sequence[int] | None) -> Result:
        player = self._novice if board.discs + 1 < self._first_perfect_disc else self._master
        return player.choose(board, limit, history)
