"""The weights of the terms in bot/agents/fallible.py, as bot/tuning/traps.py prints them."""

from __future__ import annotations

WEIGHTS: dict[str, dict[str, tuple[float, ...]]] = {
    "shallow": {
        "appeal": (0.92, 1.4, 0.35, -0.28, 0.26, -2.18),
        "error": (-0.11, -0.32),
        "hope_when_lost": (1.18, 1.74, -0.12, -1.0, -0.47, -2.27, -0.82, 0.95),
        "hope_when_drawn": (1.02, 2.17, -1.22, 0.0, -0.3, -1.18, 0.0, 0.0),
    },
    "deep": {
        "appeal": (0.76, 2.15, 1.78, 0.04, 0.46, -1.27),
        "error": (-0.42, -0.32),
        "hope_when_lost": (0.4, 2.11, -0.44, -2.3, -0.15, -0.89, -1.78, 0.73),
        "hope_when_drawn": (0.44, 2.26, -0.92, 0.0, -0.33, -1.3, 0.0, 0.0),
    },
    "sampler": {
        "appeal": (0.0, 0.88, 0.63, 0.31, 2.66, -0.26),
        "error": (-1.57, 0.59),
        "hope_when_lost": (-0.92, 3.52, -0.91, -0.93, -0.15, -2.73, -2.14, 1.06),
        "hope_when_drawn": (-0.41, 3.15, -1.03, 0.0, -0.3, -2.27, 0.0, 0.0),
    },
    "solver": {
        "appeal": (1.16, 1.39, 0.71, 0.49, 0.5, -2.09),
        "error": (-2.52, 3.86),
        "hope_when_lost": (-2.83, 3.53, 0.96, -0.82, -1.08, -1.07, -0.76, 0.07),
        "hope_when_drawn": (-2.86, 2.42, -0.17, 0.0, -0.76, -0.08, 0.0, 0.0),
    },
}
