"""The Python examples in the README and the library page run, and print what they show."""

import doctest
import re

import pytest

import bot
from tests.match.support import ROOT


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_python_examples(page):
    blocks = re.findall(r"^```(?:python|pycon)\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    assert blocks
    names = {}
    for block in blocks:
        if ">>>" in block:
            session = doctest.DocTestParser().get_doctest(block, names, page, page, 0)
            assert doctest.DocTestRunner().run(session, clear_globs=False).failed == 0
            names = session.globs
        else:
            exec(block, names)


def test_the_library_page_covers_every_public_name():
    page = (ROOT / "docs" / "library.md").read_text()
    classes = (bot.Board, bot.Engine, bot.Limit, bot.Result)
    members = [name for cls in classes for name in vars(cls) if not name.startswith("_")]
    missing = [name for name in bot.__all__ + members if not re.search(rf"[`.]{name}\b", page)]
    assert missing == []
