"""How `fourcast solve` shows a position: as a line, as Pons's line, as JSON or as a picture."""

from __future__ import annotations

import json
from typing import NamedTuple

from bot.board import Board, move_string
from bot.result import Result, moves_to_end, score_range, score_text, verdict
from bot.tools.text import percent

_NOT_AVAILABLE = "-"
_PONS_FULL_COLUMN = "-1000"


class Analysis(NamedTuple):
    """What was found about one position. A finished game has no result."""

    name: str
    board: Board
    result: Result | None = None
    columns: dict[int, Result] | None = None
    best_line: list[int] | None = None
    weak: bool = False


def as_line(analysis: Analysis, chances: bool) -> str:
    """`MOVES SCORE`, or a score for each column, and then the best line."""
    name, board, result, columns, best_line, weak = analysis
    if result is None:
        return f"{name} finished: {_ending(board)}"
    scored = [result] if columns is None else [columns.get(c) for c in range(board.width)]
    words = [name, *(_score_text(each, weak, chances) for each in scored)]
    if best_line is not None:
        words.append(move_string(best_line, board.width) or _NOT_AVAILABLE)
    return " ".join(words)


def as_pons(analysis: Analysis, stats: bool) -> str:
    """His weak solver gives the exact score of a four that is ready to play, and so does this."""
    name, board, result, columns, best_line, weak = analysis
    worst, best = score_range(board)
    if columns is None:
        score = _score_text(result, weak) if result else "0"
        scores = [str(best) if board.winning_moves else score]
    else:
        texts = dict.fromkeys(board.legal_moves, str(worst))
        texts |= {column: _score_text(columns[column], weak) for column in board.safe_moves}
        texts |= dict.fromkeys(board.winning_moves, str(best))
        scores = [texts.get(column, _PONS_FULL_COLUMN) for column in range(board.width)]
    if stats:
        scores += [str(result.nodes), str(round(result.seconds * 1e6))] if result else ["0", "0"]
    if best_line:
        scores.append(move_string(best_line, board.width))
    return " ".join([name, *scores])


def as_json(analysis: Analysis) -> str:
    name, board, result, columns, best_line, weak = analysis
    record: dict[str, object] = {"position": name, "finished": result is None}
    if result is None:
        return json.dumps({**record, "winner": board.winner})
    record |= _score_record(board, result, weak)
    record |= {"nodes": result.nodes, "seconds": round(result.seconds, 6)}
    if columns is not None:
        record["columns"] = [
            _score_record(board, columns[column], weak) if column in columns else None
            for column in range(board.width)
        ]
    if best_line is not None:
        record["pv"] = move_string(best_line, board.width)
    return json.dumps(record)


def as_picture(analysis: Analysis) -> str:
    """The board, and the result in words."""
    _, board, result, columns, best_line, weak = analysis
    span = len(str(board.width))
    rows = [[".XO"[cell] for cell in row] for row in board.grid()]
    rows.append([str(column + 1) for column in range(board.width)])
    lines = [" ".join(symbol.rjust(span) for symbol in row) for row in rows]
    if result is None:
        lines.append(f"The game is finished: {_ending(board)}.")
    else:
        lines.append(f"{' XO'[board.turn]} to move: {_verdict(board, result, weak)}")
    for column, each in (columns or {}).items():
        lines.append(f"  column {column + 1:{span}}: {_verdict(board, each, weak)}")
    if best_line is not None:
        lines.append(f"Best play: {move_string(best_line, board.width) or 'not proven in time'}")
    return "\n".join(lines) + "\n"


def _ending(board: Board) -> str:
    if board.winner is None:
        return "a draw"
    return f"the {'first' if board.winner == 1 else 'second'} player won"


def _score_text(result: Result | None, weak: bool, chances: bool = False) -> str:
    if result is None:
        return _NOT_AVAILABLE
    if chances and result.kind == "estimate" and result.chance is not None:
        return f"{score_text(result)}:{percent(result.chance)}"
    return str(result.outcome) if weak and result.kind != "estimate" else score_text(result)


def _score_record(board: Board, result: Result, weak: bool) -> dict[str, object]:
    decisive = result.kind == "exact" and result.score != 0
    return {
        "score": result.outcome if weak and result.kind != "estimate" else result.score,
        "kind": result.kind,
        "lower": result.lower,
        "upper": result.upper,
        "outcome": result.outcome,
        "chance": None if result.chance is None else round(result.chance, 3),
        "moves_to_end": moves_to_end(board, result.score) if decisive else None,
        "source": result.source,
    }


def _verdict(board: Board, result: Result, weak: bool) -> str:
    if result.kind == "estimate":
        chance = "" if result.chance is None else f", a {percent(result.chance)} chance of winning"
        return f"not proven in time (estimate {result.score}{chance})"
    if weak and result.score:
        return "wins" if result.score > 0 else "loses"
    return f"{verdict(board, result, or_fewer=True)} (score {score_text(result)})"
