"""A model of fallible opponents: how likely each reply is, and what hope it leaves us.

It sees a position as they do, through shallow searches and a few random games, and by an
evaluation that none of the agents uses. bot/tuning/traps.py fits its weights.
"""

from __future__ import annotations

from math import exp, log
from typing import TYPE_CHECKING

from bot.agents import trap_weights

if TYPE_CHECKING:
    from types import ModuleType

    from bot.board import Board
    from engine_ext.lookahead import Lookahead, Tree

_FORCED = 10000  # a search value this far from 0 is a forced result
_GLANCE_DEPTH = 3
_STUDY_DEPTH = 7
_PLAYOUTS = 400
_NODES_A_PLAYOUT = 4  # so that a node stands for about as much time as one of the solver's


class Impression:
    """How one move looks to the opponent who could play it. Values are from their side."""

    __slots__ = ("column", "empty_cells", "seen_outcome", "appeal_terms", "_standing_terms")

    def __init__(
        self,
        board: Board,
        column: int,
        glance: tuple[int, int],
        study: tuple[int, int],
        tally: tuple[int, float],
    ) -> None:
        """`glance` and `study` are each a search's value for this move and for the best."""
        visits, points = tally
        playout_score = (points + 0.5) / (visits + 1) - 0.5
        self.column = column
        self.empty_cells = board.empty_cells
        self.seen_outcome = _forced(study[0])
        self.appeal_terms = (
            max(glance[0] - glance[1], -8) / 4,
            max(study[0] - study[1], -8) / 4,
            _forced(glance[0]),
            self.seen_outcome,
            log(visits + 1),
            playout_score,
            abs(2 * column + 1 - board.width) / board.width,
        )
        self._standing_terms = (
            max(-12, min(study[0], 12)) / 4,
            self.seen_outcome,
            playout_score,
        )

    def error_terms(self) -> tuple[float, ...]:
        """Opponents see further than the model does, so an error is rarer than it looks."""
        return 1, _earliness(self.empty_cells)

    def hope_terms(self) -> tuple[float, ...]:
        earliness = _earliness(self.empty_cells)
        return (1, earliness, earliness * earliness, *self._standing_terms)

    def appeal(self) -> float:
        """The odds of this move against its siblings, before the solver has judged any."""
        return exp(_weigh(trap_weights.APPEAL, self.appeal_terms))

    def error_discount(self) -> float:
        """What the odds are multiplied by if the move gives away a result."""
        return exp(_weigh(trap_weights.ERROR, self.error_terms()))

    def hope(self, outcome: int) -> float:
        """Our expected points after this move, if it leaves us lost (-1) or drawn (0)."""
        weights = trap_weights.HOPE_WHEN_LOST if outcome else trap_weights.HOPE_WHEN_DRAWN
        share = 1 / (1 + exp(-_weigh(weights, self.hope_terms())))
        return share if outcome else (1 + share) / 2


class FallibleModel:
    """Forms impressions on one board size, the same each time for the same position."""

    def __init__(self, native: ModuleType, width: int, height: int) -> None:
        self._lookahead: Lookahead = native.Lookahead(width, height)
        self._tree: Tree = native.Tree(width, height, 256, 1.0)

    @property
    def nodes(self) -> int:
        return self._lookahead.nodes // 2 + _NODES_A_PLAYOUT * self._tree.playouts

    def set_seconds(self, seconds: float | None) -> None:
        self._lookahead.set_limits(seconds, None)

    def impressions(self, board: Board) -> list[Impression] | None:
        """One for each safe move, or None if the time ran out. Nobody may have a win in one."""
        columns, position = board.safe_moves, (board.mover, board.occupied)
        glance = self._lookahead.values(*position, columns, _GLANCE_DEPTH, "lines")
        study = self._lookahead.values(*position, columns, _STUDY_DEPTH, "lines")
        if glance is None or study is None:
            return None
        self._tree.clear()
        tallies = self._tree.search(*position, None, _PLAYOUTS, sum(position) % ((1 << 61) - 1))
        best_glance, best_study = max(glance), max(study)
        return [
            Impression(board, column, (glance[n], best_glance), (study[n], best_study), tally)
            for n, column in enumerate(columns)
            for tally in [tallies[column]]
        ]


def _forced(value: int) -> int:
    return (value >= _FORCED) - (value <= -_FORCED)


def _earliness(empty_cells: int) -> float:
    return (min(empty_cells, 36) - 24) / 10


def _weigh(weights: tuple[float, ...], terms: tuple[float, ...]) -> float:
    return sum(map(float.__mul__, weights, terms))
