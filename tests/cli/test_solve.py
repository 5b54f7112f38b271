import io
import json
import re
import signal
import sys
import threading

import pytest

from bot import Board, Engine, cli
from bot.cli import solve_progress
from bot.result import LogOdds, result_of
from tests.match.support import ask, riddles_field, start_bot, theaigames_field
from tests.reference import DATA

# X wins at once in column 1, where O would otherwise block.
WIN_IN_ONE = "121212"
# X makes an open three, and wins on the move after.
WIN_IN_TWO = "4455"
DRAWN_GAME = "547125662261271266215743771576315353334444"
END_EASY = DATA / "pons" / "end-easy.txt"


@pytest.fixture
def solve(capsys, monkeypatch):
    def run(*arguments, stdin=b"", terminal=False):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
        status = cli.main(["solve", "--table-mb", "4", *arguments])
        printed = capsys.readouterr()
        return status, printed.out.splitlines(), printed.err.splitlines()

    return run


def test_arguments(solve):
    assert solve(WIN_IN_ONE, WIN_IN_TWO, "44553") == (0, ["121212 18", "4455 18", "44553 -18"], [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_stdin_as_people_write_it(solve, encoding):
    text = "4455\r\n\r\n 4 4 5 5 \r\n4,4, 5,5\r\n44 55"
    assert solve(stdin=text.encode(encoding)) == (0, ["4455 18"] * 4, [])


@pytest.mark.parametrize("prefix", ["", "update game field ", "Update  Game FIELD "])
@pytest.mark.parametrize("spell", [riddles_field, theaigames_field])
def test_a_protocol_field(solve, spell, prefix):
    field = spell(Board.from_string(WIN_IN_TWO))
    assert solve(prefix + field) == (0, [f"{field} 18"], [])


def test_an_empty_argument_is_the_empty_board(solve):
    assert solve("--size", "4x4", "") == (0, [" 0"], [])


def test_a_wide_board_needs_separators(solve):
    assert solve("--size", "10x4", "10 1 10 1 10 1") == (0, ["10,1,10,1,10,1 17"], [])


def test_another_length_of_line(solve):
    assert solve("--connect", "3", "4455")[1] == ["4455 19"]
    assert solve("--connect", "3", "44553")[1] == ["44553 finished: the first player won"]
    assert solve("--connect", "5", "--size", "5x4", "1212121")[1] == ["1212121 0"]
    status, lines, (message,) = solve("--connect", "5", "--size", "4x4", "1")
    assert (status, lines) == (1, []) and "fits nowhere on a 4x4 board" in message


def test_weak(solve):
    lines = solve("--weak", WIN_IN_TWO, "44553", DRAWN_GAME[:-2])[1]
    assert [line.split()[1] for line in lines] == ["1", "-1", "0"]


def test_all_scores_each_column_as_its_own_position_would_score(solve):
    moves = "111122"
    size = ("--size", "5x4")
    children = solve(*size, *(moves + column for column in "2345"))[1]
    expected = [str(-int(line.split()[1])) for line in children]
    assert solve(*size, "--all", moves)[1] == [" ".join([moves, "-", *expected])]


def test_the_best_line_ends_when_the_score_says(solve):
    (line,) = solve("--pv", "--threads", "2", "--no-book", WIN_IN_TWO)[1]
    moves, score, best_line = line.split()
    assert (score, len(best_line)) == ("18", 3)
    assert Board.from_string(moves + best_line).winner == 1


def test_a_score_that_is_not_proven_in_time_is_marked(solve):
    options = ("--size", "9x7", "--no-book", "--time", "5", "5")
    assert solve(*options)[1][0].startswith("5 ~")
    assert all(word[0] == "~" for word in solve("--all", "--weak", *options)[1][0].split()[1:])
    record = json.loads(solve("--json", "--all", *options)[1][0])
    assert (record["kind"], record["outcome"]) == ("estimate", None)
    assert "not proven in time" in solve(*options, terminal=True)[1][-2]


def test_a_calibrated_estimate_comes_with_its_chance(solve, monkeypatch):
    estimate = result_of(None, -9, 9, LogOdds(110))  # odds of 3 to 1
    monkeypatch.setattr(Engine, "solve", lambda *_: estimate)
    assert (solve("44")[1], solve("--chance", "44")[1]) == (["44 ~110"], ["44 ~110:75%"])
    assert "estimate 110, a 75% chance of winning" in solve("44", terminal=True)[1][-2]
    assert json.loads(solve("--json", "44")[1][0])["chance"] == 0.75


def test_json(solve):
    lines = solve("--json", "--all", "--pv", "--size", "4x4", "1111232323", "1212121")[1]
    record, finished = map(json.loads, lines)
    assert finished == {"position": "1212121", "finished": True, "winner": 1}
    exact = {"score": 3, "kind": "exact", "lower": 3, "upper": 3, "outcome": 1, "moves_to_end": 1}
    assert exact.items() <= record.items()
    assert exact.items() <= record["columns"][1].items()
    assert (record["columns"][0], record["pv"], record["finished"]) == (None, "2", False)


def test_a_terminal_gets_the_board_and_words(solve):
    assert solve(WIN_IN_TWO, terminal=True)[1][4:8] == [
        ". . . O O . .",
        ". . . X X . .",
        "1 2 3 4 5 6 7",
        "X to move: wins in 2 (score 18)",
    ]


def test_a_finished_game_is_reported_as_finished(solve):
    full = riddles_field(Board.from_string(DRAWN_GAME))
    assert solve("1212121", "71212121", full) == (
        0,
        [
            "1212121 finished: the first player won",
            "71212121 finished: the second player won",
            f"{full} finished: a draw",
        ],
        [],
    )


def field(*bottom_rows):
    return ";".join(",".join(row) for row in ["0000000"] * (6 - len(bottom_rows)) + [*bottom_rows])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("4444444", "column 4 is full"),
        ("40", "no column 0"),
        ("48", "no column 8"),
        ("12121212", "already won"),
        ("4x", "'x' is not a column"),
        ("44 1", "looks like a score"),
        ("4453 2", "looks like a score"),
        (field("0001000", "0000000"), "floating disc"),
        (field("1100000"), "impossible disc counts"),
        (field("2222000", "1111000"), "both sides have a winning line"),
        ("update game field " + field("0003000"), "unknown symbol '3'"),
        (field()[14:], "the grid is 7x5"),
        (".,.,0", "3 cells"),
        pytest.param("4" * 70_000, "longer than 64 KB", id="long"),
    ],
)
def test_an_impossible_position_gets_no_score_and_the_next_line_is_read(solve, line, cause):
    status, lines, (message,) = solve(stdin=f"\n{line}\n{WIN_IN_ONE}\n".encode())
    assert (status, lines) == (1, ["121212 18"])
    assert message.startswith("fourcast solve: line 2: ")
    assert cause in message


