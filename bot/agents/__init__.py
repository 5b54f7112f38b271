"""The players, one file each, behind one interface and chosen by `NAME[:key=value,...]`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from bot.agents.base import Agent, Setup
from bot.agents.options import Options
from bot.errors import UnsupportedError, is_whole

if TYPE_CHECKING:
    from collections.abc import Callable

__all__ = ["AGENT_NAMES", "Agent", "create_agent"]

# Each is in the module of its name.
_CLASSES = {
    "perfect": "PerfectAgent",
    "random": "RandomAgent",
    "easy": "EasyAgent",
    "minimax": "MinimaxAgent",
    "alphabeta": "AlphaBetaAgent",
    "mcts": "MctsAgent",
}
AGENT_NAMES = tuple(_CLASSES)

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
    if not isinstance(spec, str):
        raise UnsupportedError(f'expected the name of an agent, such as "easy", not {spec!r:.40}')
    if seed is not None and not is_whole(seed):
        raise UnsupportedError(f"the seed must be a whole number, not {seed!r:.40}")
    seed = None if seed is None else int(seed)
    name, _, option_text = spec.partition(":")
    name = name.strip().lower()
    if name not in AGENT_NAMES:
        raise UnsupportedError(f"unknown agent {name!r}; the agents are {', '.join(AGENT_NAMES)}")
    options = Options(name, option_text)
    own_seed = options.integer("seed", 0, _LARGEST_SEED)
    setup = Setup(seed if own_seed is None else own_seed, threads, book, warn)
    first_perfect_disc = options.integer("from", 0, 400) if name == "perfect" else None
    if first_perfect_disc:
        agent = _load("sparring", "SparringAgent")(options, setup, first_perfect_disc)
    else:
        agent = _load(name, _CLASSES[name])(options, setup)
    options.reject_unread()
    agent.remake = partial(create_agent, spec, seed, threads=threads, book=book)
    return agent


def _load(module: str, class_name: str) -> Callable[..., Agent]:
    """Import only the agent named: start-up counts against a match's first move."""
    loaded: type[Agent] = getattr(__import__(f"{__name__}.{module}", fromlist=["_"]), class_name)
    return loaded
