"""From a player as typed on the command line to a player at the board."""

from __future__ import annotations

import re
import shlex
import shutil
from collections.abc import Sequence

from bot.agents import AGENT_NAMES, create_agent
from bot.arena.conditions import Conditions, conditions_for
from bot.arena.dialects import DIALECTS
from bot.arena.event import AGENT, Entrant
from bot.arena.players import AgentPlayer, CommandPlayer, Player
from bot.board import Board
from bot.errors import MalformedError, UnsupportedError
from bot.limits import Limit

_LONGEST_DEFAULT_NAME = 40


def parse_entrants(
    texts: Sequence[str], platform: str | None, clock: str | None, size: tuple[int, int] | None
) -> tuple[tuple[Entrant, ...], Conditions]:
    """Read each [NAME=]AGENT or [NAME=][PROTOCOL:]COMMAND, and settle what they play under."""
    parsed = [_parse(text) for text in texts]
    protocols = {kind for _, kind, _ in parsed if kind in DIALECTS}
    if platform is None and len(protocols) == 1:
        (platform,) = protocols
    platform = platform or ("codingame" if "codingame" in protocols else "riddles")
    conditions = conditions_for(platform, clock, size)
    if "codingame" in protocols and (conditions.width, conditions.height) != (9, 7):
        raise UnsupportedError("a CodinGame bot plays on 9x7 only: add --size 9x7")
    for _, kind, spec in parsed:
        if kind == AGENT:
            # A bad option or board size is an error now, not a forfeit in every game.
            create_agent(spec).choose(Board((), conditions.width, conditions.height), Limit(0))

    names: list[str] = []
    for given, _, spec in parsed:
        name = stem = given or _shorten(spec)
        copy = 1
        while not given and name in names:
            copy += 1
            name = f"{stem} #{copy}"
        names.append(name)
    entrants = tuple(
        Entrant(name, kind or platform, spec)
        for name, (_, kind, spec) in zip(names, parsed, strict=True)
    )
    return entrants, conditions


def make_player(entrant: Entrant, seed: int) -> Player:
    if entrant.kind == AGENT:
        return AgentPlayer(entrant.spec, seed, entrant.name)
    return CommandPlayer(entrant.spec, entrant.kind, entrant.name)


def _parse(text: str) -> tuple[str | None, str | None, str]:
    """The name if given, the kind unless the platform decides it, and the spec."""
    named = re.fullmatch(r"\s*([\w.-]+)=(.*)", text, re.DOTALL)
    name, spec = (named[1], named[2].strip()) if named else (None, text.strip())
    prefix, _, rest = spec.partition(":")
    prefix = prefix.strip().lower()
    if prefix in AGENT_NAMES:
        return name, AGENT, spec
    if prefix in DIALECTS:
        if not rest.strip():
            raise MalformedError(f"player {text!r}: a command must follow {prefix}:")
        return name, prefix, rest.strip()
    if not _starts_with_program(spec):
        raise UnsupportedError(
            f"player {text!r} is neither an agent ({', '.join(AGENT_NAMES)}) nor a program that"
            " can be run; write riddles:COMMAND to pass it to the shell unchecked"
        )
    return name, None, spec


def _starts_with_program(command: str) -> bool:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise MalformedError(f"player {command!r}: {str(error).lower()}") from None
    return bool(words) and shutil.which(words[0]) is not None


def _shorten(spec: str) -> str:
    if len(spec) <= _LONGEST_DEFAULT_NAME:
        return spec
    return "..." + spec[3 - _LONGEST_DEFAULT_NAME :]  # commands tend to differ at the end
