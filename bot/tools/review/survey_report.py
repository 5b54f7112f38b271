"""A survey of many games as text, JSON data and CSV."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from bot.tools.review.survey import STAGES, Mistake, Side, Survey
from bot.tools.text import counted, csv_text, table

FORMAT_VERSION = 1
_RESULTS = ("won", "drawn", "lost", "unfinished")
_KINDS = {"win": "Wins given away", "draw": "Draws given away", "likely": "Likely, not proven"}
_WORST_MOVES = 10


def survey_data(survey: Survey) -> dict[str, Any]:
    return {
        "format": "fourcast-survey",
        "version": FORMAT_VERSION,
        "games": survey.games,
        "passed_over": survey.passed_over,
        "players": _players(survey),
        "worst_moves": [
            {
                "file": side.file,
                "game": side.game,
                "player": side.player,
                **{name: value for name, value in move._asdict().items() if name != "gravity"},
            }
            for side, move in _worst_moves(survey)
        ],
        "sides": [_side_data(side) for side in survey.sides],
        "failures": [failure._asdict() for failure in survey.failures],
    }


def survey_csv(survey: Survey) -> str:
    """A row for each player in each game."""
    rows = [_side_data(side) for side in survey.sides]
    for row in rows:
        for stage, counts in row.pop("mistakes").items():
            row.update({f"{stage}_{kind}": count for kind, count in counts.items()})
    return csv_text([list(rows[0]), *(list(row.values()) for row in rows)])


def survey_text(survey: Survey) -> str:
    files = len({side.file for side in survey.sides})
    heading = f"{counted(survey.games, 'game')} from {counted(files, 'file')}"
    if survey.passed_over:
        heading += f"; {survey.passed_over} between other players passed over"
    if survey.failures:
        heading += f"; {len(survey.failures)} could not be read"
    players = _players(survey)
    sections = [heading, _results_table(players), _stages_table(players), _worst_table(survey)]
    return "\n\n".join(section for section in sections if section)


def _players(survey: Survey) -> list[dict[str, Any]]:
    by_name = defaultdict(list)
    for side in survey.sides:
        by_name[side.player].append(side)
    return [
        {
            "name": name,
            "games": len(sides),
            **{result: sum(side.result == result for side in sides) for result in _RESULTS},
            "forfeited": sum(side.forfeited for side in sides),
            **_figures(sides),
        }
        for name, sides in sorted(by_name.items(), key=lambda item: (-len(item[1]), item[0]))
    ]


def _side_data(side: Side) -> dict[str, Any]:
    data = side._asdict()
    del data["mistakes"]
    return data | _figures([side])


def _figures(sides: Sequence[Side]) -> dict[str, Any]:
    judged = sum(side.judged_moves for side in sides)
    best = sum(side.best_moves for side in sides)
    counts = Counter((move.stage, move.kind) for side in sides for move in side.mistakes)
    return {
        "moves": sum(side.moves for side in sides),
        "judged_moves": judged,
        "best_moves": best,
        "accuracy": best / judged if judged else None,
        "mistakes": {stage: {kind: counts[stage, kind] for kind in _KINDS} for stage in STAGES},
    }


def _worst_moves(survey: Survey) -> list[tuple[Side, Mistake]]:
    moves = [(side, move) for side in survey.sides for move in side.mistakes]
    return sorted(moves, key=lambda pair: pair[1].gravity, reverse=True)[:_WORST_MOVES]


def _results_table(players: Sequence[dict[str, Any]]) -> str:
    counts = ("games", *_RESULTS, "forfeited")
    rows = [["Player", *map(str.title, counts), "Accuracy", "Moves judged"]]
    for player in players:
        accuracy = "unknown" if player["accuracy"] is None else f"{player['accuracy']:.0%}"
        judged = f"{player['judged_moves']} of {player['moves']}"
        rows.append([player["name"], *(player[key] for key in counts), accuracy, judged])
    return table(rows, "<" + ">" * (len(rows[0]) - 1))


def _stages_table(players: Sequence[dict[str, Any]]) -> str:
    rows = [["Mistakes", "", *map(str.title, STAGES)]]
    for player in players:
        name = player["name"]
        for kind, label in _KINDS.items():
            counts = [player["mistakes"][stage][kind] for stage in STAGES]
            if any(counts):
                rows.append([name, label, *counts])
                name = ""
    return table(rows, "<<>>>") if len(rows) > 1 else "No mistake was found."


def _worst_table(survey: Survey) -> str:
    rows: list[Sequence[object]] = [
        (side.file, side.game, move.number, side.player, move.text)
        for side, move in _worst_moves(survey)
    ]
    return table([("Worst moves", "Game", "Move", "Player", ""), *rows], "<>><<") if rows else ""
