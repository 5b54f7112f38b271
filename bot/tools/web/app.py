"""The routes. Each request carries its whole position, so no tab can disturb another."""

from __future__ import annotations

from typing import TypeVar

import msgspec
from flask import Flask, Response, abort, jsonify, render_template, request, send_from_directory

from bot.agents import create_agent
from bot.errors import FourcastError, MalformedError, UnsupportedError
from bot.limits import Limit
from bot.textfile import decode
from bot.tools.records import MAX_BYTES, Record, list_games, read_record
from bot.tools.review import page
from bot.tools.review.analysis import review_game, score_position
from bot.tools.review.report import review_data, scores_data
from bot.tools.web.guard import guard
from bot.tools.web.levels import LEVELS
from bot.tools.web.links import read_game, read_link, read_number, read_size
from bot.tools.web.searches import Engines

_MAX_QUESTION_BYTES = 4096
_REVIEW_TIME_FACTOR = 5


class PositionQuestion(msgspec.Struct, kw_only=True):
    moves: str
    size: str | None = None
    start: str | None = None

    def game(self) -> Record:
        return read_game(self.moves, self.size, self.start)


class MoveQuestion(PositionQuestion):
    level: str


_Question = TypeVar("_Question", bound=PositionQuestion)


def create_app(seconds: float) -> Flask:
    """The application. A move or an analysis takes `seconds` at most."""
    app = Flask(__name__)
    guard(app)
    engines = Engines(patience=seconds)
    review_seconds = seconds * _REVIEW_TIME_FACTOR
    limits = {"recordBytes": MAX_BYTES, "searchSeconds": seconds, "reviewSeconds": review_seconds}

    @app.get("/")
    def index() -> str:
        try:
            state, problem = read_link(request.args), None
        except FourcastError as error:
            state, problem = {}, str(error)
        given = {"limits": limits, "state": state, "problem": problem}
        return render_template("index.html", levels=LEVELS, shared=page, given=given)

    @app.get("/shared/<name>")
    def shared(name: str) -> Response:
        return send_from_directory(page.STATIC, name)

    @app.post("/api/move")
    def move() -> Response:
        question = _read_question(MoveQuestion)
        if question.level not in LEVELS:
            raise UnsupportedError(f"`level` must be one of {', '.join(LEVELS)}")
        game, agent = question.game(), create_agent(LEVELS[question.level].agent)
        limit = Limit(seconds=seconds, soft_seconds=seconds / 3)
        with engines.borrow():  # only to count the search: an agent brings its own
            result = agent.choose(game.board, limit, None if game.start.discs else game.moves)
        return jsonify(column=result.column)

    @app.post("/api/analysis")
    def analysis() -> Response:
        board = _read_question(PositionQuestion).game().board
        with engines.borrow() as engine:
            scores = score_position(engine, board, Limit(seconds=seconds))
        return jsonify(scores_data(board, scores))

    @app.post("/api/games")
    def games() -> Response:
        with engines.borrow():
            found = list_games(_read_record_text(), read_size(request.args.get("size")))
        return jsonify(games=[game._asdict() for game in found])

    @app.post("/api/review")
    def review() -> Response:
        with engines.borrow() as engine:
            found = review_game(_read_reviewed_game(), engine, review_seconds)
        return jsonify(review_data(found))

    # The order of a player's grades is meant.
    app.json.sort_keys = False  # type: ignore[attr-defined]
    return app


def _read_reviewed_game() -> Record:
    query = request.args
    if "played" in query:
        return _read_question(PositionQuestion).game()
    number = read_number(query, "game", 1)
    return read_record(_read_record_text(), number, read_size(query.get("size")))


def _read_record_text() -> str:
    return decode(_read_body(MAX_BYTES))


def _read_body(most_bytes: int) -> bytes:
    if (request.content_length or 0) > most_bytes:
        abort(413, f"the request is larger than the limit of {most_bytes:,} bytes")
    return request.get_data()


def _read_question(kind: type[_Question]) -> _Question:
    try:
        return msgspec.json.decode(_read_body(_MAX_QUESTION_BYTES), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise MalformedError(f"the request cannot be read: {error}") from None