@pytest.mark.parametrize("option", ["--size=3x3", "--size=21x21", "--size=7", "--time=0"])
def test_a_bad_option_is_a_usage_error(solve, option):
    with pytest.raises(SystemExit, match="2"):
        solve(option, "4")


@pytest.mark.skipif(not END_EASY.exists(), reason="../shared/data/pons is not there")
def test_the_output_is_line_for_line_that_of_ponss_solver(solve):
    expected = END_EASY.read_text().splitlines()
    moves = "\n".join(line.split()[0] for line in expected)
    assert solve(stdin=moves.encode()) == (0, expected, [])


def test_each_score_is_flushed_and_a_closed_pipe_is_quiet():
    with start_bot("solve") as process:
        assert ask(process, "121212\n") == "121212 18\n"
        process.stdout.close()
        process.stdin.write("121212\n")
        process.stdin.flush()
        assert process.wait(timeout=60) == 141
        assert process.stderr.read() == ""


def test_a_file_as_people_keep_it(solve):
    grid = ".......\n" * 4 + "...OO..\n...XX..\n1234567\n"
    text = f"My positions\n\n4455 3  # a score\n44553 -18\n,,\n{grid}{grid}ddee"
    status, lines, notes = solve(stdin=text.encode())
    name = "......./" * 4 + "...OO../...XX.."
    assert (status, lines) == (0, ["4455 18", "44553 -18", *[f"{name} 18"] * 2, "4455 18"])
    assert [note.split(": ")[1] for note in notes] == ["line 1", "line 3", "line 6"]
    assert "took X to have moved first" in notes[2]
    assert solve(stdin=b"Only words")[0] == 1
    assert solve(stdin=b"0 1\n0\n4\n")[:2] == (1, [])
    assert solve("--zero-based", "3344")[1] == ["4455 18"]


def test_a_line_that_might_go_on_is_answered_when_its_sender_waits():
    with start_bot("solve", "--size", "4x4") as process:
        assert ask(process, "1 2 3 4\n") == "1234 0\n"
        assert ask(process, "....\n....\n....\nxo..\n").startswith("..../")


def test_ponss_flags(solve):
    assert solve("-w", WIN_IN_ONE, "44553")[1] == ["121212 18", "44553 -1"]
    # Column 7 is full, 1 wins at once, and all others but 2 let O win at once.
    assert solve("-a", "-w", "777777121212")[1][0].split()[1:] == (
        ["15", *solve("--weak", "--all", "777777121212")[1][0].split()[2:3], *["-15"] * 4, "-1000"]
    )
    exact = solve("--all", "777777121212")[1][0]
    assert solve("-a", "777777121212", terminal=True)[1] == [exact + "1000"]
    assert solve("-a", DRAWN_GAME, "1212121")[:2] == (1, [DRAWN_GAME + " -1000" * 7])


def test_ponss_book_is_accepted_and_changes_no_score(solve):
    status, lines, (note,) = solve("-b", "7x6.book", stdin=b"4455\n", terminal=True)
    assert (status, lines) == (0, ["4455 18"]) and "not read" in note


def test_stats_answer_every_line_as_alphazero_jl_needs(solve):
    _, (empty, bad, game), _ = solve("--stats", "--size", "4x4", stdin=b"\n9\n12\n")
    moves, _, nodes, microseconds = game.split(" ")
    assert (empty[:3], bad, moves) == (" 0 ", "", "12")
    assert int(nodes) > 0 and int(microseconds) > 0


@pytest.mark.usefixtures("nothing_proven")
def test_a_long_solve_shows_progress_and_an_interrupted_one_its_bounds(solve, monkeypatch):
    monkeypatch.setattr(solve_progress, "_TICK_SECONDS", 0.01)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    progress, seen = Engine.progress, []

    def interrupt_once_searching(engine):
        reached = progress(engine)
        if reached and reached.nodes and not seen:
            seen.append(signal.pthread_kill(threading.main_thread().ident, signal.SIGINT))
        return reached

    monkeypatch.setattr(Engine, "progress", interrupt_once_searching)
    status, lines, notes = solve("--size", "9x7", "--time", "60000", "5")
    state = r"-[0-9]+ <= score <= [0-9]+ after 0:[0-9]{2}, [0-9,]+ nodes, [0-9.]+ million a second"
    assert (status, lines) == (130, [])
    assert re.search(state, "".join(notes[:-1]))
    assert re.fullmatch(f"fourcast solve: stopped in 5: {state}", notes[-1])
