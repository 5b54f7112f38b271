from bot.agents.traps.weights import WEIGHTS
from bot.tuning import traps


def test_a_tiny_run_prints_weights_that_the_model_can_use(monkeypatch, capsys):
    partners = {f"alphabeta:depth={depth}": kind for depth, kind in enumerate(WEIGHTS, 3)}
    monkeypatch.setattr(traps, "SPARRING_PARTNERS", partners)
    monkeypatch.setattr(traps, "_OPENING_DISCS", (17, 18))
    monkeypatch.setattr("sys.argv", ["traps", "--positions", "3"])
    traps.main()
    printed = {}
    exec(capsys.readouterr().out, printed)

    def shape(weights):
        return {
            (kind, name): len(weights[kind][name]) for kind in weights for name in weights[kind]
        }

    assert shape(printed["WEIGHTS"]) == shape(WEIGHTS)
    assert all(any(kind["appeal"]) for kind in printed["WEIGHTS"].values())
