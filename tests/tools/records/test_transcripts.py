"""Matches that other people recorded."""

import pytest

from bot.board import move_string
from bot.textfile import read_text
from bot.tools.records import MAX_BYTES, read_record
from tests.reference import DATA

FOLDER = DATA / "transcripts"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="../shared/data is not there")

GAMES = {
    "kaggle-episode.json": "44444333313347557776555766571112221122266",
    "riddles-input-test.txt": "",
    "riddles-resultfile-1.3.2.json": "44236445247422151525",
    "riddles-resultfile-2017-04.json": "17476572542644113121",
    "riddles-second-player-dump.txt": "44236445247422151525",
    "riddles-smilingnavern-position.txt": "",
    "riddles-viewer-match.json": "6174417664136711242452574",
    "theaigames-daltons-0004.txt": "44534433536755433545167667717711116",
    "theaigames-daltons-0034-with-stderr.txt": "4444436566665322217",
    "theaigames-docs-example.txt": "17",
    "theaigames-travv0-a.txt": "1432517427446116365376224363163257772",
    "theaigames-travv0-c-retries.txt": "4344565335546445656677633322222211777117",
}


def read(name):
    return read_record(read_text(FOLDER / name, MAX_BYTES))


@pytest.mark.parametrize("name", GAMES)
def test_each_file_gives_its_game(name):
    record = read(name)
    assert move_string(record.moves) == GAMES[name]
    assert (record.problem is None) == ("retries" not in name)
    assert record.games == 1


def test_the_kaggle_game_is_the_published_one():
    published = "33333222202236446665444655460001110011155"
    assert read("kaggle-episode.json").moves == [int(digit) for digit in published]


def test_impossible_counts_are_named_with_their_line():
    assert read("theaigames-travv0-c-retries.txt").problem.startswith("line 115: impossible disc")


def test_a_dump_from_mid_game_starts_there():
    assert read("riddles-smilingnavern-position.txt").start.discs == 34


def test_winner_zero_is_a_player_and_null_is_not():
    viewer = read("riddles-viewer-match.json")
    assert (viewer.loser, viewer.names) == (2, {1: "one", 2: "two"})
    assert read("riddles-resultfile-2017-04.json").loser is None


def test_times_from_a_dumps_bank_agree_with_the_referees():
    dump = read("riddles-second-player-dump.txt").times_ms
    assert len(dump) == 5
    assert dump.items() <= read("riddles-resultfile-1.3.2.json").times_ms.items()
