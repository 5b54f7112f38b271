"""The options that `arena` and `audit` share."""

from __future__ import annotations

import argparse

from bot.arena.conditions import PLATFORMS, Conditions
from bot.arena.entrants import parse_entrants
from bot.arena.event import Entrant
from bot.cli.options import board_size, non_negative_int, positive_int
from bot.jobs import available_cores


def add_referee_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "players",
        nargs="*",
        action="extend",
        metavar="PLAYER",
        help="an agent, such as alphabeta:depth=6, or a shell command, such as './bot' or"
        " 'codingame:python bot.py'; NAME= in front names it",
    )
    parser.add_argument(
        "--agent",
        dest="players",
        action="append",
        metavar="NAME[:key=value,...]",
        help="the same as naming the agent as a PLAYER",
    )
    parser.add_argument(
        "--platform",
        choices=list(PLATFORMS),
        help="whose board, clock and protocol (default: the commands' own, else riddles)",
    )
    parser.add_argument(
        "--clock", help="BANK+INCREMENT or FIRST/LATER in seconds (default: the platform's)"
    )
    parser.add_argument("--size", type=board_size, metavar="WxH", help="default: the platform's")
    parser.add_argument("--seed", type=non_negative_int, default=0, metavar="N", help="default: 0")
    parser.add_argument(
        "--workers",
        type=positive_int,
        default=available_cores(),
        metavar="N",
        help="games at a time (default: one a core)",
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="play on this Dask cluster")


def entrants_from(args: argparse.Namespace) -> tuple[tuple[Entrant, ...], Conditions]:
    return parse_entrants(args.players or [], args.platform, args.clock, args.size)
