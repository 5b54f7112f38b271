import re
from pathlib import Path

import pytest

from bot.errors import FourcastError
from bot.tools.driver.profile import Profile, load_profile

LEAST = 'cells = "td"\nfirst = ".x"\nsecond = ".o"\n'


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "site.toml").write_bytes(text.encode(encoding))
    return load_profile(str(tmp_path / "site.toml"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_profile_saved_on_windows(tmp_path, encoding):
    assert load(tmp_path, LEAST.replace("\n", "\r\n"), encoding) == Profile("td", ".x", ".o")


def test_the_example_in_the_docs(tmp_path):
    docs = (Path(__file__).parents[3] / "docs" / "driving.md").read_text(encoding="utf-8")
    assert load(tmp_path, re.search(r"```toml\n(.*?)```", docs, re.DOTALL)[1]).start_first


@pytest.mark.parametrize(
    ("order", "index"),
    [
        ("rows-from-top", 37),
        ("rows-from-bottom", 2),
        ("columns-from-top", 17),
        ("columns-from-bottom", 12),
    ],
)
def test_where_the_bottom_of_the_third_column_comes(order, index):
    assert Profile("td", ".x", ".o", order).cell_index(2, 0) == index


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cells = td", "not valid TOML.*line 1"),
        ('cells = "td"', "missing required field `first`"),
        (LEAST + "colums = 'a'", "unknown field `colums`"),
        (LEAST + "width = true", "Expected `int`.*width"),
        (LEAST + "width = 2", "too small"),
        (LEAST + "start_first = '#go'", "Expected `array`.*start_first"),
        (LEAST + "order = 'sideways'", "`order` must be one of"),
        (LEAST + "settle_ms = -1", ">= 0.*settle_ms"),
        (LEAST + "busy = ' '", "Expected `str`.*busy"),
        (LEAST + "version = 2", "version 2"),
        pytest.param("#" * 70_000, "larger than", id="huge"),
    ],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, text, cause):
    with pytest.raises(FourcastError, match=f"site.toml.*{cause}"):
        load(tmp_path, text)
