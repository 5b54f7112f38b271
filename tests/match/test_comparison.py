"""`--verbose` on a recording: where the bot would have played differently."""

import io

import pytest

from bot import Board
from bot.match import comparison
from bot.match.comparison import Comparison
from bot.match.loop import Match
from bot.match.report import Reporter
from openings import default_estimates
from tests.match.support import SpyAgent, codingame_turn, play, settings, theaigames_field, turn

# The first player builds a four in column 0, which the second never blocks.
GAME = [0, 1, 0, 1, 0, 2, 0]
BOARDS = [Board(GAME[:count], 4, 4) for count in range(len(GAME) + 1)]
SETTINGS = settings(4, 4)


def report(transcript, agent=None):
    messages = play(transcript, agent, comparison=Comparison()).messages
    return [line.removeprefix("fourcast: ") for line in messages]


def test_both_moves_and_both_scores_are_given_and_stdout_is_untouched():
    transcript = SETTINGS + "".join(map(turn, BOARDS[1:6:2])) + "place_disc 2\n"
    *others, last, summary = report(transcript)
    assert last == (
        "line 13: move 6 was place_disc 2, score -5 (loses in 1); "
        "the bot plays place_disc 0, score 0 (draw); changes the result"
    )
    assert [line.split(",")[0] for line in others] == [
        "line 9: move 2 was place_disc 1",
        "line 11: move 4 was place_disc 1",
    ]
    assert summary == "3 of 3 moves differ; 1 changes the result"
    assert play(transcript, comparison=Comparison()).replies == play(transcript).replies


def test_a_last_move_that_is_not_recorded_is_not_counted():
    assert report(SETTINGS + "".join(map(turn, BOARDS[::2]))) == ["0 of 3 moves differ"]


def test_the_next_field_overrules_a_reply_line():
    lines = turn(BOARDS[0]) + 'Output from your bot: "place_disc 3"\n' + turn(BOARDS[2])
    assert report(SETTINGS + lines) == ["0 of 1 move differ"]


def test_a_field_after_the_bots_own_move_and_a_repeated_request():
    before, after = (turn(board, spell=theaigames_field) for board in BOARDS[5:7])
    lines = report(SETTINGS + before + "action move 500\n" + after.splitlines()[0])
    assert lines[-1] == "1 of 1 move differs; 1 changes the result"


def test_another_game_says_nothing_about_the_last_move_of_this_one():
    assert report(SETTINGS + turn(BOARDS[5]) + turn(BOARDS[1])) == []


def test_an_illegal_reply_is_named():
    line, summary = report(SETTINGS + turn(BOARDS[0]) + "place_disc 9\n")
    assert "was place_disc 9, which is illegal;" in line and "1 changes" in summary


def test_scores_that_cannot_be_had_do_not_fail_the_match(monkeypatch):
    monkeypatch.setattr(comparison, "_TABLE_MB", 0)
    (line,) = report(SETTINGS + turn(BOARDS[0]) + "place_disc 1\n")
    assert line.startswith("the moves that differ cannot be scored: ")


def test_a_live_match_gets_no_report():
    class Pipe(io.StringIO):
        def seekable(self):
            return False

    messages = io.StringIO()
    source = Pipe(SETTINGS + "".join(map(turn, BOARDS[:6:2])))
    Match(SpyAgent(), Reporter(messages), comparison=Comparison()).play(source, io.StringIO())
    assert messages.getvalue() == ""


@pytest.mark.parametrize(
    ("ours", "moves", "expected"),
    [
        (False, [4, 3], "move 2 was STEAL"),
        (True, [4, 2, 3], "the bot plays STEAL"),
        (True, [4, 3], "0 of 1 move differ"),
    ],
)
@pytest.mark.usefixtures("nothing_proven")
def test_a_steal_is_compared_like_a_move(ours, moves, expected, monkeypatch):
    monkeypatch.setattr(default_estimates(9, 7), "first_discs", {4: 60 if ours else -60})
    monkeypatch.setattr(comparison, "_SECONDS_FOR_ONE", (0.01, 0.01))
    turns = codingame_turn(Board([4], 9, 7), 1, 1, 4) + codingame_turn(Board(moves, 9, 7), 1, 3, 3)
    lines = report("1 0\n" + turns)
    assert expected in lines[0]
    assert len(lines) == 1 or lines[1] == "1 of 1 move differs; 1 not proven either way"
