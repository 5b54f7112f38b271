"""This file speaks CodinGame's protocol alone."""

from __future__ import annotations

from bot.protocols.codingame import CodinGameWire


def open_wire(protocol: str | None, first_line: str) -> CodinGameWire:
    return CodinGameWire()
