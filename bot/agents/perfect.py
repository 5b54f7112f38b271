"""`perfect`: the exact solver."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.agents.base import Agent, Setup
from bot.engine import Engine

if TYPE_CHECKING:
    from collections.abc import Sequence

    from bot.agents.options import Options
    from bot.board import Board
    from bot.limits import Limit
    from bot.result import Result


class PerfectAgent(Agent):
    """Never gives away a result that it has the time to prove."""

    def __init__(self, options: Options, setup: Setup) -> None:
        self._traps = options.choice("traps", "on", "off") == "on"
        self._engine = Engine(options.integer("table_mb", 1, 65536) or 64, setup.threads)

    def kernel_name(self, board: Board) -> str:
        return self._engine.kernel_name(board)

    def _choose(self, board: Board, limit: Limit, history: Sequence[int] | None) -> Result:
        return self._engine.choose(board, limit)
