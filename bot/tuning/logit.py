"""Fit the weights under which observed choices are most likely."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

Terms = Sequence[float]
# The terms of each alternative, and the share of the choice that each received.
Choice = tuple[Sequence[Terms], Sequence[float]]


def yes_or_no(terms: Terms, share_of_yes: float) -> Choice:
    """A choice for plain logistic regression."""
    return [terms, [0.0] * len(terms)], [share_of_yes, 1 - share_of_yes]


def fit(choices: Sequence[Choice], ridge: float = 1.0) -> list[float]:
    """Return the weights of a conditional logit, by Newton's method."""
    terms = np.array([row for rows, _ in choices for row in rows], dtype=float)
    shares = np.array([share for _, received in choices for share in received], dtype=float)
    sizes = [len(rows) for rows, _ in choices]
    starts = np.cumsum([0, *sizes[:-1]])
    weights = np.zeros(terms.shape[1])
    for _ in range(30):
        odds = np.exp(terms @ weights)
        chances = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
        weighted = terms * chances[:, None]
        means = np.add.reduceat(weighted, starts)
        curvature = weighted.T @ terms - means.T @ means + ridge * np.eye(len(weights))
        weights += np.linalg.solve(curvature, terms.T @ (shares - chances) - ridge * weights)
    return [float(weight) for weight in weights]
