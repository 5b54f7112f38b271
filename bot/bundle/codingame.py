"""The upload for CodinGame: one readable Python file."""

from __future__ import annotations

import platform
import sys
from pathlib import Path

from bot import __version__
from bot.arena.conditions import PLATFORMS
from bot.bundle.rules import Findings, Target, require, require_grammar, require_size
from bot.bundle.single_file import join_modules
from bot.bundle.strip import strip_docstrings
from bot.bundle.trial import LineReferee, play_trial

MAX_CHARACTERS = 100_000
MAX_MEMORY_BYTES = 768_000_000
_LONGEST_READABLE_LINE = 140

_HEADER = f'''"""Fourcast {__version__} for CodinGame's Connect 4: 9 columns, 7 rows, and STEAL.

`fourcast bundle --target codingame` made this from the modules named in the banners below,
leaving out their annotations, most docstrings and whatever a match here cannot reach.
"""
'''
_STAND_INS = {
    "bot.protocols": "bot.bundle.parts.no_other_protocols",
    "engine_ext": "bot.bundle.parts.no_native",
    "openings": "bot.bundle.parts.no_books",
}
_LEFT_OUT = ("bot.agents.alphabeta", "bot.agents.traps", "engine_ext.fallback_linear")


def build() -> bytes:
    code = join_modules("bot.bundle.parts.codingame_main", _STAND_INS, _LEFT_OUT)
    return f"{_HEADER}\n{strip_docstrings(code)}".encode()


def check(upload: bytes, folder: Path) -> Findings:
    text = upload.decode()
    size = require_size(_length(text), MAX_CHARACTERS, "characters")
    for number, line in enumerate(text.split("\n"), 1):
        readable = line.isprintable() and len(line) <= _LONGEST_READABLE_LINE
        require(readable, "an upload is plain, readable source", f"line {number} is not")
    main = folder / "main.py"
    require_grammar({main.name: upload}, (3, 10))
    main.write_bytes(upload)

    trial = play_trial(sys.executable, [main], LineReferee(PLATFORMS["codingame"]), (9, 7))
    peak = trial.peak_bytes or 0
    require(peak <= MAX_MEMORY_BYTES, "a bot uses at most 768 MB", f"this used {peak:,} bytes")
    engine = "the Python fallback, since CodinGame allows no native code"
    return Findings(size, engine, f"a game on Python {platform.python_version()}")


def _length(text: str) -> int:
    """In UTF-16 units, as the site counts."""
    return len(text.encode("utf-16-le")) // 2


TARGET = Target(
    "fourcast-codingame.py",
    build,
    check,
    "choose Python 3 in the Connect 4 editor, paste the whole file, and submit it to the arena",
)
