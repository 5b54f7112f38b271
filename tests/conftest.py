import signal
from pathlib import Path

import pytest

pytest_plugins = ["tests.tools.web.fixtures"]

# A script's background job ignores Ctrl-C, and so would every process that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def nothing_proven(monkeypatch):
    """For a test that needs an open position, whatever the shipped bounds come to hold."""
    monkeypatch.setattr("openings.default_bounds", lambda *_: None)


def pytest_addoption(parser):
    parser.addoption(
        "--list-skipped", metavar="FILE", help="write the skipped tests here, for `pytest @FILE`"
    )


def pytest_terminal_summary(terminalreporter, config):
    if path := config.getoption("--list-skipped"):
        skipped = terminalreporter.stats.get("skipped", [])
        names = sorted({report.nodeid.partition("[")[0] for report in skipped})
        Path(path).write_text("".join(f"{name}\n" for name in names))
