"""The entry point of `fourcast` and `python -m bot`."""

from __future__ import annotations

import os
import sys

from bot.agents import create_agent
from bot.match.loop import play_match
from bot.match.report import Reporter


def main() -> int:
    if sys.stderr is None:
        # `print` would fall back on stdout, where a stray line loses the game.
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115 (open until the process ends)
    # Start-up counts against the first move, so a plain match loads no option parser.
    if len(sys.argv) > 1:
        from bot import cli

        return cli.main(sys.argv[1:])

    return play_match(create_agent("perfect", warn=Reporter().warn))


if __name__ == "__main__":
    sys.exit(main())
