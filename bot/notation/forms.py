"""Every form that one position may take, and what to say about a text that is none of them."""

from __future__ import annotations

import re
from urllib.parse import unquote_plus

from bot.errors import FourcastError, MalformedError
from bot.notation import grids, lines, moves
from bot.notation.written import Context, Written
from bot.textfile import excerpt

_LINK_KEY = re.compile(r"[?&#](pos|moves|start)=([^&#\s)>]*)")
_SIZE = re.compile(
    r"[?&]size=([0-9]{1,2})(?:[xX\u00d7]|%C3%97)([0-9]{1,2})"
    r'|"width": ?([0-9]{1,2}),\s*"height": ?([0-9]{1,2})'
)
_BOARD_KEY = re.compile(r"""["']board["']\s*:\s*(\[[^\[\]]*\]|\[(?:[\s,]*\[[^\[\]]*\])+\s*\])""")
_MARK_KEY = re.compile(r"""["']mark["']\s*:\s*([12])""")
_MOVES_KEY = re.compile(
    r"""["'](position|move_string|moves)["']\s*:\s*("[^"]*"|'[^']*'|\[[^\[\]{}]*\])"""
)
RECORD_JSON = re.compile(
    r"""\s*(\[\s*\[\s*\{|\{.*?"(steps|states|frames|matchData|responseTimes|fourcast-arena)\\?")""",
    re.DOTALL,
)
_STARTS_WITH_WORD = re.compile(r"""[*_>"' ]*[^\W\d_]""")
_MAY_HOLD_MOVES = re.compile(r"\b[1-9]{3,}\b|^(?!move|position)[a-z0-9]+$")

_RECORD = "belongs to a recorded game, which `fourcast review` reads"
_WORDS = "is not the start of a move string, such as 4453, or of a grid"
_OTHER_THINGS = (
    (r".*[\0-\x08\x0e-\x1f\ufffd]", "is binary data, not text"),
    (r"(settings|update game|action move|place_disc|output from your bot)\b", _RECORD),
    (r"\[?\s*\{", "is JSON, but holds no one `board`, `moves` or `position`"),
    (r"<?(\w+://|www\.)", "is a link with no `pos=` or `moves=` in it"),
    (r"<[!?a-z]", "is HTML or XML"),
    (r"[0-9][.,][0-9]+e\+?[0-9]+\b", "was rounded by a spreadsheet: save the moves as text"),
    (r"[0-9]+(\.[0-9]+)+([\s,;|]|$)", "was written as a number: save the moves as text"),
    (r"[^ ]*[/\\]\w[^,]*$|.*\.[a-z][a-z0-9]{1,4}$", "looks like the name of a file"),
    (r"[\s,;|]+$", "has separators but no moves"),
    (rf"{lines.LABEL}[\[(\"' ]*[0-9]", None),
    (r"", _WORDS),
)


def _read_plain(text: str, context: Context) -> Written | None:
    """Joined digits, which a table may have saved as a float if they are few enough."""
    plain = re.fullmatch(r"([1-9]+)|([1-9]{1,15})\.0+", text)
    if plain and len(text) < context.width * context.height:
        return moves.read_game(plain[1] or plain[2], context)
    return None


def _read_named_column(text: str, context: Context) -> Written | None:
    columns = context.columns
    if not (columns and columns.names and columns.separator in text) or "\n" in text:
        return None
    fields = lines.named_fields(text, columns.separator)
    if len(fields) < columns.total or any(fields[columns.total :]):
        raise MalformedError(
            f"the header names {columns.total} columns, but this has {len(fields)}"
        )
    score = fields[columns.names.index("score")] if "score" in columns.names else ""
    alone = context._replace(columns=None, scores="absent")
    return read_form(fields[columns.moves], alone)._replace(score=lines.score_in(score))


def stated_size(text: str) -> tuple[int, int] | None:
    """The board that one of our links, or a review's JSON, is for."""
    found = _SIZE.search(text)
    return (int(found[1] or found[3]), int(found[2] or found[4])) if found else None


def _inner_context(text: str, context: Context, may_count_from_zero: bool) -> Context:
    """For the value of a key in a link or an object."""
    size = stated_size(text)
    if size and size != context[:2]:
        raise MalformedError("this is a position on {0}x{1}: give --size {0}x{1}".format(*size))
    return Context(*context[:2], context.zero_based and may_count_from_zero)


def _read_link(text: str, context: Context) -> Written | None:
    found = _LINK_KEY.findall(text)
    values = {key: unquote_plus(value) for key, value in found}
    if len(values) < len(found) or {"pos", "moves"} <= values.keys():
        raise MalformedError(f"{excerpt(text)} links to several positions: give one a line")
    start = values.pop("start", "")
    if not values:
        return None
    # Pons's links and our own count from 1, whatever the rest of the input does.
    context = _inner_context(text, context, "moves" in values and "opponent=" not in text)
    written = _read_bare(values.popitem()[1], context)
    grid = grids.read_grid(start, context) if start else None
    return grids.after(grid, written.moves) if grid else written


def _read_object(text: str, context: Context) -> Written | None:
    """Kaggle's observation, as JSON or as Python prints it, or our own JSON."""
    if RECORD_JSON.match(text):
        raise MalformedError(f"{excerpt(text)} {_RECORD}")
    if not text.startswith("{"):
        return None
    boards, named = _BOARD_KEY.findall(text), _MOVES_KEY.findall(text)
    if len(boards) == 1:
        written = grids.read_grid(boards[0], context)
        mark = _MARK_KEY.search(text)
        if written and written.rows and mark:
            discs = re.findall("[12]", boards[0])
            ones_more = discs.count("1") - discs.count("2")
            if ones_more == int(mark[1]) - 1:
                return written._replace(assumed=None)
            raise MalformedError(f"`mark` is {mark[1]}, but it is not that player's turn")
        return written
    if len(named) == 1:
        key, value = named[0]
        return _read_bare(value.strip("\"'"), _inner_context(text, context, key == "moves"))
    return None


# Each gives None for a text that is not in its form. What none of them takes is a line of moves.
_WRAPPERS = (_read_named_column, _read_object, _read_link)
_FORMS = (_read_plain, grids.read_protocol_field, grids.read_uci_row, grids.read_grid)


def read_form(text: str, context: Context) -> Written:
    """The position in one entry: a line, or the lines of a grid."""
    found = (form(text, context) for form in _WRAPPERS)
    return next(filter(None, found), None) or _read_bare(text, context)


def _read_bare(text: str, context: Context) -> Written:
    for form in _FORMS:
        written = form(text, context)
        if written is not None:
            return written
    try:
        written = lines.read_line(text, context)
        if written.moves or text.strip(" \t,;|") or not text:
            return written
    except moves.StrayWordError:
        if describe(text) is None:
            raise
    raise MalformedError(f"{excerpt(text)} {describe(text)}")


def describe(text: str) -> str | None:
    """What a text that cannot be read is, unless it is moves with a slip in them."""
    flags = re.IGNORECASE | re.DOTALL
    return next(what for pattern, what in _OTHER_THINGS if re.match(pattern, text, flags))


def is_prose(text: str, context: Context) -> bool:
    """Whether a line is words for people, such as a title, and not a position with a slip in it."""
    if not _STARTS_WITH_WORD.match(text) or _MAY_HOLD_MOVES.search(text):
        return False
    try:
        read_form(text, context)
    except FourcastError as error:
        return str(error).endswith(_WORDS)
    return False
