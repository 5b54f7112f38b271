"""Small books, built once for all the tests here."""

import pytest

from bot.tools.books.match_build import build_match_book
from bot.tools.books.pool import WorkerPool
from bot.tools.books.recipe import MatchRecipe, ValueRecipe
from bot.tools.books.value_build import build_values
from openings import MatchBook, ValueTable

# An odd width has a centre column, and so low a budget takes some lines past the least depth.
SMALL_BOOK = MatchRecipe(5, 4, node_budget=40, traps=False)
SHORT_BOOK = MatchRecipe(5, 4, max_plies=5, traps=False)
SMALL_VALUES = ValueRecipe(5, 4, max_plies=5)


@pytest.fixture(scope="session")
def book_bytes():
    return build_match_book(SMALL_BOOK, WorkerPool())


@pytest.fixture(scope="session")
def short_bytes():
    return build_match_book(SHORT_BOOK, WorkerPool())


@pytest.fixture(scope="session")
def value_bytes():
    return build_values(SMALL_VALUES, WorkerPool(), table_mb=16)


@pytest.fixture(scope="session")
def book(book_bytes):
    return MatchBook(book_bytes, "small.book")


@pytest.fixture(scope="session")
def values(value_bytes):
    return ValueTable(value_bytes, "small.values")
