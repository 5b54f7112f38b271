"""The upload for CodinGame: one readable Python file."""

from __future__ import annotations

import platform
import re
import sys
from dataclasses import replace
from pathlib import Path

from bot.tools.arena.conditions import PLATFORMS
from bot.tools.bundle.books import choose_books, describe
from bot.tools.bundle.contents import PARTS, entry_point, match_modules, module_text
from bot.tools.bundle.rules import BundleError, require
from bot.tools.bundle.single_file import join_modules
from bot.tools.bundle.target import Settings, Target, Upload
from bot.tools.bundle.trial import ISOLATION, play_program
from openings import EstimateBook

CONDITIONS = PLATFORMS["codingame"]
MAX_CHARACTERS = 100_000
_LONGEST_READABLE_LINE = 140

_PLACE = "CodinGame's Python file"
_STAND_INS = {
    "engine_ext": "no_native.py",
    "bot.protocols": "no_other_protocols.py",
    "openings": "no_books.py",
}
# Imported only for the native kernel or for other boards.
_LEFT_OUT = ("bot.agents.traps", "engine_ext.player", "engine_ext.fallback.linear")


def build(settings: Settings) -> Upload:
    settings.check_fits(_PLACE, "codingame", has_kernel=False)
    if settings.book is not None:
        raise BundleError(f"{_PLACE} has no room for the book {settings.book}; give -o bot.c")
    if settings.agent_name == "perfect":
        settings = replace(settings, options={"traps": "off", **settings.options})
    books = choose_books(settings, shipped="9x7.estimates")
    first_discs = [b.file.first_discs for b in books.values() if isinstance(b.file, EstimateBook)]
    code = _program(settings, first_discs[0] if first_discs else {})
    engine = "the Python fallback; `-o bot.c` gives the native player, in C"
    book = "the first moves of " * bool(books) + describe(books)
    return Upload(code.encode(), engine, book, settings.agent)


def _program(settings: Settings, first_discs: dict[int, int]) -> str:
    paths = {
        name.removesuffix(".py").removesuffix("/__init__").replace("/", "."): path
        for name, path in match_modules().items()
    } | {name: PARTS / part for name, part in _STAND_INS.items()}
    sources = {name: module_text(paths[name]) for name in paths if not name.startswith(_LEFT_OUT)}
    sources["openings"] = sources["openings"].replace("DISCS = {}", f"DISCS = {first_discs}")
    main = entry_point("codingame_main.py", settings.agent)
    chosen_by_name = [f"bot.agents.{settings.agent_name}"]
    code = main.replace("# The modules.", join_modules(sources, chosen_by_name, main))
    code = re.sub(r"(?m)^ *\([-\d, ]+\),$", lambda numbers: numbers[0].replace(", ", ","), code)
    return re.sub(r"(?m)^(    )+", lambda run: "\t" * (len(run[0]) // 4), code)


def check(upload: bytes, settings: Settings, folder: Path) -> str:
    for number, line in enumerate(upload.decode().split("\n"), 1):
        readable = line.lstrip().isprintable() and len(line) <= _LONGEST_READABLE_LINE
        require(readable, "an upload is plain, readable source", f"line {number} is not")
    main = folder / "main.py"
    main.write_bytes(upload)
    play_program([sys.executable, *ISOLATION, main], CONDITIONS)
    return f"a game on Python {platform.python_version()}"


_HOW_TO_UPLOAD = "choose Python 3 in the Connect 4 editor, paste the whole file, and submit it"
TARGET = Target("fourcast-codingame.py", build, check, _HOW_TO_UPLOAD, MAX_CHARACTERS, "characters")
