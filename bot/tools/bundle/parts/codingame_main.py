"""Fourcast for CodinGame's Connect 4: 9 columns, 7 rows, and STEAL.

`fourcast bundle --target codingame` made this from Fourcast's modules. Each is a function below,
without its annotations, its comments and whatever a match here cannot reach.
"""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from types import FunctionType
from typing import Any

AGENT = "perfect"
BODIES: dict[str, Any] = {}


class Importer:
    """Lets `import` find the modules in this file."""

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader, is_package=True) if name in BODIES else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, new: Any) -> None:
        vars(new).update(FunctionType(BODIES[new.__name__].__code__, vars(new))())


def module(name: str) -> Any:
    return lambda body: BODIES.setdefault(name, body)


# The modules.

if __name__ == "__main__":
    sys.meta_path.insert(0, Importer())

    from bot.agents import create_agent
    from bot.match.loop import play_match

    sys.exit(play_match(create_agent(AGENT), "codingame", verbose=True))
