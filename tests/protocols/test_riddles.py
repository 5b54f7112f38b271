import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot import Board
from bot.protocols.messages import BadInput, Field, Reply, Request, Setting
from bot.protocols.riddles import RiddlesWire
from tests.match.support import random_game, riddles_field, theaigames_field

read = RiddlesWire().read
seeded = settings(derandomize=True, deadline=None)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("settings timebank 10000", Setting("timebank", 10000)),
        ("settings time_per_move 0", Setting("time_per_move", 0)),
        ("settings field_width 9", Setting("width", 9)),
        ("settings field_columns 9", Setting("width", 9)),
        ("settings field_height 7", Setting("height", 7)),
        ("\tSETTINGS  Field_Rows 7 ", Setting("height", 7)),
        ("action move 250", Request(250)),
        ("Action Move -3", Request(-3)),
    ],
)
def test_lines(line, message):
    assert read(line) == [message]


@pytest.mark.parametrize(
    "line",
    [
        "",
        "settings player_names player0,player1",
        "settings max_rounds 21",
        "update game round 3",
        "Round 3",
        "Output from your bot: null",
        "Response timed out (200ms), let your bot return 'no_moves' instead of nothing",
        "Maximum number (2) of time-outs reached: skipping all moves.",
        'Engine warning: "Column is full"',
        "Input/output dump",
        "dump",
        "quit",
    ],
)
def test_known_lines_that_need_no_action_pass_in_silence(line):
    assert read(line) == []


@pytest.mark.parametrize("bank", ["", "soon", "1.5", "1_000", "٣", "9" * 20, "9" * 5000, "5 5"])
def test_a_request_with_an_unreadable_bank_is_still_a_request(bank):
    fault, request = read(f"action move {bank}")
    assert "bank" in fault.cause
    assert request == Request(None)


@seeded
@given(st.integers(0, 2**32), st.integers(4, 12), st.integers(4, 12), st.booleans())
def test_a_field_reads_back_in_either_dialect_however_it_is_spaced(seed, width, height, old):
    rng = random.Random(seed)
    moves = random_game(rng, width, height)
    board = Board(moves[: rng.randint(0, len(moves))], width, height)
    text = theaigames_field(board) if old else riddles_field(board)
    spaced = "".join(symbol + rng.choice(["", "", " ", "\t"]) for symbol in text)
    cells = tuple(cell for row in board.grid() for cell in row)
    assert read(f"Update  game FIELD {spaced}") == [Field(cells, width if old else None)]


@seeded
@given(
    st.sampled_from(["", "settings ", "settings timebank ", "update game field ", "action move "]),
    st.text() | st.text("012.,; -"),
)
def test_any_text_gives_messages_and_short_causes(prefix, text):
    messages = read(prefix + text)
    assert sum(isinstance(message, Request) for message in messages) == (prefix == "action move ")
    assert all(len(message.cause) < 300 for message in messages if isinstance(message, BadInput))


@pytest.mark.parametrize("line", ["place_disc 3", 'Output from your bot:  "PLACE_DISC 03 "'])
def test_a_recorded_reply_is_read(line):
    assert read(line) == [Reply(3)]
