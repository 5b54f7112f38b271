"""The search gives the true outcome, however it is steered."""

import random
from itertools import islice

import pytest

from bot import Engine
from bot.rules import Rules
from bot.tools.positions import quiet_moves
from bot.tools.proofs import solver, tree
from bot.tools.proofs.costs import Costs, default_leaf_nodes
from bot.tools.proofs.facts import EVERY_MOVE, LEAF, Fact, Facts, ProofError, key_of
from bot.tools.proofs.file import Proof, Question
from bot.tools.proofs.search import Crew, Search
from bot.tools.proofs.session import load, prove
from bot.tools.proofs.solver import Report, Solver
from bot.tools.proofs.verify import check_branches, check_leaves
from tests.tools.proofs.support import ALONE, WON, Stop


def checked(path):
    proof = load(path)
    assert check_leaves(proof, ALONE) == proof.facts.counts()[1]
    return proof


def outcomes_by_column(proof):
    return {moves[-1]: -proof.bounds(moves)[0] for moves in proof.question.subjects}


@pytest.mark.parametrize(
    ("size", "outcome"), [((4, 4), 0), ((5, 4), 0), ((6, 4), -1), ((5, 5), 0), ((4, 6), 0)]
)
def test_published_results_of_small_boards(tmp_path, size, outcome):
    prove(Question(Rules(*size), (), False), tmp_path / "p", Crew(2, None, 4), 1000)
    assert checked(tmp_path / "p").outcomes() == (outcome, outcome)


@pytest.mark.parametrize(
    ("size", "discs"), [((7, 6), 18), ((9, 7), 36), ((10, 4), 18), ((6, 6, 5), 20), ((7, 4, 3), 3)]
)
@pytest.mark.parametrize("misled", [False, True])
def test_every_column_agrees_with_the_solver(tmp_path, monkeypatch, size, discs, misled):
    chance, engine = random.Random(discs), Engine(4, book=False)
    if misled:
        monkeypatch.setattr(
            solver, "rating_for", lambda *_: chance.randint(-solver.SURE, solver.SURE)
        )
    for number in range(3):
        question = Question(Rules(*size), quiet_moves(chance, discs, *size), True)
        prove(question, tmp_path / str(number), ALONE, 2000)
        expected = engine.score_columns(question.board, weak=True)
        assert outcomes_by_column(checked(tmp_path / str(number))) == {
            column: result.outcome for column, result in expected.items()
        }


def test_a_proof_holds_each_position_once_and_only_what_it_needs(tmp_path):
    prove(WON, tmp_path / "p", ALONE, 4000)
    facts = checked(tmp_path / "p").facts
    lines = (tmp_path / "p").read_text().splitlines()[1:-1]
    keys = {key_of(facts.board_of(fact.moves)) for fact in facts.in_order()}
    assert len(lines) == len(keys) > 50
    supports = {
        key_of(child) for fact in facts.in_order() for child in facts.grounds(fact).values()
    }
    assert keys - supports == {key_of(WON.board)}


def test_open_positions_are_forgotten_past_the_limit(tmp_path, monkeypatch):
    forgotten, forget = [], tree.Tree._forget_sidelines
    monkeypatch.setattr(tree, "MAX_OPEN", 50)
    monkeypatch.setattr(tree.Tree, "_forget_sidelines", lambda *a: forgotten.append(forget(*a)))
    prove(WON, tmp_path / "p", Crew(3, None, 4), 4000)
    assert forgotten
    assert checked(tmp_path / "p").outcomes() == (1, 1)


def test_many_jobs_may_be_out_at_once_and_return_in_any_order():
    question = Question(Rules(6, 5), (2, 2), False)
    proof, chance = Proof(question, Facts(question.rules)), random.Random(1)
    search, worker, out, most = Search(proof, 1000), Solver(question.rules, 4), [], 0
    # Looking for a job can settle the root too, by a position that was reached another way.
    while (out := [*out, *islice(search, 40 - len(out))]) and proof.undecided():
        assert len(set(out)) == len(out)
        most = max(most, len(out))
        job = out.pop(chance.randrange(len(out)))
        search.take(job, worker.work(job))
    check_branches(proof)
    assert (proof.outcomes(), most) == ((0, 0), 40)


def split_root(ratings):
    """A tree of the empty 7x6 board whose root has just been split."""
    facts = Facts(Rules())
    open_tree = tree.Tree(facts, Costs(1000), [], lambda record: None)
    root = open_tree.node((), facts.board_of(()), 1, 0)
    open_tree.finish(*open_tree.next_job(root, False), Report(None, ratings, 1, 0))
    return open_tree, root


@pytest.mark.parametrize(
    ("report", "first_move"),
    [
        (Report(None, dict.fromkeys(range(7), -450), 1, 0), 3),
        (Report(True, {}, 1, 0), 2),
        (Report(None, dict.fromkeys(range(7), 0), 1, 0), 2),
        (Report(None, dict.fromkeys(range(7), -500), 10**12, 0), 2),
    ],
    ids=["a little worse", "refuted", "much worse", "dear"],
)
def test_when_a_move_is_given_up(report, first_move):
    open_tree, root = split_root({3: 500, 2: 480})
    job, path = open_tree.next_job(root, False)
    assert job.moves == (3,)
    open_tree.finish(job, path, report)
    assert open_tree.next_job(root, False)[0].moves[0] == first_move


def test_a_second_fact_about_the_mirror_image_shares_the_line():
    facts = Facts(Rules())
    facts.add(Fact((0, 1), 1, False, EVERY_MOVE))
    facts.add(Fact((6, 5), 0, True, 4))
    assert list(facts.in_order()) == [Fact((0, 1), 0, True, 2), Fact((0, 1), 1, False, EVERY_MOVE)]
    with pytest.raises(ProofError, match="position 76: both"):
        facts.add(Fact((6, 5), 1, True, LEAF))


@pytest.mark.exhaustive
@pytest.mark.parametrize(("size", "outcome"), [((7, 6), 1), ((8, 6), -1), ((9, 5), 1), ((7, 7), 0)])
def test_published_results_of_large_boards(tmp_path, size, outcome):
    crew = Crew(2, None, 1024)
    prove(Question(Rules(*size), (), False), tmp_path / "p", crew, default_leaf_nodes(Rules(*size)))
    proof = load(tmp_path / "p")
    assert proof.outcomes() == (outcome, outcome)
    assert check_leaves(proof, crew, samples=20) == 20


def test_a_dear_move_holds_up_no_other_for_long(tmp_path):
    def watch(search):
        standings = search.standings()
        if all(each.nodes for each in standings):
            raise Stop(standings)

    with pytest.raises(Stop) as stopped:
        prove(Question(Rules(7, 6), (), True), tmp_path / "p", ALONE, 1000, watch)
    assert all(each.lower < each.upper for each in stopped.value.args[0])


def test_after_a_turn_each_the_move_with_the_least_work_left_goes_first(tmp_path, monkeypatch):
    monkeypatch.setattr(tree.Tree, "nodes_left", lambda _, root: abs(root.moves[0] - 1) + 1)

    def watch(search):
        nodes = {each.moves[0]: each.nodes for each in search.standings()}
        if max(nodes.values()) > 400_000:
            raise Stop(nodes)

    with pytest.raises(Stop) as stopped:
        prove(Question(Rules(7, 6), (), True), tmp_path / "p", ALONE, 1000, watch)
    turns = {column: nodes // 100_000 for column, nodes in stopped.value.args[0].items()}
    assert turns == {0: 1, 1: 4, 2: 1, 3: 1}
