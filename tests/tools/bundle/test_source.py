"""Stripping annotations, and joining modules into one file."""

import subprocess
import sys
from textwrap import dedent

from bot.tools.bundle.contents import PARTS, module_text
from bot.tools.bundle.rewriting import nest_imports, strip_types
from bot.tools.bundle.single_file import join_modules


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
        from typing import TYPE_CHECKING, NamedTuple
        Base = dict
        class Pair(NamedTuple):
            left: object = None  # é
        class Bare:
            pass
        def f(é, b=[], *c, d=1, **e):
            total = {}  # why
            return total
        """)


def test_imports_become_relative():
    text = "import os\nimport openings\n\ndef f():\n    from bot.board import Board  # late\n"
    assert nest_imports(text, ("bot", "openings"), 3) == (
        "import os\nfrom ... import openings\n\n"
        "def f():\n    from ...bot.board import Board  # late\n"
    )


def join(main, **modules):
    """One file of a made-up `bot` package, with the real importer."""
    sources = {"bot": ""} | {f"bot.{name}": dedent(text) for name, text in modules.items()}
    importer = module_text(PARTS / "codingame_main.py").partition("# The modules.")[0]
    joined = join_modules(sources, [], dedent(main))
    return f"{importer}{joined}\nsys.meta_path.insert(0, Importer())\n{dedent(main)}"


def output_of(program):
    command = [sys.executable, "-I", "-S", "-c", program]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_clashing_names_keep_their_meanings():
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
    assert output_of(program) == "1 mine time|4 2 time|(2, 3, 3)|6|('SIZE= 2', [5])\n"


def test_only_what_can_be_reached_is_kept():
    program = join(
        tools="""
            import json
            class Tool:
                def __repr__(self): return self.first()
                def first(self):
                    '''A docstring to spare.'''
                    return self.second()
                def second(self): return "kept"
                # A remark on the spare.
                def spare(self): return helper()
            def helper(): return json.dumps(1)
            """,
        main="from bot.tools import Tool\nprint(Tool())\n",
    )
    assert output_of(program) == "kept\n"
    assert not [word for word in ("spare", "helper", "json") if word in program]


def test_a_module_that_is_left_out_fails_only_when_it_is_imported():
    light = """
        class Bare:
            '''Nothing but a docstring.'''
            def spare(self): pass
        def late():
            from bot.heavy import work
        """
    main = """
        from bot.light import Bare, late
        try:
            late()
        except ImportError as error:
            print(Bare.__module__, error)
        """
    assert output_of(join(main, light=light)) == "bot.light No module named 'bot.heavy'\n"
