"""Uploads for tests, each made once."""

from functools import cache
from pathlib import Path

from bot.tools.bundle import choose_target
from bot.tools.bundle.target import Settings

SITES = {".zip": "riddles", ".gz": "kaggle", ".py": "codingame", ".c": "codingame"}


def upload(file_name, agent="perfect", book=None, fallback=False):
    path = Path(file_name)
    return _build(choose_target(SITES[path.suffix], path), agent, book, fallback)


@cache
def _build(target, *settings):
    return target.build(Settings.parse(*settings))
