"""The weights of the terms in bot/agents/fallible.py, as bot/tuning/traps.py prints them."""

from __future__ import annotations

WEIGHTS: dict[str, dict[str, tuple[float, ...]]] = {
    "searcher": {
        "appeal": (0.34, 1.04, 1.34, -0.19, 0.41, -1.75),
        "error": (-0.48, -0.28),
        "hope_when_lost": (0.44, 2.09, -0.41, -1.79, -1.59, -1.37, 0.83),
        "hope_when_drawn": (0.45, 2.36, -0.85, 0.0, -1.84, 0.0, 0.0),
    },
    "sampler": {
        "appeal": (-0.06, 0.54, 0.62, 0.17, 2.66, -0.3),
        "error": (-1.59, 0.61),
        "hope_when_lost": (-0.89, 3.51, -0.93, -0.95, -2.86, -2.2, 1.07),
        "hope_when_drawn": (-0.45, 3.14, -1.01, 0.0, -2.39, 0.0, 0.0),
    },
    "solver": {
        "appeal": (0.55, 0.96, 0.39, 0.2, 0.46, -2.3),
        "error": (-2.71, 3.99),
        "hope_when_lost": (-2.91, 3.63, 1.03, -0.96, -1.53, -1.16, 0.2),
        "hope_when_drawn": (-3.01, 2.44, -0.11, 0.0, -0.24, 0.0, 0.0),
    },
}
