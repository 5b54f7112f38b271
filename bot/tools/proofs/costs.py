"""What a position will cost to decide, and so whether to try it as a leaf or to split it."""

from __future__ import annotations

import math

from bot.rules import Rules

# Fitted to proofs on 9x7: the nodes grow e-fold with about two more empty cells, and fall
# e-fold as the rating moves this much further from 0.
RATING_PER_E = 300
_GROWTH_PER_CELL = 0.55
FIRST_SCALE = -9.0  # only a start: `learn` fits it to the board and to a warm table

LEAST_LEAF = 100
_LARGEST_LEAF = 1 << 24
# Costs scatter widely, and a leaf that fails is wasted, so one must look this small to be tried.
_AIM = 1 / 8
_RATING_SHARE = 1 / 50  # of the cost of a position that is just too hard for a leaf
_RATING_GROWTH = 0.7  # below 1, or every level of the tree would pay that share again
_LEAST_RATING = 2000  # nodes, which take as long as handing out the job
_LEARNING_STEP = 0.04


def default_leaf_nodes(rules: Rules) -> int:
    return min(1 << rules.width * rules.height // 3 + 6, _LARGEST_LEAF)


def hardness(empty_cells: int, rating: float) -> float:
    """The logarithm of the likely cost, give or take a constant."""
    return _GROWTH_PER_CELL * empty_cells - abs(rating) / RATING_PER_E


class Costs:
    def __init__(self, leaf_nodes: int, scale: float = FIRST_SCALE) -> None:
        self._leaf_nodes = leaf_nodes
        self._aim = _AIM * leaf_nodes
        self.scale = scale

    def nodes(self, hardness: float) -> float:
        return math.exp(hardness + self.scale)

    def proof_nodes(self, hardness: float) -> int:
        """What to allow the solver: a leaf's worth, or nothing if it is unlikely to be enough."""
        return self._leaf_nodes if self.nodes(hardness) <= self._aim else 0

    def rating_nodes(self, hardness: float) -> int:
        size = max(self.nodes(hardness) / self._aim, 1)
        nodes = _RATING_SHARE * self._aim * size**_RATING_GROWTH
        return max(int(min(nodes, self._leaf_nodes)), _LEAST_RATING)

    def learn(self, hardness: float, nodes: int) -> None:
        """Move the scale until half of the harder leaves cost more than foreseen."""
        foreseen = self.nodes(hardness)
        if nodes >= self._leaf_nodes:
            self.scale += 4 * _LEARNING_STEP
        elif foreseen > self._aim / 4:
            self.scale += _LEARNING_STEP if nodes > foreseen else -_LEARNING_STEP
