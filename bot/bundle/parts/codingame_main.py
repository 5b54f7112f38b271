"""The entry point."""

from __future__ import annotations

import sys

from bot.agents.base import Setup
from bot.agents.options import Options
from bot.agents.perfect import PerfectAgent
from bot.match import play_match


def main() -> int:
    agent = PerfectAgent(Options("perfect", "traps=off"), Setup(None, 1, None, None))
    return play_match(agent, "codingame", verbose=True)


if __name__ == "__main__":
    sys.exit(main())
