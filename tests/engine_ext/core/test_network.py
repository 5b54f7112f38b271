"""The core with a network: its search, its proofs, its choice and its file."""

import gzip
import importlib
import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from bot.board import Board
from bot.engine import Engine
from bot.result import outcome_of
from bot.tuning.player.games import Job, match_points
from engine_ext import FORCED_WIN, networks, new_kernel
from engine_ext.networks import NetworkFileError, count_weights, pack_network, read_network
from engine_ext.training.terms import CONFIDENCE, group_terms, list_terms
from tests.engine_ext.fallback.positions import positions, true_score

OPENING = Board([1, 4, 4, 4], 9, 7)


def untrained(size, seed=1):
    rng = random.Random(seed)
    weights = bytes(rng.randint(-5, 5) % 256 for _ in range(count_weights(size[1]) - 1))
    return new_kernel((*size, 4), 8, network=weights + b"\4")


def choose(player, board, nodes):
    player.set_limits(None, nodes)
    return player.choose(board.mover, board.occupied)


def test_the_portable_build_gives_the_same_numbers():
    portable = importlib.import_module("engine_ext.hosts.extension_packed_baseline")
    players = new_kernel((9, 7, 4)), portable.Kernel((9, 7, 4), network=read_network(9, 7))
    for board in [board for empty in (60, 48, 40) for board in positions((9, 7), empty, 4)]:
        answers = []
        for player in players:
            player.set_limits(None, 3000)
            position = board.mover, board.occupied
            estimate = player.estimate(*position, board.legal_moves)
            answers.append((player.judge(*position), estimate, player.nodes))
        assert answers[0] == answers[1]


def test_mirror_images_are_judged_alike():
    player = new_kernel((9, 7, 4))
    for board in positions((9, 7), 40, 20):
        value, ratings = player.judge(board.mover, board.occupied)
        image = board.mirror()
        mirrored = {8 - column: rating for column, rating in ratings.items()}
        assert player.judge(image.mover, image.occupied) == (value, mirrored)


@pytest.mark.parametrize("size", [(9, 7), (8, 8), (12, 5), (6, 10)])
def test_the_tally_that_a_search_carries_is_the_one_from_scratch(size):
    """A search of one node judges the position after the move, by the tally of the one before."""
    player, compared = untrained(size), 0
    for board in [board for empty in (54, 44, 38) for board in positions(size, empty, 40)]:
        if board.winning_moves or not board.safe_moves:
            continue
        child = board.play(board.safe_moves[0])
        player.set_limits(None, 1)
        value = player.estimate(board.mover, board.occupied, board.safe_moves[:1])[1]
        if len(child.safe_moves) > 1 and 0 < abs(value) < 500:
            judged = player.judge(child.mover, child.occupied)[0]
            assert value == pytest.approx(-CONFIDENCE * judged, rel=0.13, abs=2)
            compared += 1
    assert compared > 8


def test_a_move_keeps_its_own_value_when_a_stall_has_eaten_the_limit():
    player, values = new_kernel((9, 7, 4)), {0: [], 1: []}
    for nodes, found in values.items():
        for column in OPENING.safe_moves:
            player.clear()
            player.set_limits(None, nodes)
            found.append(player.estimate(OPENING.mover, OPENING.occupied, [column])[1])
    assert values[0] == values[1] and len(set(values[0])) > 4


def test_a_forced_result_that_the_search_sees_is_the_solvers():
    player, engine, forced = new_kernel((9, 7, 4), 1), Engine(8, book=False), 0
    for board in positions((9, 7), 30, 60):
        player.set_limits(None, 20_000)
        column, value, _ = player.estimate(board.mover, board.occupied, board.legal_moves)
        if abs(value) >= FORCED_WIN and not board.winning_moves:
            assert engine.solve(board.play(column), weak=True).outcome == (-1 if value > 0 else 1)
            assert value > 0 or engine.solve(board, weak=True).outcome == -1
            forced += 1
    assert forced > 10


