"""The weights of the terms in bot/agents/fallible.py."""

APPEAL = (0.3, 0.8, 1.0, 1.5, 0.8, 2.0, -0.5)
ERROR = (-1.0, 0.5)
HOPE_WHEN_LOST = (-0.8, 1.2, -0.2, -0.3, -2.0, -3.0)
HOPE_WHEN_DRAWN = (-0.3, 1.2, -0.2, -0.2, 0.0, -2.0)
