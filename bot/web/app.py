"""The routes. Each request carries its whole position, so no tab can disturb another."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask, Response, abort, jsonify, render_template, request, send_from_directory

from bot.agents import create_agent
from bot.board import Board, parse_moves
from bot.engine import Engine
from bot.errors import MalformedError, UnsupportedError
from bot.limits import Limit
from bot.protocols.messages import read_integer
from bot.records import MAX_BYTES, decode_record, read_record
from bot.records.document import parse_first_value
from bot.review import page
from bot.review.analysis import review_game, score_position
from bot.review.report import review_data, scores_data
from bot.textfile import decode
from bot.web.guard import guard
from bot.web.levels import LEVELS

MAX_SEARCHES = 6
_MAX_QUESTION_BYTES = 4096
_REVIEW_TIME_FACTOR = 5


def create_app(seconds: float) -> Flask:
    """The application. A move or an analysis takes `seconds` at most."""
    app = Flask(__name__)
    guard(app)
    analyst = Engine()
    slots = threading.BoundedSemaphore(MAX_SEARCHES)

    @contextmanager
    def search_slot() -> Iterator[None]:
        if not slots.acquire(timeout=seconds):
            abort(429, f"{MAX_SEARCHES} searches are running already: try again in a moment")
        try:
            yield
        finally:
            slots.release()

    @app.get("/")
    def index() -> str:
        return render_template(
            "index.html", levels=LEVELS, styles=page.STYLES, scripts=page.SCRIPTS, limit=MAX_BYTES
        )

    @app.get("/shared/<name>")
    def shared(name: str) -> Response:
        return send_from_directory(page.STATIC, name)

    @app.post("/api/move")
    def move() -> Response:
        question = _read_question()
        moves = _text(question, "moves")
        level = LEVELS.get(_text(question, "level"))
        if level is None:
            raise UnsupportedError(f"`level` must be one of {', '.join(LEVELS)}")
        board = Board.from_string(moves)
        with search_slot():
            limit = Limit(seconds=seconds, soft_seconds=seconds / 3)
            result = create_agent(level.agent).choose(board, limit, parse_moves(moves))
        return jsonify(column=result.column)

    @app.post("/api/analysis")
    def analysis() -> Response:
        board = Board.from_string(_text(_read_question(), "moves"))
        with search_slot():
            scores = score_position(analyst, board, Limit(seconds=seconds))
        return jsonify(scores_data(board, scores))

    @app.post("/api/review")
    def review() -> Response:
        game = read_integer(request.args.get("game", "1"))
        if game is None:
            raise MalformedError("`game` must be a whole number")
        with search_slot():
            record = read_record(decode_record(_read_body(MAX_BYTES)), game)
            # An engine of its own, since another board size would empty the analyst's table.
            found = review_game(record, Engine(), seconds * _REVIEW_TIME_FACTOR)
        return jsonify(review_data(found))

    # The order of a player's grades is meant.
    app.json.sort_keys = False  # type: ignore[attr-defined]
    return app


def _read_body(most_bytes: int) -> bytes:
    if (request.content_length or 0) > most_bytes:
        abort(413, f"the request is larger than the limit of {most_bytes:,} bytes")
    return request.get_data()


def _read_question() -> dict[str, Any]:
    question, more_follows = parse_first_value(decode(_read_body(_MAX_QUESTION_BYTES)))
    if more_follows or not isinstance(question, dict):
        raise MalformedError("the request must be one JSON object")
    return question


def _text(question: dict[str, Any], key: str) -> str:
    value = question.get(key)
    if not isinstance(value, str):
        raise MalformedError(f"`{key}` must be a string")
    return value
