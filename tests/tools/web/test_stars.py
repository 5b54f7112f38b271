"""The best columns agree with what their labels say."""

import pytest

from bot import Board, Engine, Limit
from bot.result import LogOdds
from bot.tools.review.analysis import score_position
from bot.tools.review.report import scores_data


def test_mirrored_columns_get_one_score_and_stars_follow_the_labels():
    engine = Engine(1)
    for moves in ("", "55", "5555", "3377", "565758"):
        board = Board.from_string(moves, 9, 7)
        found = scores_data(board, score_position(engine, board, Limit(nodes=5000)))
        texts = [score["text"] for score in found["scores"]]
        assert found["best"] == [c for c in range(9) if texts[c] == texts[found["best"][0]]]
        assert moves == "565758" or texts == texts[::-1]


@pytest.mark.usefixtures("nothing_proven")
def test_chances_beyond_the_cap_are_starred_alike():
    board = Board.from_string("54", 9, 7)
    scores = score_position(Engine(1), board, Limit(nodes=1000))
    capped = {c: scores[c]._replace(score=LogOdds(500 + 50 * c if c < 3 else 400)) for c in scores}
    assert scores_data(board, capped)["best"] == [0, 1, 2]
