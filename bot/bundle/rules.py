"""A platform's rules for uploads."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bot.bundle.contents import Files
from bot.errors import FourcastError


class BundleError(FourcastError):
    """An upload that cannot be made, or that would break a rule of its platform."""


@dataclass(frozen=True)
class Findings:
    """What checking an upload showed, in words for the user."""

    size: str
    engine: str
    checked: str


@dataclass(frozen=True)
class Target:
    """How to make one platform's upload, and how to check its bytes in an empty folder."""

    file_name: str
    build: Callable[[], bytes]
    check: Callable[[bytes, Path], Findings]
    how_to_upload: str


def require(holds: bool, rule: str, found: str) -> None:
    if not holds:
        raise BundleError(f"broken rule: {rule}; {found}")


def require_size(size: int, most: int, unit: str) -> str:
    """Check a size against the platform's limit, and describe it."""
    require(size <= most, f"an upload has at most {most:,} {unit}", f"this has {size:,}")
    return f"{size:,} {unit}, of at most {most:,}"


def require_grammar(files: Files, version: tuple[int, int]) -> None:
    for name, data in files.items():
        if name.endswith(".py"):
            try:
                ast.parse(data, name, feature_version=version)
            except SyntaxError as error:
                rule = f"an upload runs on Python {version[0]}.{version[1]}"
                require(False, rule, f"{name}, line {error.lineno}: {error.msg}")
