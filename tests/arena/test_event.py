import re
import subprocess
import sys

import pytest

from bot.arena.gamefile import read_arena
from tests.arena.helpers import arena, is_running, mock_command, wait_until
from tests.jobs.cluster import local_cluster

PAIR = ("easy", "random", "--clock", "100+1")


def played(path):
    return [(game.number, game.players, game.moves) for game in read_arena(path).games]


def start_arena(*arguments):
    command = [sys.executable, "-m", "bot", "arena", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def test_games_come_in_pairs_and_the_report_counts_them(tmp_path, capsys):
    assert arena(*PAIR, "--games", 20, "-o", tmp_path / "f") == 0
    games = read_arena(tmp_path / "f").games
    assert [game.players for game in games] == [("easy", "random"), ("random", "easy")] * 10
    assert [game.opening for game in games[::2]] == [game.opening for game in games[1::2]]
    assert len({game.opening for game in games}) == 10
    report = capsys.readouterr().out
    first, second = (
        "-".join(str(sum(g.points(seat) == x for g in games[seat::2])) for x in (1, 0.5, 0))
        for seat in (0, 1)
    )
    assert re.search(rf"easy +20 +[\d.]+% +{first} +{second} ", report)
    assert re.search(r"easy +random .* \+\w+ +\+\d+ to \+", report)
    assert arena("--report", tmp_path / "f") == 0
    assert capsys.readouterr().out == report


def test_a_long_event_lengthens_its_openings_unless_their_length_is_given(tmp_path):
    def openings(name, *options):
        arena(*PAIR, "--size", "4x4", "--games", 200, "-o", tmp_path / name, *options)
        return {game.opening for game in read_arena(tmp_path / name).games}

    usual, fixed = openings("usual"), openings("fixed", "--opening-plies", 4)
    assert len(usual) == 100 and set(map(len, usual)) == {4, 5}
    assert fixed < usual and set(map(len, fixed)) == {4}


def test_repeated_games_are_reported(tmp_path, capsys):
    bot = "riddles:" + mock_command("riddles")
    arena(bot, bot, "--games", 4, "--opening-plies", 0, "--clock", "100+1", "-o", tmp_path / "f")
    report = capsys.readouterr().out
    assert "4 games, 1 distinct" in report and "1 pair only repeated" in report


@pytest.mark.parametrize(("options", "pairings"), [([], 3), (["--gauntlet"], 2)])
def test_the_event_goes_on_past_a_broken_bot(tmp_path, capsys, options, pairings):
    broken = "bad=riddles:echo boom >&2; exit 3"
    assert arena(broken, *PAIR, "--games", 4, "-o", tmp_path / "f", *options) == 0
    games = read_arena(tmp_path / "f").games
    assert len({game.players for game in games}) == 2 * pairings
    assert [game.forfeit.stderr for game in games if game.forfeit] == ["boom\n"] * 8
    report = capsys.readouterr().out
    assert "8 crash" in report and report.partition("Rating")[2].split("\n")[3].startswith("bad")


def test_openings_from_a_file_and_transcripts(tmp_path):
    (tmp_path / "o").write_text("44\n17\n")
    options = ["--openings", tmp_path / "o", "--transcripts", tmp_path / "t"]
    arena(*PAIR, "--games", 6, "-o", tmp_path / "f", *options)
    games = read_arena(tmp_path / "f").games
    assert [game.opening for game in games[::2]] == [(3, 3), (0, 6), (3, 3)]
    assert len(list((tmp_path / "t").iterdir())) == 12
    assert "your_botid 1" in (tmp_path / "t" / "0002-second-easy.txt").read_text()


def test_the_sprt_stops_the_event_for_good(tmp_path, capsys):
    for _ in range(2):
        arena(*PAIR, "--sprt", 0, 100, "--games", 200, "-o", tmp_path / "f")
        pairs = re.search(r"H1 accepted.* after (\d+) pairs", capsys.readouterr().out)[1]
        assert len(played(tmp_path / "f")) == 2 * int(pairs) < 200


def test_without_out_a_finished_event_is_played_afresh_and_another_resumes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arena(*PAIR, "--games", 4)
    (path,) = tmp_path.iterdir()
    path.write_text(path.read_text()[:-40])
    arena(*PAIR, "--games", 4)
    assert list(tmp_path.iterdir()) == [path] and len(played(path)) == 4
    arena(*PAIR, "--games", 4)
    assert len(list(tmp_path.iterdir())) == 2


def test_another_event_or_file_is_left_alone(tmp_path, capsys):
    arena(*PAIR, "--games", 2, "-o", tmp_path / "f")
    (tmp_path / "notes").write_text("my notes")
    before = (tmp_path / "f").read_text()
    assert arena(*PAIR, "--seed", 1, "-o", tmp_path / "f") == 1
    assert "differs in its seed" in capsys.readouterr().err
    assert arena(*PAIR, "-o", tmp_path / "notes") == 1
    assert ((tmp_path / "f").read_text(), (tmp_path / "notes").read_text()) == (before, "my notes")


def test_a_killed_event_resumes_with_nothing_lost_or_played_twice(tmp_path):
    # The bot waits at the gate once three games are saved, so the kill always comes part-way.
    out, gate = tmp_path / "f", tmp_path / "gate"
    wait = f"while [ ! -e '{gate}' ] && [ $(wc -l < '{out}') -gt 3 ]; do sleep 0.05; done"
    event = ["easy", f"b=riddles:{wait}; {mock_command('riddles')}", "--clock", "200+1"]
    event += ["--games", 12]
    process = start_arena(*event, "--workers", 2, "-o", out)
    try:
        wait_until(lambda: out.exists() and out.read_text().count("\n") > 3)
    finally:
        process.kill()
        process.wait()
    saved = out.read_text().rpartition("\n")[0]
    assert 3 <= saved.count("\n") < 12
    gate.touch()
    assert arena(*event, "-o", out) == arena(*event, "-o", tmp_path / "whole") == 0
    assert out.read_text().startswith(saved)
    assert played(out) == played(tmp_path / "whole")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets us adopt a detached child")
def test_a_killed_arena_leaves_no_bot_running(tmp_path):
    pids = tmp_path / "pids"
    bot = "riddles:" + mock_command("riddles", "spawn-hang", pids)
    process = start_arena(bot, "easy", "--clock", "200+1", "--workers", 1, "-o", tmp_path / "f")
    try:
        wait_until(lambda: pids.exists() and pids.read_text().endswith("\n"))
        started = list(map(int, pids.read_text().split()))
        assert list(map(is_running, started)) == [True] * 3
    finally:
        process.kill()
        process.wait()
    wait_until(lambda: not any(map(is_running, started)))


def test_dask_plays_the_same_games(tmp_path):
    event = ["easy", "riddles:" + mock_command("riddles"), "--clock", "100+1", "--games", 6]
    with local_cluster(1) as cluster:
        assert arena(*event, "-o", tmp_path / "d", "--scheduler", cluster.scheduler_address) == 0
    arena(*event, "-o", tmp_path / "local")
    assert played(tmp_path / "d") == played(tmp_path / "local")


@pytest.mark.parametrize(("more", "title"), [([], "Lead of easy"), (["c=easy"], "Ratings")])
def test_the_plot(tmp_path, more, title):
    pytest.importorskip("matplotlib", reason="the [plot] extra is not installed")
    assert (
        arena(*more, *PAIR, "--games", 4, "-o", tmp_path / "f", "--plot", tmp_path / "p.svg") == 0
    )
    picture = (tmp_path / "p.svg").read_text()
    assert title in picture and "Results by seat" in picture


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["easy"], "2 to 32 players"),
        (["easy", "prefect"], "neither an agent"),
        (["easy", "easy:depth=3"], "depth"),
        (["easy", "mcts", "--size", "20x20"], "mcts cannot play on 20x20"),
        (["a=easy", "a=random"], "two players are named"),
        (["easy", "riddles:"], "a command must follow"),
        (["easy", "codingame:true", "--platform", "riddles"], "9x7"),
        ([*PAIR, "--games", 3], "even"),
        ([*PAIR, "--games", 10**9], "at most"),
        ([*PAIR, "--opening-plies", 40], "half of the board"),
        ([*PAIR, "--sprt", 5, 0], "ELO0 below ELO1"),
        (["easy", *PAIR, "--sprt", 0, 5], "exactly two"),
        ([*PAIR, "--plot", "p.doc"], "must end in"),
        ([*PAIR, "--plot", "p.png"], "[plot] extra"),
        ([*PAIR, "--plot", "p.png", "-o", "p.png"], "would overwrite the games"),
    ],
)
def test_a_bad_command_plays_nothing(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert arena(*arguments) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
