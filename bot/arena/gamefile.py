"""The arena file: JSON Lines, with the event on the first line and then one game a line."""

from __future__ import annotations

import json
import re
from dataclasses import asdict, dataclass
from os import PathLike
from typing import Any

from bot.arena.conditions import MAX_CLOCK_MS, PLATFORMS, Clock, Conditions
from bot.arena.event import AGENT, MAX_GAMES, Entrant, Event
from bot.arena.game import CAUSES, Forfeit, Game, Turn
from bot.arena.rules import STEAL, Position
from bot.board import move_string
from bot.errors import FourcastError, IllegalError, MalformedError, UnsupportedError
from bot.textfile import read_text

FORMAT = "fourcast-arena"
VERSION = 1
MAX_FILE_BYTES = 1_000_000_000
_NONE = type(None)


@dataclass(frozen=True)
class ArenaFile:
    event: Event
    games: tuple[Game, ...]  # by number, though the file has them in the order that they ended
    torn: bool = False  # whether a half-written last line was passed over


def is_arena_text(text: str) -> bool:
    return re.match(rf'\s*\{{[^\n]*"format"\s*:\s*"{FORMAT}"', text[: 1 << 20]) is not None


def read_arena(path: str | PathLike[str]) -> ArenaFile:
    return parse_arena(read_text(path, MAX_FILE_BYTES), f"{path}: ")


def parse_arena(text: str, prefix: str = "") -> ArenaFile:
    """Read decoded text and replay every game. Errors start with `prefix` and name the line."""
    if not is_arena_text(text):
        raise MalformedError(f"{prefix}not an arena file: it does not start with a {FORMAT} line")
    lines = text.split("\n")
    event = None
    games: dict[int, Game] = {}
    torn = False
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            try:
                fields = json.loads(line)
            except (ValueError, RecursionError):
                if torn := event is not None and number == len(lines):
                    break
                raise MalformedError("it is not one whole JSON object") from None
            if event is None:
                event = _event_from(fields)
                continue
            game = _game_from(fields, event)
            if games.setdefault(game.number, game) is not game:
                raise MalformedError(f"game {game.number} appears twice")
        except FourcastError as error:
            raise type(error)(f"{prefix}line {number}: {error}") from None
    assert event is not None
    return ArenaFile(event, tuple(games[number] for number in sorted(games)), torn)


def event_line(event: Event) -> str:
    return _line(
        format=FORMAT,
        version=VERSION,
        **asdict(event.conditions),
        players=[asdict(entrant) for entrant in event.entrants],
        gauntlet=event.gauntlet,
        seed=event.seed,
        openings=event.openings,
    )


def game_line(game: Game, width: int) -> str:
    return _line(
        game=game.number,
        players=game.players,
        winner=game.winner,
        moves=move_string(game.moves, width),
        opening=game.opening,
        turns=[_turn_fields(turn) for turn in game.turns],
        forfeit=asdict(game.forfeit) if game.forfeit else None,
    )


def _line(**fields: object) -> str:
    return json.dumps(fields, separators=(",", ":")) + "\n"


def _turn_fields(turn: Turn) -> dict[str, object]:
    fields = asdict(turn)
    if turn.rejected is None:
        del fields["rejected"]
    return fields


def _field(fields: object, key: str, *types: type) -> Any:
    """A value of exactly one of the types, so that `true` is not taken for 1."""
    if not isinstance(fields, dict):
        raise MalformedError(f'expected an object with "{key}"')
    value = fields.get(key)
    if type(value) not in types:
        raise MalformedError(f'"{key}" is {"of the wrong type" if key in fields else "missing"}')
    return value


def _choice(fields: object, key: str, *choices: object) -> Any:
    value = _field(fields, key, *map(type, choices))
    if value not in choices:
        raise MalformedError(f'"{key}" must be one of {", ".join(map(json.dumps, choices))}')
    return value


def _event_from(fields: object) -> Event:
    version = _field(fields, "version", int)
    if version != VERSION:
        raise UnsupportedError(f"the format is version {version}; this Fourcast reads {VERSION}")
    clock = _field(fields, "clock", dict)
    conditions = Conditions(
        _choice(fields, "platform", *PLATFORMS),
        _field(fields, "width", int),
        _field(fields, "height", int),
        Clock(
            _field(clock, "start_ms", int),
            _field(clock, "move_ms", int),
            _field(clock, "banked", bool),
        ),
    )
    entrants = tuple(
        Entrant(
            _field(player, "name", str),
            _choice(player, "kind", AGENT, *PLATFORMS),
            _field(player, "spec", str),
        )
        for player in _field(fields, "players", list)
    )
    return Event(
        entrants,
        conditions,
        _field(fields, "gauntlet", bool),
        _field(fields, "seed", int),
        _field(fields, "openings", str),
    )


def _game_from(fields: object, event: Event) -> Game:
    if isinstance(fields, dict) and "format" in fields:
        raise MalformedError("a second event starts here; keep each in a file of its own")
    number = _field(fields, "game", int)
    if not 1 <= number <= MAX_GAMES:
        raise MalformedError(f'"game" must be from 1 to {MAX_GAMES}')
    first, second = (entrant.name for entrant in event.seating(number))
    if _field(fields, "players", list) != [first, second]:
        raise MalformedError(f"game {number} should be {first!r} against {second!r}")
    opening = tuple(_field(fields, "opening", list))
    if not all(type(column) is int and column >= 0 for column in opening):
        raise MalformedError('"opening" must hold column numbers')
    forfeit = _field(fields, "forfeit", dict, _NONE)
    game = Game(
        (first, second),
        opening,
        tuple(map(_turn_from, _field(fields, "turns", list))),
        _choice(fields, "winner", 0, 1, None),
        None if forfeit is None else _forfeit_from(forfeit),
        number,
    )
    _replay(game, event.conditions)
    if _field(fields, "moves", str) != move_string(game.moves, event.conditions.width):
        raise IllegalError('"moves" does not match "opening" and "turns"')
    return game


def _turn_from(fields: object) -> Turn:
    ms, allowed_ms = _field(fields, "ms", int, float), _field(fields, "allowed_ms", int)
    if not (0 <= ms < 1e12 and 0 <= allowed_ms <= MAX_CLOCK_MS):
        raise MalformedError("a turn's time is out of range")
    return Turn(
        _choice(fields, "seat", 0, 1),
        _field(fields, "action", int, _NONE),
        ms,
        allowed_ms,
        _field(fields, "rejected", str, _NONE),
    )


def _forfeit_from(fields: object) -> Forfeit:
    return Forfeit(
        _choice(fields, "seat", 0, 1),
        _choice(fields, "cause", *CAUSES),
        _field(fields, "detail", str),
        _field(fields, "stderr", str),
    )


def _replay(game: Game, conditions: Conditions) -> None:
    position = Position(conditions.width, conditions.height)
    try:
        for column in game.opening:
            position.play(column)
        for turn in game.turns:
            if turn.seat != position.seat:
                raise IllegalError(f"it is not seat {turn.seat}'s turn")
            if turn.action == STEAL and not conditions.steal:
                raise IllegalError(f"{conditions.platform} has no steal")
            if turn.action is not None:
                position.play(turn.action)
    except IllegalError as error:
        raise IllegalError(f"move {len(position.actions) + 1}: {error}") from None
    if game.forfeit:
        fits = not position.is_over and game.forfeit.seat == position.seat
        fits = fits and game.winner == 1 - position.seat
    else:
        fits = position.is_over and game.winner == position.winner
    if not fits:
        raise IllegalError("the result does not follow from the moves")
