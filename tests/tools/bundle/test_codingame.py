"""The CodinGame upload in C is the extension's player, and fits."""

import shutil
import subprocess

import pytest

from bot.cli import main
from bot.tools.arena.rules import STEAL
from bot.tools.bundle import TARGETS, codingame
from bot.tools.bundle.contents import ROOT
from openings.container import ESTIMATE_BOOK, pack
from openings.estimates import NO_COLUMN
from tests.tools.bundle.c_games import ask_program, compile_upload, extension_player, own_game
from tests.tools.bundle.uploads import upload

NODES = 6000

needs_compiler = pytest.mark.skipif(not codingame.find_compiler(), reason="needs a C compiler")


@needs_compiler
@pytest.mark.parametrize("avx2", [True, False])
def test_it_chooses_the_extensions_moves_in_as_many_nodes(tmp_path, avx2):
    program = compile_upload(tmp_path, f"-DNODES_A_MOVE={NODES}", avx2=avx2)
    answers = []
    for opening in [(), (4,), (0,), (4, STEAL), (8, 0, 7, 2, 2)]:
        turns = own_game(opening, NODES)
        expected = list(map(extension_player(NODES), turns))
        assert [answer[:2] for answer in ask_program(program, turns)] == expected
        answers += expected
    assert sum(nodes >= NODES / 2 for _, nodes in answers) >= 20  # not only the book and proofs
    assert STEAL in dict(answers)


def test_it_leaves_room_and_keeps_its_names():
    text = upload("bot.c").data.decode()
    assert len(text.encode("utf-16-le")) // 2 <= 99_000
    assert "INLINE int search(Worker*worker,const Node*node,int target,Ways*needs){" in text
    assert all(line.isascii() or line.startswith('u"') for line in text.splitlines())


def test_only_spaces_that_part_no_tokens_are_dropped():
    code = "#define F (a)\n\tint a = b - -c / *d & &e, f[2] = { 1 };"
    assert codingame._tight(code) == "#define F (a)\n\tint a=b- -c/ *d& &e,f[2]={1};"


@needs_compiler
def test_it_holds_the_users_book_and_table_size(tmp_path):
    path = tmp_path / "own.estimates"
    notes = {"command": "by hand", "max_discs": "1"}
    path.write_bytes(pack(ESTIMATE_BOOK, (9, 7, 4), notes, {0: bytes([0, 16 * NO_COLUMN + 8, 0])}))
    made = upload("bot.c", "perfect:table_mb=010,time=85", str(path))
    assert made.book == f"the 9x7 book of estimates from {path}, made by `by hand`"
    for setting in (b"TABLE_MB 10", b"FIRST_SECONDS 0.85", b"LATER_SECONDS 0.085"):
        assert b"#define %s\n" % setting in made.data
    program = compile_upload(tmp_path, avx2=False, data=made.data)
    assert ask_program(program, [()])[0][:2] == (8, 0)


@needs_compiler
def test_every_byte_is_unpacked_as_it_was(tmp_path):
    data = bytes(range(256)) + bytes(300) + b"\x80\x7f" * 100 + b"\xff"
    host = (ROOT / "engine_ext/hosts/codingame.c").read_text()
    text = (
        host.partition("static double read_clock")[0]
        + codingame._pack("DATA", data)
        + "int main(void) { fwrite(unpack(DATA, DATA_BYTES), 1, DATA_BYTES, stdout); }"
    )
    program = compile_upload(tmp_path, avx2=False, data=text.encode())
    assert subprocess.check_output([program]) == data


def test_it_says_so_if_it_found_no_compiler(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["bundle", "--target", "codingame", "-o", str(tmp_path / "bot.c")]) == 0
    assert "no C compiler was found" in capsys.readouterr().out


@pytest.mark.skipif(not shutil.which("gcc-11"), reason="needs the site's compiler")
def test_a_warning_keeps_the_old_file(monkeypatch, tmp_path, capsys):
    warned = upload("bot.c")._replace(data=b"#warning odd\nint main(void) {}\n")
    monkeypatch.setitem(TARGETS, "codingame", codingame.TARGET._replace(build=lambda _: warned))
    old = tmp_path / "bot.c"
    old.write_text("old")
    assert main(["bundle", "--target", "codingame", "-o", str(old), "--force"]) == 1
    assert "compiles without a warning" in capsys.readouterr().err
    assert old.read_text() == "old"
