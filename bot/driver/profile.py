"""A site's profile: the selectors that find its board."""

from __future__ import annotations

import sys
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any

from bot.errors import FourcastError, MalformedError, UnsupportedError
from bot.geometry import check_size
from bot.textfile import excerpt, read_text

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

VERSION = 1
ORDERS = ("rows-from-top", "rows-from-bottom", "columns-from-top", "columns-from-bottom")
_BUILT_IN = Path(__file__).parent / "profiles"
_MAX_BYTES = 65_536
_KINDS = {
    "str": "a string that is not empty",
    "int": "a whole number",
    "list[str]": "a list of strings",
}


@dataclass(frozen=True)
class Profile:
    """The keys of a profile, which docs/driving.md explains. Selectors are CSS."""

    cells: str
    first: str
    second: str
    order: str = ORDERS[0]
    columns: str = ""
    busy: str = ""
    frame: str = ""
    ready: str = ""
    start_first: list[str] = field(default_factory=list)
    start_second: list[str] = field(default_factory=list)
    width: int = 7
    height: int = 6
    settle_ms: int = 300
    version: int = VERSION

    def __post_init__(self) -> None:
        if self.version != VERSION:
            raise UnsupportedError(f"it is version {self.version}; this Fourcast reads {VERSION}")
        if self.order not in ORDERS:
            raise MalformedError(f"`order` must be one of {', '.join(ORDERS)}")
        if not 0 <= self.settle_ms <= 60_000:
            raise UnsupportedError("`settle_ms` must be from 0 to 60000")
        check_size(self.width, self.height)

    def cell_index(self, column: int, row: int) -> int:
        """Where a cell comes among the matches of `cells`. Row 0 is at the bottom."""
        if self.order.endswith("top"):
            row = self.height - 1 - row
        by_rows = self.order.startswith("rows")
        return row * self.width + column if by_rows else column * self.height + row


def load_profile(name: str) -> Profile:
    """Read the profile at a path, or a built-in one by its name."""
    path = {each.stem: each for each in _BUILT_IN.glob("*.toml")}.get(name, Path(name))
    text = read_text(path, _MAX_BYTES)
    try:
        return _profile_from(tomllib.loads(text))
    except FourcastError as error:
        raise type(error)(f"{name}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise MalformedError(f"{name}: not valid TOML: {error}") from None


def _profile_from(table: dict[str, Any]) -> Profile:
    keys = {each.name: each for each in fields(Profile)}
    for key, value in table.items():
        if key not in keys:
            raise MalformedError(f"unknown key {excerpt(key)}; the keys are {', '.join(keys)}")
        kind = str(keys[key].type)
        if not _is_of_kind(value, kind):
            raise MalformedError(f"`{key}` must be {_KINDS[kind]}")
    for key, each in keys.items():
        if key not in table and each.default is MISSING and each.default_factory is MISSING:
            raise MalformedError(f"`{key}` is missing")
    return Profile(**table)


def _is_of_kind(value: object, kind: str) -> bool:
    if kind == "int":
        return type(value) is int
    if kind == "str":
        return isinstance(value, str) and bool(value.strip())
    return isinstance(value, list) and all(_is_of_kind(item, "str") for item in value)
