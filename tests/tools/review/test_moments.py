"""Verdicts where no proven mistake explains the game."""

from bot.board import Board
from bot.engine import Engine
from bot.result import LogOdds, result_of
from bot.tools.records import Record, read_record
from bot.tools.review import terminal
from bot.tools.review.analysis import review_game
from bot.tools.review.report import review_data
from tests.tools.review.test_analysis import late_record, lost_game, review


def test_a_move_that_loses_an_open_game_is_named_and_accuracy_gives_its_basis():
    found = review(read_record("3749582", rules=(9, 7)), seconds=0)
    data = review_data(found)
    assert [data["moves"][3]["scores"][c]["text"] for c in (0, 6, 7, 8)] == ["loses in 2"] * 4
    assert (data["moves"][3]["grade"], data["losing_move"]) == ("loses an open game", 4)
    assert data["decision"].startswith(
        "Move 4 turned an open game into a proven loss: Yellow played column 9, which loses in 2."
    )
    assert "No mistake is proven" not in data["decision"]
    assert data["players"][1]["accuracy_text"].endswith(" of 3 moves judged)")


def test_a_player_who_was_lost_from_the_start_and_the_move_that_hastened_it():
    data = review_data(review(read_record("4141414")))
    assert (data["deciding_move"], data["lost_from_start"]) == (None, 2)
    lost = {
        move["number"]: max(s["score"] for s in move["scores"]) - move["scores"][0]["score"]
        for move in data["moves"][1::2]
    }
    assert data["shortening_move"] == max(lost, key=lost.get)
    assert "Yellow was lost from the start. Move " in data["decision"]
    assert "shortened the defence most: Yellow played column 1" in data["decision"]


def test_a_set_opening_does_not_look_like_a_mistake():
    record = lost_game()
    record.given = 2
    found = review(record)
    text = terminal.render(found, colour=True)
    row = next(line for line in text.split("\n") if "15 X" in line)
    assert row.endswith(" set opening") and "\x1b" not in row and "gives away" not in text
    data = review_data(found)
    assert "Red was lost after the set opening." in data["decision"]
    judgements = [(m["grade"], m["chance_lost"], m["likely_mistake"]) for m in data["moves"]]
    assert judgements[:2] == [(None, None, False)] * 2 and judgements[2][0] is not None


def test_a_stolen_disc_counts_against_nobody():
    record = late_record([0, 1, 0, 1, 0, 1, 0], 0, (4, 4))
    record.stolen = True
    found = review(record)
    assert [move.number for move in found.player(1).moves] == [3, 5, 7]
    assert terminal.render(found, colour=False).split("\n")[3].endswith(" stolen")


class Estimator(Engine):
    """Gives every column even chances, but for those that a test names by disc count."""

    def __init__(self, values):
        super().__init__(table_mb=1)
        self.values = values

    def score_columns(self, board, limit):
        best, played = self.values.get(board.discs, (0, 0))
        return {
            column: result_of(column, -20, 20, LogOdds(best if column else played))
            for column in board.legal_moves
        }


def test_likely_mistakes_and_the_likely_deciding_move_are_marked_as_estimates():
    record = Record("test", Board((), 9, 7))
    for _ in range(7):
        record.play(0)
    record.stop("it ran out of time", 2)
    # Yellow errs worst at move 2, is let off at move 3, and then errs for good at move 6.
    values = {0: (100, 0), 1: (0, -300), 2: (300, -100), 3: (100, 100), 5: (100, -100)}
    found = review_game(record, Estimator(values))
    data, text = review_data(found), terminal.render(found, colour=False)
    assert [move["number"] for move in data["moves"] if move["likely_mistake"]] == [2, 3, 6]
    assert {move["grade"] for move in data["moves"]} == {"not proven"}
    assert (data["deciding_move"], data["likely_deciding_move"]) == (None, 6)
    assert round(data["moves"][5]["chance_lost"], 2) == 0.46
    assert data["decision"].endswith(
        "Move 6 likely decided the game, by estimate: Yellow played column 1, which leaves an "
        "estimated chance of 27%. Column 2 leaves an estimated chance of 73%."
    )
    assert data["moves"][5]["scores"][0]["text"] == "estimated chance 27%"
    assert "[~27%]" in text and "~likely mistake (-46%)" in text
    assert "likely mistakes, by estimate: 2" in text
