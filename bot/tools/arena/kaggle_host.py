"""A script that loads a Kaggle agent by Kaggle's rules, and calls it for each line on stdin.

    python kaggle_host.py FILE FUNCTION SEED

It writes an empty line when ready. It reads the configuration and then, for each move, the
observation and the time allowed. It answers with a column, with what was returned instead, or with
`!` and an exception. Whatever the agent prints goes to stderr.
"""

from __future__ import annotations

import json
import os
import random
import sys
import traceback
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

_OUR_PACKAGES = ("bot", "engine_ext", "openings")


class _Fields(dict[str, Any]):
    """Both `observation.board` and `observation["board"]`."""

    def __init__(self, fields: Any = ()) -> None:
        super().__init__(fields)
        self.__dict__.update(self)

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = self.__dict__[name] = value


class _OwnFilesFirst:
    """Kaggle has no Fourcast installed, so there `import bot` finds the player's own bot.py."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        on_path = name in _OUR_PACKAGES and self._folder in sys.path
        return PathFinder.find_spec(name, [self._folder]) if on_path else None


def _load(path: str, function: str) -> Any:
    folder = os.path.dirname(path)
    namespace: dict[str, Any] = {}
    with open(path, encoding="utf-8") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    sys.meta_path.insert(0, _OwnFilesFirst(folder))
    sys.path.append(folder)
    exec(code, namespace)
    sys.path.pop()
    found = [namespace.get(function)] if function else namespace.values()
    if callables := list(filter(callable, found)):
        return callables[-1]
    advice = f" {function}" if function else "; if it reads stdin, write riddles: in front"
    raise LookupError(f"{os.path.basename(path)} defines no function{advice}")


def _answer(agent: Any, *arguments: _Fields) -> str:
    count = agent.__code__.co_argcount if hasattr(agent, "__code__") else None
    action = agent(*arguments[:count])
    if action is None:
        return "None"
    if isinstance(action, int) and not isinstance(action, bool):
        return str(int(action))
    return f"{type(action).__name__} {action!r}"


def _serve(path: str, function: str, seed: int) -> None:
    # The agent gets neither of our pipes, even through a child process or a C library.
    with open(os.dup(0)) as requests, open(os.dup(1), "w", 1, "utf-8", "replace") as replies:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        random.seed(seed)
        configuration = json.loads(requests.readline()) | {"__raw_path__": path}
        print(file=replies)
        agent = None
        for observation, allowed_ms in map(json.loads, requests):
            overage = round(max(allowed_ms / 1000 - configuration["actTimeout"], 0), 3)
            observation["remainingOverageTime"] = overage
            try:
                agent = _load(path, function) if agent is None else agent
                answer = _answer(agent, _Fields(observation), _Fields(configuration))
            except BaseException as error:
                story = traceback.TracebackException.from_exception(error)
                story.stack[:] = [frame for frame in story.stack if frame.filename != __file__]
                sys.stderr.write("".join(story.format()))
                answer = f"!{type(error).__name__}: {error}"
            print(" ".join(answer.split())[:200], file=replies)


if not __package__:  # run as a script, not imported
    # Our neighbours must not stand in for the agent's modules.
    sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
    _serve(sys.argv[1], sys.argv[2], int(sys.argv[3]))
