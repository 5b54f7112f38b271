"""A model of fallible opponents: how likely each reply is, and what hope it leaves us.

It sees a position as they do, through shallow searches and a few random games, and by an
evaluation that none of the agents uses. There are two kinds of opponent, who err in different
places: searchers and samplers. A belief is the chance of each, and every reply updates it.
bot/tuning/traps.py fits the weights.
"""

from __future__ import annotations

from math import exp, log
from operator import mul
from typing import TYPE_CHECKING, NamedTuple

from bot.agents.trap_weights import WEIGHTS

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from types import ModuleType

    from bot.board import Board
    from engine_ext.lookahead import Lookahead, Tree

FIRST_BELIEF = (0.6, 0.4)

_KINDS = (WEIGHTS["searcher"], WEIGHTS["sampler"])
_FORCED = 10000  # a search value this far from 0 is a forced result
_GLANCE_DEPTH = 3
_STUDY_DEPTH = 7
_EARLY_PLAYOUTS = 800
_LATE_PLAYOUTS = 150  # samplers hardly err once the board has filled up
_LATE_EMPTY_CELLS = 22
_RARE = 0.05  # a reply less likely than this is not worth a proof


class Impression(NamedTuple):
    """How one move looks to the opponent who could play it, as the terms that weights apply to."""

    column: int
    seen_outcome: int  # 1 or -1 if the move is seen to win or lose by force, else 0
    appeal: tuple[float, ...]
    error: tuple[float, ...]  # added if it is one: opponents see further than the model does
    hope: tuple[float, ...]


class Reply(NamedTuple):
    """A move of the opponent's. One that is not `judged` is taken to keep the outcome."""

    column: int
    chance: float
    judged: bool
    outcome: int  # for us, under perfect play
    points: float  # what we expect all the same
    belief: Sequence[float]


class FallibleModel:
    """Forms impressions on one board size, the same each time for the same position."""

    def __init__(self, native: ModuleType, width: int, height: int) -> None:
        self._lookahead: Lookahead = native.Lookahead(width, height)
        self._tree: Tree = native.Tree(width, height, 256, 1.2)
        self._positions = 0

    @property
    def nodes(self) -> int:
        """The work done, in units that take about as long as one of the solver's nodes."""
        return self._lookahead.nodes // 3 + 3 * self._tree.playouts + 2000 * self._positions

    def set_seconds(self, seconds: float | None) -> None:
        self._lookahead.set_limits(seconds, None)

    def impressions(self, board: Board) -> list[Impression] | None:
        """One for each safe move, or None if the time ran out. Nobody may have a win in one."""
        columns, position = board.safe_moves, (board.mover, board.occupied)
        self._positions += 1
        glances = self._lookahead.values(*position, columns, _GLANCE_DEPTH, "lines")
        studies = self._lookahead.values(*position, columns, _STUDY_DEPTH, "lines")
        if glances is None or studies is None:
            return None
        empty_cells, width = board.empty_cells, board.width
        playouts = _EARLY_PLAYOUTS if empty_cells > _LATE_EMPTY_CELLS else _LATE_PLAYOUTS
        self._tree.clear()
        tallies = self._tree.search(*position, None, playouts, sum(position) % ((1 << 61) - 1))
        earliness = (min(empty_cells, 36) - 24) / 10
        impressions = []
        for index, column in enumerate(columns):
            glance, study = glances[index], studies[index]
            visits, points = tallies[column]
            seen = _forced(study)
            appeal = (
                max(glance - max(glances), -8) / 4,
                max(study - max(studies), -8) / 4,
                _forced(glance),
                seen,
                log(visits + 1),
                abs(2 * column + 1 - width) / width,
            )
            hope = (1, earliness, earliness**2, seen, (points + 0.5) / (visits + 1) - 0.5)
            impressions.append(Impression(column, seen, appeal, (1, earliness), hope))
        return impressions


def forecast(
    impressions: Sequence[Impression],
    belief: Sequence[float],
    outcome: int,
    judge: Callable[[Impression], int],
) -> list[Reply]:
    """Weigh the replies, given our `outcome` before them. `judge` proves ours after one."""
    appeals = [[_odds(kind["appeal"], each.appeal) for each in impressions] for kind in _KINDS]
    chances = [sum(by_kind) for by_kind in _joint_chances(belief, appeals)]
    judged = [chance >= min(_RARE, max(chances)) for chance in chances]
    outcomes = [judge(each) if judged[n] else outcome for n, each in enumerate(impressions)]
    for n, each in enumerate(impressions):
        if outcomes[n] > outcome:
            for k, kind in enumerate(_KINDS):
                appeals[k][n] *= _odds(kind["error"], each.error)
    replies = []
    for n, by_kind in enumerate(_joint_chances(belief, appeals)):
        each, chance = impressions[n], sum(by_kind)
        updated = [share / chance for share in by_kind]
        points = sum(map(mul, updated, [_hope(kind, each, outcomes[n]) for kind in _KINDS]))
        replies.append(Reply(each.column, chance, judged[n], outcomes[n], points, updated))
    return replies


def _joint_chances(belief: Sequence[float], odds: list[list[float]]) -> list[list[float]]:
    """For each reply and kind, the chance that the opponent is of that kind and plays it."""
    scales = [share / sum(odds[k]) for k, share in enumerate(belief)]
    return [[scale * odds[k][n] for k, scale in enumerate(scales)] for n in range(len(odds[0]))]


def _hope(kind: dict[str, tuple[float, ...]], impression: Impression, outcome: int) -> float:
    if outcome > 0:
        return 1.0
    odds = _odds(kind["hope_when_lost" if outcome else "hope_when_drawn"], impression.hope)
    share = odds / (1 + odds)
    return share if outcome else (1 + share) / 2


def _forced(value: int) -> int:
    return (value >= _FORCED) - (value <= -_FORCED)


def _odds(weights: Sequence[float], terms: Sequence[float]) -> float:
    return exp(sum(map(mul, weights, terms)))
