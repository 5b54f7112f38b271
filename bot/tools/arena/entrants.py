"""From a player as typed on the command line to a player at the board."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from bot.agents import AGENT_NAMES, create_agent
from bot.board import Board
from bot.errors import MalformedError, UnsupportedError
from bot.tools.arena import kaggle
from bot.tools.arena.conditions import Conditions, conditions_for
from bot.tools.arena.dialects import DIALECTS, line_protocol
from bot.tools.arena.event import AGENT, KAGGLE, Entrant
from bot.tools.arena.players import AgentPlayer, CommandPlayer, Player

_LONGEST_DEFAULT_NAME = 40


class _Typed(NamedTuple):
    kind: str | None  # None for a command in the platform's protocol
    spec: str
    name: str
    name_is_given: bool = False


def parse_entrants(
    texts: Sequence[str],
    platform: str | None,
    clock: str | None,
    size: tuple[int, int] | None,
    note: Callable[[str], None],
) -> tuple[tuple[Entrant, ...], Conditions]:
    """Read each player or folder of players, and settle what they play under."""
    typed = [player for text in texts for player in _parse(text, note)]
    protocols = {player.kind for player in typed if player.kind in DIALECTS}
    if platform is None and len(protocols) == 1:
        (platform,) = protocols
    platform = platform or ("codingame" if "codingame" in protocols else "riddles")
    conditions = conditions_for(platform, clock, size)
    if "codingame" in protocols and (conditions.width, conditions.height) != (9, 7):
        raise UnsupportedError("a CodinGame bot plays on 9x7 only: add --size 9x7")

    entrants: list[Entrant] = []
    for kind, spec, stem, name_is_given in typed:
        if kind == AGENT:
            # A bad option or board size is an error now, not a forfeit in every game.
            create_agent(spec).prepare(Board((), conditions.width, conditions.height))
        name, copy = stem, 1
        while not name_is_given and any(name == entrant.name for entrant in entrants):
            copy += 1
            name = f"{stem} #{copy}"
        entrants.append(Entrant(name, kind or line_protocol(platform), spec))
    return tuple(entrants), conditions


def make_player(entrant: Entrant, seed: int) -> Player:
    if entrant.kind == AGENT:
        return AgentPlayer(entrant.spec, seed, entrant.name)
    if entrant.kind == KAGGLE:
        return kaggle.KagglePlayer(entrant.spec, entrant.name, seed)
    return CommandPlayer(entrant.spec, entrant.kind, entrant.name)


def _parse(text: str, note: Callable[[str], None]) -> list[_Typed]:
    named = not os.path.exists(text) and re.fullmatch(r"\s*([\w.-]+)=(.*)", text, re.DOTALL)
    name, spec = (named[1], named[2].strip()) if named else (None, text.strip())
    prefix, colon, rest = spec.partition(":")
    prefix = prefix.strip().lower()
    kind = None
    if prefix in AGENT_NAMES:
        kind = AGENT
    elif prefix in DIALECTS and (colon or not os.path.isdir(spec)):
        kind, spec = prefix, rest.strip()
        if not spec:
            wanted = "file" if kind == KAGGLE else "command"
            raise MalformedError(f"player {text!r}: a {wanted} must follow {prefix}:")
    if kind != AGENT and os.path.isdir(spec) and not shutil.which(spec):
        if name:
            raise UnsupportedError(f"player {text!r}: a folder's players take their files' names")
        if players := list(_folder(Path(spec), kind, note)):
            return players
        raise UnsupportedError(f"the folder {spec} holds no .py, .tar.gz or program")
    label = name or _shorten(spec)
    if kind is None and _is_submission(spec):
        kind = KAGGLE
    if kind == KAGGLE:
        _check_submission(spec)
    elif kind in DIALECTS and _is_script(Path(spec)) and _is_submission(spec):
        spec = _python_command(spec)
    elif kind is None and not _starts_with_program(spec):
        raise UnsupportedError(_explain_refusal(text))
    return [_Typed(kind, spec, label, name is not None)]


def _folder(folder: Path, kind: str | None, note: Callable[[str], None]) -> Iterator[_Typed]:
    """A file that cannot be loaded still enters, and forfeits: it must not stop a whole class."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "__")):
            continue
        name = re.sub(r"(?i)\.(py|tar\.gz|tgz)$", "", path.name)
        file = path / "main.py" if (path / "main.py").is_file() else path
        if kind != KAGGLE and _runs_as_program(file):
            yield _Typed(kind, shlex.quote(os.path.join(".", file)), name)
        elif kind in (None, KAGGLE) and file.is_file() and _has_submission_suffix(str(file)):
            yield _Typed(KAGGLE, str(file), name)
        elif _is_script(file):
            yield _Typed(kind, _python_command(file), name)
        else:
            note(f"Passing over {path}, which is not a player")


def _is_submission(spec: str) -> bool:
    file = kaggle.split_function(spec)[0]
    if not _has_submission_suffix(file):
        return False
    if os.path.isfile(file):
        program = shutil.which(spec)
        return not (program and _runs_as_program(Path(program)))
    return "=" not in spec and not _starts_with_program(spec)


def _has_submission_suffix(file: str) -> bool:
    return file.lower().endswith(kaggle.SUFFIXES)


def _is_script(file: Path) -> bool:
    return file.suffix.lower() == ".py" and os.path.isfile(file)


def _python_command(script: str | Path) -> str:
    return shlex.join(["python3", os.path.join(".", script)])


def _runs_as_program(file: Path) -> bool:
    """The mode alone does not tell: on a Windows drive or a memory stick, every file has `x`."""
    if not (file.is_file() and os.access(file, os.X_OK)):
        return False
    with open(file, "rb") as stream:
        return not file.suffix or stream.read(4).startswith((b"#!", b"\x7fELF", b"MZ"))


def _check_submission(spec: str) -> None:
    file = kaggle.split_function(spec)[0]
    if not os.path.isfile(file):
        raise UnsupportedError(f"there is no file {file!r} to load as a Kaggle agent")
    if kaggle.is_archive(file):
        with tempfile.TemporaryDirectory() as folder:
            kaggle.unpack(file, folder)


def _starts_with_program(command: str) -> bool:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise MalformedError(f"player {command!r}: {str(error).lower()}") from None
    return bool(words) and shutil.which(words[0]) is not None


def _explain_refusal(text: str) -> str:
    if re.match(r"[^=:/]*[^\w.=:/-][^=:/]*=", text.strip()) and " -" not in text.partition("=")[0]:
        return (
            f"player {text!r}: a name before = may have only letters, digits, _, . and -,"
            " as in my-bot=easy"
        )
    return (
        f"player {text!r} is neither an agent ({', '.join(AGENT_NAMES)}), a .py or .tar.gz file,"
        " a folder nor a program that can be run; write riddles:COMMAND to pass it to the shell"
        " unchecked"
    )


def _shorten(spec: str) -> str:
    if len(spec) <= _LONGEST_DEFAULT_NAME:
        return spec
    return "..." + spec[3 - _LONGEST_DEFAULT_NAME :]  # commands tend to differ at the end
