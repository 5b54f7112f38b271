"""Fourcast for riddles.io. Made by `fourcast bundle --target riddles`."""

from __future__ import annotations

import os
import sys

AGENT = "perfect"

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))

    from bot.agents import create_agent
    from bot.match.loop import play_match

    sys.exit(play_match(create_agent(AGENT), verbose=True))
