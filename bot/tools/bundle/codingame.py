"""The upload for CodinGame: the native player as one C file, made from its Cython sources."""

from __future__ import annotations

import re
import subprocess
import textwrap
import zlib
from pathlib import Path

from bot.board import Board
from bot.engine import Engine
from bot.tools.arena.conditions import PLATFORMS
from bot.tools.arena.uploads import SITE_COMPILER, SITE_FLAGS, find_compiler
from bot.tools.bundle.books import choose_books, describe
from bot.tools.bundle.contents import ROOT
from bot.tools.bundle.rules import BundleError, require
from bot.tools.bundle.target import Settings, Target, Upload
from bot.tools.bundle.to_c import macros_of, translate
from bot.tools.bundle.trial import play_program
from bot.tools.files import Kind
from engine_ext.builds import builds
from engine_ext.networks import NetworkFileError, read_network
from openings import EstimateBook

CONDITIONS = PLATFORMS["codingame"]
MAX_CHARACTERS = 100_000
TABLE_MB = 128
_MOST_TABLE_MB = 256
USUAL_MS = 70  # of 100; the rest is half as much again as the longest stall, reported or measured
_MOST_MS = 95
_SIZE = CONDITIONS.width, CONDITIONS.height
_PLACE = "CodinGame's C file"
_DATA_LINE_CHARACTERS = 500
_SEAL = b"// CRC-32 of the above, by which `fourcast bundle` spares an edited file: "


def build(settings: Settings) -> Upload:
    _refuse_the_rest(settings)
    books = choose_books(settings, shipped="9x7.estimates")
    if not books:
        raise BundleError("the 9x7 book is not installed; build one, and give it with --book")
    book = next(iter(books.values()))
    if not isinstance(book.file, EstimateBook) or book.file.rules != CONDITIONS.rules:
        raise BundleError(f"{_PLACE} takes a 9x7 book of estimates, not the {book.description}")
    try:
        data = {"NETWORK": read_network(*_SIZE), "BOOK": book.file.lines}
    except NetworkFileError as error:
        raise BundleError(str(error)) from None

    share = float(settings.options.get("time", USUAL_MS)) / CONDITIONS.clock.move_ms
    (player,) = (b for b in builds() if b.size == _SIZE)
    macros = macros_of([*player.core_flags, "-DFC_LEAN"]) | {
        "TABLE_MB": str(int(settings.options.get("table_mb", TABLE_MB))),
        "FIRST_SECONDS": f"{share * CONDITIONS.clock.start_ms / 1000:g}",
        "LATER_SECONDS": f"{share * CONDITIONS.clock.move_ms / 1000:g}",
    }
    main = (ROOT / "engine_ext/hosts/codingame.c").read_text("utf-8").replace("    ", "\t")
    code = translate(ROOT, ["engine_ext.core.api"], macros, main)
    strings = "\n".join(map(_pack, data, data.values()))
    text = main.replace("/* The player. */", f"{_tight(code)}\n{strings}")
    engine = "the native player in C: network, search and exact solver"
    return Upload(_sealed(text.encode()), engine, describe(books), settings.agent)


def _refuse_the_rest(settings: Settings) -> None:
    options = {f"{key}={value}" for key, value in settings.options.items()} - {"traps=off"}
    refused = [settings.agent_name] * (settings.agent_name != "perfect")
    refused += sorted(each for each in options if not each.startswith(("table_mb=", "time=")))
    refused += ["--fallback"] * settings.fallback
    if refused:
        raise BundleError(f"{_PLACE} cannot carry {refused[0]}: only perfect, time and table_mb")
    if int(settings.options.get("time", 0)) > _MOST_MS:
        raise BundleError(f"a turn on CodinGame is 100 ms, so time={_MOST_MS} is the most")
    if int(settings.options.get("table_mb", 0)) > _MOST_TABLE_MB:
        raise BundleError(f"{_PLACE} has time to clear table_mb={_MOST_TABLE_MB} at most")


def _tight(code: str) -> str:
    """Its names, lines and indents stay. Spare spaces give way to the data."""
    spare = re.compile(r"(?<=[\w)\](\[{},;]) (?=[^\w\s])|(?<=[^\w\s]) (?=[\w()\[\]{}])")
    lines = code.split("\n")
    return "\n".join(line if line.startswith("#") else spare.sub("", line) for line in lines)


def _rice_code(data: bytes) -> str:
    """Signed bytes in few bits where they are small, as `unpack` in codingame.c reads them."""
    codes, recent = [], 0
    for signed in memoryview(data).cast("b"):
        number, low_bits = max(2 * signed, -2 * signed - 1), (recent >> 5).bit_length()
        high, low = divmod(number, 1 << low_bits)
        codes.append("0" * high + f"{1 << low_bits | low:b}")
        recent += number - (recent >> 4)
    return "".join(codes)


def _pack(name: str, data: bytes) -> str:
    """Data as Chinese and Korean characters, which the site counts as one each."""
    bits = _rice_code(data)
    values = (int(bits[start : start + 15].ljust(15, "0"), 2) for start in range(0, len(bits), 15))
    text = "".join(chr(value + (0x3400 if value < 0x6C00 else 0x4000)) for value in values)
    lines = "\n".join(f'u"{line}"' for line in textwrap.wrap(text, _DATA_LINE_CHARACTERS) or [""])
    return f"enum {{ {name}_BYTES = {len(data)} }};\nstatic const uint16_t {name}[] =\n{lines};"


def compile_program(compiler: str, source: Path, *flags: str) -> Path:
    program = source.with_suffix("")
    command = [compiler, str(source), "-o", str(program), *SITE_FLAGS, *flags]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    # Only the site's compiler has a say on warnings. Without AVX it adds a note on old versions.
    warned = "warning" in done.stderr and compiler.endswith(SITE_COMPILER)
    found = f"{compiler}: {done.stderr[:600]}"
    require(not (done.returncode or warned), "it compiles without a warning", found)
    return program


def check(upload: bytes, settings: Settings, folder: Path) -> str:
    compiler = find_compiler()
    if compiler is None:
        return "only its size: no C compiler was found to compile and play it with"
    source = folder / "bot.c"
    has_avx2 = "avx2" in Engine(table_mb=1).kernel_name(Board())
    source.write_bytes(upload if has_avx2 else upload.replace(b"USE_AVX2 1", b"USE_AVX2 0"))
    trial = play_program([compile_program(compiler, source)], CONDITIONS)
    return f"compiled by {Path(compiler).name}, and a game (kernel {trial.kernel})"


def _sealed(text: bytes) -> bytes:
    return text + b"%s%08x\n" % (_SEAL, zlib.crc32(text))


def _is_ours(path: Path) -> bool:
    """Whether it is as `bundle` left it. The first release's files have no seal."""
    with open(path, "rb") as file:
        data = file.read(4 * MAX_CHARACTERS)
    text, seal, _ = data.partition(_SEAL)
    return _sealed(text) == data if seal else b"`fourcast bundle` translated the player" in data


TARGET = Target(
    "fourcast-codingame.c",
    Kind("an unedited CodinGame upload", _is_ours),
    build,
    check,
    "choose C in the Connect 4 editor, paste the whole file, and submit it",
    MAX_CHARACTERS,
    "characters",
)