def test_the_search_tries_only_the_columns_that_it_is_given():
    player = new_kernel((9, 7, 4), 1)
    player.set_limits(None, 20_000)
    column, value, _ = player.estimate(OPENING.mover, OPENING.occupied, [0, 3, 8])
    moves = player.searched_moves()
    assert [each for each, (tries, _) in enumerate(moves) if tries] == [0, 3, 8]
    assert (column, value) == (3, moves[3][1]) and max(moves) == moves[3]


def test_searches_that_share_a_crowded_table_keep_to_safe_moves():
    def search(player):
        for board in positions((9, 7), 44, 30):
            player.set_limits(None, 20_000)
            column = player.estimate(board.mover, board.occupied, board.legal_moves)[0]
            yield column in (board.winning_moves or board.safe_moves or board.legal_moves)

    first = new_kernel((9, 7, 4), 1)
    with ThreadPoolExecutor() as pool:
        assert all(pool.map(all, map(search, [first, first.fork(), first.fork()])))


@pytest.mark.parametrize("size", [(4, 4), (5, 4), (8, 8), (9, 7)])
def test_endings_against_plain_minimax(size):
    player = untrained(size)
    for board in [board for empty in (1, 2, 3, 6) for board in positions(size, empty, 3)]:
        column, _, lower, upper = choose(player, board, 100_000)
        score = true_score(board)
        assert lower <= score <= upper
        assert outcome_of(lower, upper) == outcome_of(score, score)
        assert column in board.winning_moves or -true_score(board.play(column)) >= lower


@pytest.mark.parametrize("nodes", [0, 30, 1000, 30_000])
def test_bounds_are_proofs_under_any_limit(nodes):
    player, engine, proven = new_kernel((9, 7, 4)), Engine(8, book=False), 0
    for board in positions((9, 7), 28, 40):
        before = player.nodes
        column, _, lower, upper = choose(player, board, nodes)
        assert player.nodes - before <= max(nodes, 1)
        assert column in board.winning_moves or lower <= -engine.solve(board.play(column)).score
        assert engine.solve(board).score <= upper
        assert column in (board.winning_moves or board.safe_moves or board.legal_moves)
        proven += outcome_of(lower, upper) is not None
    assert proven == 40 or nodes < 30_000


def test_a_proven_win_is_carried_home_on_few_nodes():
    player, rival, wins = new_kernel((9, 7, 4)), new_kernel((9, 7, 4)), 0
    for board in positions((9, 7), 36, 30):
        if board.winning_moves or choose(player, board, 300_000)[2] <= 0:
            continue
        winner, wins = board.turn, wins + 1
        while not board.is_over:
            board = board.play(choose(player if board.turn == winner else rival, board, 5000)[0])
        assert board.winner == winner
    assert wins > 3


@pytest.mark.parametrize("nodes", [0, 3000])
def test_a_proven_draw_is_let_go_only_for_a_move_that_is_proven_not_to_lose(nodes):
    player, board = new_kernel((9, 7, 4), 1), Board([3, 0], 9, 7)
    favourite, value, _, _ = choose(player, board, 3000)
    assert value > 100
    dull = (favourite + 4) % 9
    for known, expected in (([], dull), ([(favourite, 0, 20)], favourite)):
        player.set_limits(None, nodes)
        found = player.choose(board.mover, board.occupied, known=[(dull, 0, 0), *known])
        assert (found[0], found[2]) == (expected, 0)


def test_the_tables_take_no_more_memory_than_they_are_given():
    process = psutil.Process()
    before, player = process.memory_info().rss, new_kernel((9, 7, 4), 64)
    player.clear()
    choose(player, OPENING, 1000)
    assert 60 < (process.memory_info().rss - before) / 2**20 < 75


def test_a_node_limit_repeats_after_clearing():
    player = new_kernel((9, 7, 4))
    first = choose(player, OPENING, 5000)
    choose(player, OPENING.play(3), 5000)
    player.clear()
    assert choose(player, OPENING, 5000) == first


