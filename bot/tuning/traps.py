"""Fit the model of fallible opponents: `python -m bot.tuning.traps`.

`perfect` plays lost positions, with its present weights, against sparring partners that share no
depth, evaluation or seed with the panel of tests/acceptance/traps.py. Their replies and the
results give the next weights, which are printed for bot/agents/trap_weights.py.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from typing import NamedTuple

from bot.agents import create_agent
from bot.agents.fallible import FallibleModel
from bot.agents.native import require_native
from bot.board import Board
from bot.cli.options import positive_int
from bot.engine import Engine
from bot.jobs import run_jobs
from bot.tuning.logit import Choice, fit, yes_or_no
from bot.tuning.lost_games import lost_opening, play_out

SPARRING_PARTNERS = (
    "alphabeta:depth=6,eval=cells",
    "alphabeta:depth=9,eval=cells",
    "alphabeta:depth=12,eval=cells",
    "mcts:playouts=2000",
    "mcts:playouts=8000,c=1",
)


class Game(NamedTuple):
    opening: list[int]
    moves: list[int]
    points: float


def play_games(number: int) -> list[Game]:
    """One lost position against every sparring partner."""
    opening = lost_opening(f"trap fitting {number}", (9, 10, 11), Engine(table_mb=8))
    defender = create_agent("perfect:table_mb=16,trap_nodes=100000")
    return [
        Game(opening, *play_out(opening, defender.choose, create_agent(spec, number)))
        for spec in SPARRING_PARTNERS
    ]


def fit_model(games: Iterable[Game]) -> dict[str, list[float]]:
    """The weights by their names in bot/agents/trap_weights.py."""
    engine = Engine(book=False)
    model = FallibleModel(require_native("tuning"), 7, 6)
    replies: list[Choice] = []
    hopes: dict[int | None, list[Choice]] = {-1: [], 0: [], 1: []}
    for opening, moves, points in games:
        for ply in range(len(opening) + 1, len(moves), 2):
            board = Board(moves[:ply])
            if board.winning_moves or moves[ply] not in board.safe_moves:
                continue
            results = engine.score_columns(board, weak=True)
            outcomes = {column: result.outcome or 0 for column, result in results.items()}
            impressions = model.impressions(board) or []
            terms = []
            for impression in impressions:
                is_error = outcomes[impression.column] < max(outcomes.values())
                error_terms = [is_error * term for term in impression.error_terms()]
                terms.append([*impression.appeal_terms, *error_terms])
                if impression.column == moves[ply]:
                    ours = -outcomes[impression.column]
                    gained = points if ours else 2 * points - 1
                    hopes[ours].append(yes_or_no(impression.hope_terms(), gained))
            replies.append((terms, [each.column == moves[ply] for each in impressions]))
    weights = fit(replies)
    return {
        "APPEAL": weights[: -len(error_terms)],
        "ERROR": weights[-len(error_terms) :],
        "HOPE_WHEN_LOST": fit(hopes[-1]),
        "HOPE_WHEN_DRAWN": fit(hopes[0]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=positive_int, default=200)
    parser.add_argument("--workers", type=positive_int, default=1)
    args = parser.parse_args()
    played = sorted(run_jobs(play_games, range(args.positions), args.workers))
    for name, weights in fit_model(game for _, games in played for game in games).items():
        print(f"{name} = ({', '.join(f'{weight:.2f}' for weight in weights)})")


if __name__ == "__main__":
    main()
