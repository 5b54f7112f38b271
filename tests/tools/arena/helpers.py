import os
import shlex
import sys
import time
from pathlib import Path

from bot.cli import main
from bot.tools.arena.players import CommandPlayer, FunctionPlayer

MOCK = Path(__file__).with_name("mock_bot.py")


def mock_command(protocol, behaviour="plain", *arguments):
    words = [sys.executable, "-IS", MOCK, protocol, behaviour, *arguments]
    return "exec " + shlex.join(map(str, words))


def mock(protocol, behaviour="plain", *arguments):
    return CommandPlayer(mock_command(protocol, behaviour, *arguments), protocol, "mock")


def rightmost(name="rightmost"):
    player = FunctionPlayer(name, lambda board, *_: max(board.legal_moves))
    player.timed = False
    return player


def arena(*arguments):
    return main(["arena", "--workers", "1", *map(str, arguments)])


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "waited two minutes in vain"
        time.sleep(0.02)
