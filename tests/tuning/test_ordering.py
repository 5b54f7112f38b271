import random
import sys

import pytest

pytest.importorskip("torch")
pytest.importorskip("engine_ext.training.tutor_packed", reason="run `make training` to build it")

from bot.tuning import ordering
from engine_ext.proof.bounds import exact_score
from engine_ext.proof.weights import ordering_weights
from tests import brute_force


@pytest.mark.parametrize("size", [(7, 6), (9, 7), (9, 8)])
def test_trials_leave_the_search_as_it_was(size):
    """With no room for a lesson the tutor makes no trial, and so is the plain search."""
    module, chance = ordering.tutor_for(size), random.Random(1)
    tutors = [module.Tutor(*size, None, bytearray(room), 1) for room in (0, 1_000_000)]
    for _ in range(4):
        bits = brute_force.bitboards(brute_force.random_position(chance, *size, 26), size[1])
        answers = []
        for tutor in tutors:
            tutor.set_limits(None, None)
            answers.append((exact_score(tutor, *bits), tutor.nodes))
        assert answers[0] == answers[1]
    assert tutors[0].written == 0 < tutors[1].written


def test_a_tiny_run_learns_to_prefer_cheap_moves(monkeypatch, tmp_path):
    output = tmp_path / "weights.bin"
    monkeypatch.setattr(
        sys, "argv", ["ordering", str(output), "--size", "6x5", "--lessons", "9000"]
    )
    ordering.main()
    trained = output.read_bytes()
    assert len(trained) == len(ordering_weights(6, 5))

    def nodes(weights):
        tutor = ordering.tutor_for((6, 5)).Tutor(6, 5, weights, bytearray(), 1)
        tutor.set_limits(None, None)
        chance = random.Random(2)
        for _ in range(30):
            exact_score(
                tutor, *brute_force.bitboards(brute_force.random_position(chance, 6, 5, 24), 5)
            )
        return tutor.nodes

    assert nodes(trained) < 0.9 * nodes(bytes(len(trained)))
