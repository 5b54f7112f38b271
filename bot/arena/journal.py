"""Appending to an arena file so that a kill at any moment loses no finished game."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import BinaryIO

from bot.arena.event import Event
from bot.arena.game import Game
from bot.arena.gamefile import MAX_FILE_BYTES, event_line, game_line, parse_arena
from bot.errors import MalformedError, ResourceError, UnsupportedError
from bot.textfile import decode

_DIFFERENCES = {
    "entrants": "players",
    "conditions": "platform, board or clock",
    "gauntlet": "pairings",
    "seed": "seed",
    "openings": "openings",
}


class Journal:
    """An event's file, open for appending. `games` holds what it has, by number."""

    def __init__(self, stream: BinaryIO, path: str, event: Event) -> None:
        self.event = event
        self.games: dict[int, Game] = {}
        self._stream = stream
        header = event_line(event)
        stream.seek(0)
        data = stream.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise UnsupportedError(f"{path} is over {MAX_FILE_BYTES // 1_000_000} MB")
        if header.encode().startswith(data):  # new, or killed before its first game
            self._write(header[len(data) :])
            return
        found = parse_arena(decode(data), f"{path}: ")
        if b"\0" in data[:4] or b"\n" not in data:
            raise MalformedError(f"{path} was saved in another form; make it UTF-8 lines to resume")
        for field in fields(event):
            if getattr(found.event, field.name) != getattr(event, field.name):
                raise UnsupportedError(
                    f"{path} holds another event, which differs in its"
                    f" {_DIFFERENCES[field.name]}; choose another --out"
                )
        self.games = {game.number: game for game in found.games}
        if found.torn:
            stream.truncate(data.rfind(b"\n") + 1)
        elif not data.endswith(b"\n"):
            self._write("\n")

    def append(self, game: Game) -> None:
        self._write(game_line(game, self.event.conditions.width))
        self.games[game.number] = game

    def _write(self, text: str) -> None:
        self._stream.write(text.encode())
        self._stream.flush()
        os.fsync(self._stream.fileno())


@contextmanager
def open_journal(path: str, event: Event) -> Iterator[Journal]:
    """Create the file or pick it up where it stopped, and keep other arenas out of it."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise UnsupportedError(f"{path} is not a regular file")
    with open(path, "a+b") as stream:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                if error.errno == errno.EWOULDBLOCK:  # other errors: a file system without locks
                    raise ResourceError(f"another arena is writing to {path}") from None
        yield Journal(stream, path, event)
