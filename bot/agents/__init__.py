"""The players, one file each, behind one interface and chosen by `NAME[:key=value,...]`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.agents.base import Agent, Setup
from bot.agents.options import Options
from bot.errors import UnsupportedError

if TYPE_CHECKING:
    from collections.abc import Callable

__all__ = ["AGENT_NAMES", "Agent", "create_agent"]

AGENT_NAMES = ("perfect", "random", "easy", "minimax", "alphabeta", "mcts")

_LARGEST_SEED = (1 << 64) - 1


def create_agent(
    spec: str,
    seed: int | None = None,
    *,
    threads: int = 1,
    book: str | None = None,
    warn: Callable[[str], object] | None = None,
) -> Agent:
    """Build the agent that `spec` describes, such as "alphabeta:depth=6,eval=cells".

    A `seed=` in the spec overrides `seed`. `book` is the path of a match book to use in place of
    the shipped one, and `warn` receives one-line warnings, which otherwise go to stderr.
    """
    name, _, option_text = spec.partition(":")
    name = name.strip().lower()
    agent_class = _load(name)
    options = Options(name, option_text)
    own_seed = options.integer("seed", 0, _LARGEST_SEED)
    agent = agent_class(options, Setup(seed if own_seed is None else own_seed, threads, book, warn))
    options.reject_unread()
    return agent


def _load(name: str) -> type[Agent]:
    """Import only the agent named: start-up counts against a match's first move."""
    if name == "perfect":
        from bot.agents.perfect import PerfectAgent

        return PerfectAgent
    if name == "random":
        from bot.agents.random import RandomAgent

        return RandomAgent
    if name == "easy":
        from bot.agents.easy import EasyAgent

        return EasyAgent
    if name == "minimax":
        from bot.agents.minimax import MinimaxAgent

        return MinimaxAgent
    if name == "alphabeta":
        from bot.agents.alphabeta import AlphaBetaAgent

        return AlphaBetaAgent
    if name == "mcts":
        from bot.agents.mcts import MctsAgent

        return MctsAgent
    raise UnsupportedError(f"unknown agent {name!r}; the agents are {', '.join(AGENT_NAMES)}")
