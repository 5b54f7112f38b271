"""The `key=value,...` part of an agent's spec."""

from __future__ import annotations

import os
from typing import TypeVar

from bot.errors import MalformedError, UnsupportedError

_Number = TypeVar("_Number", int, float)


class Options:
    """Checked access to one agent's options.

    An agent declares an option by reading it, so the names that it accepts are written once.
    """

    def __init__(self, agent_name: str, text: str) -> None:
        self.agent_name = agent_name
        self._values: dict[str, str] = {}
        self._read: list[str] = []
        for item in text.split(",") if text.strip() else ():
            key, _, value = (part.strip() for part in item.partition("="))
            key = key.lower()
            if not key or not value:
                raise MalformedError(f"{agent_name}: expected key=value, not {item.strip()!r}")
            if key in self._values:
                raise MalformedError(f"{agent_name}: {key} is given twice")
            self._values[key] = value

    def integer(self, key: str, lowest: int, highest: int) -> int | None:
        """The whole number given for `key`, if any."""
        return self._between(key, int, "a whole number", lowest, highest)

    def number(self, key: str, lowest: float, highest: float) -> float | None:
        """The real number given for `key`, if any."""
        return self._between(key, float, "a number", lowest, highest)

    def seconds(self) -> float | None:
        """The `time` option, which is written in milliseconds, if given."""
        milliseconds = self.integer("time", 1, 86_400_000)
        return None if milliseconds is None else milliseconds / 1000

    def choice(self, key: str, *choices: str) -> str:
        """The word given for `key`, or else the first of `choices`."""
        word = (self._take(key) or choices[0]).lower()
        if word not in choices:
            raise UnsupportedError(self._must_be(key, " or ".join(choices)))
        return word

    def path(self, key: str) -> str | None:
        """The file named for `key`, if any. No shell expands a `~` this far inside a word."""
        text = self._take(key)
        return None if text is None else os.path.expanduser(text)

    def reject_unread(self) -> None:
        """Refuse any option that the agent did not ask for."""
        for key in self._values:
            if key not in self._read:
                known = ", ".join(sorted(self._read))
                raise UnsupportedError(f"{self.agent_name} has no option {key!r}; it takes {known}")

    def _between(
        self, key: str, parse: type[_Number], kind: str, lowest: _Number, highest: _Number
    ) -> _Number | None:
        text = self._take(key)
        if text is None:
            return None
        try:
            value = parse(text)
        except ValueError:
            raise MalformedError(self._must_be(key, kind)) from None
        if not lowest <= value <= highest:
            raise UnsupportedError(self._must_be(key, f"from {lowest} to {highest}"))
        return value

    def _take(self, key: str) -> str | None:
        self._read.append(key)
        return self._values.get(key)

    def _must_be(self, key: str, expected: str) -> str:
        return f"{self.agent_name}: {key} must be {expected}, not {self._values[key]!r}"
