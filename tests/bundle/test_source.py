"""Stripping annotations, and joining modules into one file."""

import subprocess
import sys
from textwrap import dedent

import pytest

from bot.bundle import contents
from bot.bundle.rules import BundleError
from bot.bundle.single_file import join_modules
from bot.bundle.strip import strip_docstrings, strip_types


def test_annotations_go_and_comments_stay():
    annotated = """\
        from __future__ import annotations
        from typing import TYPE_CHECKING, NamedTuple
        if TYPE_CHECKING:
            Base = dict[int, int]
        else:
            Base = dict
        class Pair(NamedTuple):
            left: int | None = None  # é
        class Bare:
            size: int
        def f(é: str, b: list[int] = [], *c: int, d: int = 1, **e: int) -> (
            int | None
        ):
            total: dict[str, int] = {}  # why
            return total
        """
    assert strip_types(dedent(annotated)) == dedent("""\
        from typing import NamedTuple
        Base = dict
        class Pair(NamedTuple):
            left: object = None  # é
        class Bare:
            pass
        def f(é, b=[], *c, d=1, **e):
            total = {}  # why
            return total
        """)


def test_a_docstring_that_is_a_whole_body_becomes_pass():
    text = 'def f():\n    """One."""\ndef g():\n    """Two."""\n    return 2\n'
    assert strip_docstrings(text) == "def f():\n    pass\ndef g():\n    return 2\n"


@pytest.fixture
def join(monkeypatch, tmp_path):
    """Join a made-up `bot` package, starting at bot.main."""

    def joined(stand_ins=None, left_out=(), **modules):
        for name, text in {"__init__": "", **modules}.items():
            (tmp_path / f"{name}.py").write_text(dedent(text))
        monkeypatch.setitem(contents._FOLDERS, "bot", tmp_path)
        return join_modules("bot.main", stand_ins or {}, left_out)

    return joined


def output_of(program):
    command = [sys.executable, "-I", "-S", "-c", program]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_clashing_names_keep_their_meanings(join):
    program = join(
        one="""
            import time
            SIZE = 1
            def len(x): return "mine"
            def show(): return f"{SIZE} {len(0)} {time.__name__}"
            """,
        two="""
            from time import time
            SIZE = 2
            class Box:
                SIZE = 3
                def sizes(self, default=SIZE): return SIZE, self.SIZE, default
            def show(SIZE=4): return f"{SIZE} {len('ab')} {time.__name__}"
            def text(): return f"SIZE={SIZE:>2}", [SIZE for SIZE in (5,)]
            """,
        main="""
            from bot import one
            from bot.two import Box, show as other_show, text
            def run(show):
                return one.show(), other_show(), Box().sizes(), show
            print(*run(6), text(), sep="|")
            """,
    )
    assert output_of(program) == "1 mine time|4 2 time|(2, 3, 2)|6|('SIZE= 2', [5])\n"


def test_only_what_can_be_reached_is_kept(join):
    program = join(
        tools="""
            import json
            class Tool:
                def __repr__(self): return self.first()
                def first(self): return self.second()
                def second(self): return "kept"
                # A remark on the spare.
                def spare(self): return helper()
            def helper(): return json.dumps(1)
            """,
        main="from bot.tools import Tool, helper\nprint(Tool())\n",
    )
    assert output_of(program) == "kept\n"
    assert not [word for word in ("spare", "helper", "json") if word in program]


def test_stand_ins_and_modules_left_out(join):
    main = """
        from bot.real import NAME
        def late():
            from bot.heavy import work
            return work()
        try:
            late()
        except ImportError as error:
            print(NAME, error)
        """
    program = join({"bot.real": "bot.light"}, ["bot.heavy"], main=main, light="NAME = 'light'")
    assert output_of(program) == "light bot.heavy is not in this file\n"


def test_a_name_that_a_stand_in_lacks_is_an_error(join):
    with pytest.raises(BundleError, match=r"bot\.light has no NAME"):
        join({"bot.real": "bot.light"}, main="from bot.real import NAME\nprint(NAME)", light="")
