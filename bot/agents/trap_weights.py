"""The weights of the terms in bot/agents/fallible.py, as bot/tuning/traps.py prints them."""

from __future__ import annotations

WEIGHTS: dict[str, dict[str, tuple[float, ...]]] = {
    "searcher": {
        "appeal": (0.38, 0.96, 1.68, -0.43, 0.44, -1.73),
        "error": (-0.51, -0.39),
        "hope_when_lost": (-0.18, 1.72, -0.28, -2.87, -2.09),
        "hope_when_drawn": (0.33, 2.32, -0.98, 0.0, -1.64),
    },
    "sampler": {
        "appeal": (0.01, 0.38, 0.79, 0.48, 2.59, -0.22),
        "error": (-1.55, 0.45),
        "hope_when_lost": (-1.82, 2.82, -0.93, -1.7, -3.78),
        "hope_when_drawn": (-0.39, 2.75, -1.12, 0.0, -1.85),
    },
}