def test_a_deadline_or_a_stop_ends_a_move():
    player = new_kernel((9, 7, 4))
    for seconds in (-1, 0, 0.01):
        player.set_limits(seconds, None)
        assert player.choose(OPENING.mover, OPENING.occupied)[0] in OPENING.legal_moves
    player.set_limits(None, None)
    threading.Timer(0.02, player.stop).start()
    assert player.choose(OPENING.mover, OPENING.occupied)[0] in OPENING.legal_moves


def test_an_interrupt_ends_a_move_however_long_its_handler_takes():
    def interrupt(*_):
        time.sleep(0.02)  # until the next look for signals is due
        raise InterruptedError

    player, before = new_kernel((9, 7, 4)), signal.signal(signal.SIGVTALRM, interrupt)
    player.set_limits(None, None)  # so a proof is within reach, and the move has many stages
    rescue = threading.Timer(5, player.stop)
    rescue.start()
    try:
        with pytest.raises(InterruptedError):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
            player.choose(OPENING.mover, OPENING.occupied)
    finally:
        rescue.cancel()
        signal.signal(signal.SIGVTALRM, before)


def test_without_a_book_the_search_decides_the_steal():
    board, steals = Board([2], 9, 7), set()
    for player in [untrained((9, 7), seed) for seed in range(6)]:
        player.set_limits(None, 2000)
        column, value, _, _ = player.choose(board.mover, board.occupied, steal_rule=True)
        assert (column == -2) == (value < 0)
        assert choose(player, board, 2000)[0] >= 0
        steals.add(column == -2)
    assert steals == {False, True}


def test_the_shipped_network_beats_the_threat_evaluation_with_more_nodes():
    assert match_points(Job((9, 7), read_network(9, 7), 250, 60, "test")) > 40


@pytest.mark.parametrize("columns", [[], [9], [-1], [2, 2]])
def test_impossible_columns_are_refused(columns):
    with pytest.raises(ValueError):
        new_kernel((9, 7, 4)).estimate(0, 0, columns)


def test_terms_refuses_more_columns_than_it_can_number():
    most = (1 << 16) // 8
    assert memoryview(list_terms(8, 8, [(0, 0)] * most)).cast("I")[-1] >> 16 == 0xFFFF
    with pytest.raises(ValueError, match="too many positions"):
        list_terms(8, 8, [(0, 0)] * (most + 1))


@pytest.mark.parametrize("by_row", [False, True])
def test_grouping_keeps_every_term(by_row):
    terms = list_terms(9, 7, [(b.mover, b.occupied) for b in positions((9, 7), 40, 5)])
    grouped = group_terms(terms, by_row)
    members, starts = (memoryview(numbers).cast("i") for numbers in grouped)
    found = [
        member << 16 | group if by_row else group << 16 | member
        for group in range(1000)
        for member in members[starts[group] : starts[group + 1]]
    ]
    assert sorted(found) == sorted(memoryview(terms).cast("I"))


def test_a_network_serves_only_its_own_size_and_length():
    games = (9, 7, 4), (9, 7, 5), (7, 6, 4), (20, 20, 4)
    assert [new_kernel(rules, 1).has_network for rules in games] == [True, False, False, False]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:],
        lambda data: gzip.compress(gzip.decompress(data).replace(b"N\x02", b"N\x03", 1)),
        lambda data: pack_network(8, 7, bytes(100)),
        lambda data: pack_network(9, 7, bytes(100)),
    ],
)
def test_a_damaged_network_is_named(damage, tmp_path, monkeypatch):
    path = tmp_path / "damaged.network"
    path.write_bytes(damage(pack_network(9, 7, read_network(9, 7))))
    monkeypatch.setattr(networks, "network_path", lambda *_: str(path))
    with pytest.raises(NetworkFileError, match="damaged.network"):
        new_kernel((9, 7, 4))
