"""Level openings: those in which the engine finds that neither side is ahead.

Most random openings are won for one side, and two good players then win one game each.
"""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Mapping

from bot.board import Board
from bot.engine import Engine
from bot.limits import Limit
from bot.rules import Rules
from bot.tools.arena.openings import Opening, random_opening

USUAL_PLIES = 8
MARGIN = 0.1  # how far from even a level opening's chance may be
# The nodes for each look at a candidate, and the margin that it must be within to go on.
_LOOKS = ((3_000, 2 * MARGIN), (30_000, MARGIN), (200_000, MARGIN))
_FALLBACK_SLOWDOWN = 100
_TRIES_A_LENGTH = 25
_LENGTHS = 5
_UNRATED_TRIES = 12  # where an estimate is no chance, the nearest to 0 of this many is taken
_UNRATED = 0.25  # which is likelier to be level than one that is known not to be
_TABLE_MB = 32


def level_openings(
    rules: Rules, seed: int = 0, known: Mapping[int, Opening] | None = None
) -> Iterator[Opening]:
    """Endless level openings, as columns from 0. They differ, mirror images included, for as long
    as new ones are found.

    Searches count nodes, so one installation always gives a seed the same ones. `known` holds any
    that an earlier run found, by their index, and saves finding them again.
    """
    seen: set[Board] = set()
    for index in itertools.count():
        opening = (known or {}).get(index) or _find(rules, random.Random(f"{seed}/{index}"), seen)
        board = Board(opening, *rules)
        seen |= {board, board.mirror()}
        yield opening


def _find(rules: Rules, chance: random.Random, seen: set[Board]) -> Opening:
    """The first level candidate or, if the rules leave none, the nearest to level."""
    engine = Engine(_TABLE_MB)  # a fresh table, so that no opening depends on those before it
    cells = rules.width * rules.height
    # With three in a row, hardly any longer opening is without a threat.
    fewest = min(USUAL_PLIES, cells // 5) if rules.connect > 3 else 2
    leads: dict[Opening, tuple[float, int]] = {}
    repeated: Opening = ()
    unrated = 0
    for attempt in range(_LENGTHS * _TRIES_A_LENGTH):
        opening = random_opening(chance, rules, fewest + attempt // _TRIES_A_LENGTH)
        if opening is None or opening in leads:
            continue
        board = Board(opening, *rules)
        if board in seen:
            repeated = opening
            continue
        off_even, score = _lead(engine, board)
        leads[opening] = _UNRATED if off_even is None else off_even, abs(score)
        unrated += off_even is None
        if leads[opening][0] <= MARGIN or unrated == _UNRATED_TRIES:
            break
    return min(leads, key=leads.__getitem__, default=repeated)


def _lead(engine: Engine, board: Board) -> tuple[float | None, int]:
    """How far the mover's chance is from even, if the engine gives one, and the score."""
    slowdown = 1 if engine.is_compiled(board) else _FALLBACK_SLOWDOWN
    for nodes, margin in _LOOKS:
        result = engine.choose(board, Limit(nodes=nodes // slowdown))
        off_even = None if result.chance is None else abs(result.chance - 0.5)
        if off_even is None or off_even > margin or result.outcome is not None:
            break
    return off_even, result.score
