"""What an upload holds: the installed folders that a match uses."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from bot.tools.bundle.rewriting import strip_types

Files = dict[str, bytes]

PACKAGES = ("bot", "engine_ext", "openings")
PARTS = Path(__file__).with_name("parts")
ROOT = Path(__file__).parents[3]
_NOT_WEIGHTS = (".py", ".pyc", ".pyi", ".pyx", ".pxd", ".h", ".so", ".typed", ".csv", "")


def installed(package: str, pattern: str) -> dict[str, Path]:
    """A package's files, by their names in an upload, but for what only builds or trains it."""
    found = {path.relative_to(ROOT).as_posix(): path for path in (ROOT / package).rglob(pattern)}
    return {n: found[n] for n in sorted(found) if not re.match("engine_ext/(training|builds)", n)}


def module_text(path: Path) -> str:
    return strip_types(path.read_text(encoding="utf-8"))


def match_modules() -> dict[str, Path]:
    """All of engine_ext and openings, and the files and folders of bot that a match starts with.

    Folders come whole, since their modules are chosen by name at run time.
    """
    ours = installed("bot", "*.py")
    modules = installed("engine_ext", "*.py") | installed("openings", "*.py")
    pending = ["__init__", "match"]
    while pending:
        entry = pending.pop()
        for name in [name for name in ours if re.match(rf"bot/{entry}\b", name)]:
            modules[name] = ours.pop(name)
            pending += _imported_from_bot(module_text(modules[name]))
    return modules


def match_files() -> Files:
    """The modules of a match, and the weights that its searches read."""
    weights = installed("engine_ext", "*").items()
    files = {n: path.read_bytes() for n, path in weights if path.suffix not in _NOT_WEIGHTS}
    return files | {name: module_text(path).encode() for name, path in match_modules().items()}


def entry_point(part: str, agent: str) -> str:
    """The program that an upload starts with, playing `agent`."""
    return module_text(PARTS / part).replace('AGENT = "perfect"', f"AGENT = {agent!a}")


def imported_modules(statement: ast.AST) -> Iterator[str]:
    """What an import may load: `from a import b` gives a and a.b."""
    if isinstance(statement, ast.Import):
        yield from (alias.name for alias in statement.names)
    elif isinstance(statement, ast.ImportFrom) and statement.module:
        yield statement.module
        yield from (f"{statement.module}.{alias.name}" for alias in statement.names)


def _imported_from_bot(text: str) -> set[str]:
    modules = (module for node in ast.parse(text).body for module in imported_modules(node))
    return {module.split(".")[1] for module in modules if module.startswith("bot.")}
