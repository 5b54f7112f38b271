"""`alphabeta`: minimax's choice at equal depth with far fewer nodes, by depth or by time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.agents.minimax import MAX_DEPTH, MinimaxAgent

if TYPE_CHECKING:
    from bot.agents.options import Options


class AlphaBetaAgent(MinimaxAgent):
    """Given both a depth and a time, it stops at whichever comes first."""

    _method = "alphabeta"

    def _read_effort(self, options: Options) -> tuple[int, float | None]:
        depth, seconds = options.integer("depth", 1, MAX_DEPTH), options.seconds()
        return depth or (8 if seconds is None else MAX_DEPTH), seconds
