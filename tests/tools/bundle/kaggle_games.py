"""Games in the real referee, `kaggle-environments`."""

import random
from contextlib import redirect_stdout
from io import StringIO
from typing import NamedTuple

from bot.tools.bundle.archives import unpack_tar, write_files
from tests.tools.bundle.uploads import upload


class Episode(NamedTuple):
    moves: tuple[int, ...]
    statuses: list[str]
    rewards: list[int | None]
    logs: list[list[str]]  # for each seat, the lines on stderr
    slowest: list[float]  # for each seat, in seconds

    def kernels(self, seat):
        return {line.rpartition("kernel ")[2] for line in self.logs[seat] if "; kernel " in line}

    def warnings(self, seat):
        return [line for line in self.logs[seat] if "; kernel " not in line]


def unpack_upload(folder, archive=None):
    """Unpack an archive, by default a new one, in `folder`, and return the path of its main.py."""
    write_files(unpack_tar(archive.read_bytes() if archive else upload("bot.tar.gz").data), folder)
    return str(folder / "main.py")


def play_episode(agents, seed=0, **configuration):
    with redirect_stdout(StringIO()):  # It lists the games whose packages are missing.
        from kaggle_environments import make

    random.seed(seed)  # The built-in agents draw on the global generator.
    environment = make("connectx", configuration)
    steps = environment.run(list(agents))
    moves = tuple(step[turn % 2]["action"] for turn, step in enumerate(steps[1:]))
    calls = [[log[seat] for log in environment.logs if log and log[seat]] for seat in (0, 1)]
    return Episode(
        moves,
        [state["status"] for state in steps[-1]],
        [state["reward"] for state in steps[-1]],
        [[line for call in seat for line in call["stderr"].splitlines()] for seat in calls],
        [max((call["duration"] for call in seat), default=0.0) for seat in calls],
    )
