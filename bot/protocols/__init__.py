"""One module a platform: what its referee says to messages, and actions to replies."""

from __future__ import annotations

from bot.protocols.codingame import CodinGameWire, is_codingame_greeting
from bot.protocols.messages import Wire
from bot.protocols.riddles import RiddlesWire

PROTOCOL_NAMES = ("riddles", "theaigames", "codingame")


def open_wire(protocol: str | None, first_line: str) -> Wire:
    """The reader for the named protocol or, with no name, for the one that starts this way."""
    if protocol == "codingame" or (protocol is None and is_codingame_greeting(first_line)):
        return CodinGameWire()
    return RiddlesWire()
