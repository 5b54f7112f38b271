"""An event's results as text."""

from __future__ import annotations

import math
from collections import Counter

from bot.arena.game import CAUSES
from bot.arena.layout import counted, describe_conditions, printable, table
from bot.arena.rating import Sprt, elo_of, pair_estimate
from bot.arena.standings import DRAW, LOSS, WIN, Meeting, Record, Standings

_PAIR_SCORES = (1.0, 0.75, 0.5, 0.25, 0.0)


def headline(standings: Standings) -> str:
    return (
        f"{counted(len(standings.games), 'game')}, {standings.distinct_games} distinct;"
        f" {describe_conditions(standings.event.conditions)}"
    )


def format_report(standings: Standings, sprt: Sprt | None = None) -> str:
    if not standings.games:
        return headline(standings)
    heads = ("Player", "Games", "Score", "First W-D-L", "Second W-D-L", "ms/move", "Slowest")
    parts = [
        headline(standings),
        table((*heads, "Forfeits"), list(map(_record_row, standings.records)), "<>>>>>><"),
        table(
            ("Player", "Against", "W-D-L", "Pairs (2 to 0 points)", "Elo", "95% interval"),
            list(map(_meeting_row, standings.meetings)),
            "<<>>>>",
        ),
    ]
    if rated := [(record.name, *record.rating) for record in standings.records if record.rating]:
        rows = [(name, signed(elo), _span(elo - half, elo + half)) for name, elo, half in rated]
        parts.append(table(("Rating (mean 0)", "Elo", "95% interval"), rows, "<>>"))
    if sprt:
        parts.append(_sprt_line(sprt, standings.event.names[0]))
    if standings.repeated_pairs:
        parts.append(
            f"{counted(standings.repeated_pairs, 'pair')} only repeated an earlier pair, so the"
            f" intervals may be too narrow{' and the SPRT too sure' if sprt else ''}."
            " Use more openings."
        )
    if forfeits := _forfeit_lines(standings):
        parts.append("\n".join(["The first forfeit of each kind:", *forfeits]))
    return "\n\n".join(parts)


def signed(elo: float) -> str:
    return f"{elo:+}" if math.isinf(elo) else f"{round(elo):+d}"


def _span(low: float, high: float) -> str:
    return f"{signed(low)} to {signed(high)}"


def _tally(results: Counter[float]) -> str:
    return "-".join(str(results[result]) for result in (WIN, DRAW, LOSS))


def _record_row(record: Record) -> list[object]:
    times = record.times_ms
    causes = [f"{record.forfeits[cause]} {cause}" for cause in CAUSES if record.forfeits[cause]]
    return [
        record.name,
        record.games,
        f"{record.score:.1%}" if record.games else "-",
        *map(_tally, record.seats),
        *((f"{sum(times) / len(times):.1f}", f"{max(times):.1f}") if times else ("-", "-")),
        ", ".join(causes) or "none",
    ]


def _meeting_row(meeting: Meeting) -> list[object]:
    spread = " ".join(str(meeting.pair_scores.count(score)) for score in _PAIR_SCORES)
    elo, interval = "-", "-"
    if meeting.pair_scores:
        estimate = pair_estimate(meeting.pair_scores)
        elo = signed(elo_of(estimate.score))
        interval = _span(elo_of(estimate.low), elo_of(estimate.high))
    return [*meeting.names, _tally(meeting.results), spread, elo, interval]


def _sprt_line(sprt: Sprt, name: str) -> str:
    hypotheses = (f"{sprt.elo0:+g}", f"{sprt.elo1:+g}")
    verdict = "undecided"
    if sprt.accepted is not None:
        verdict = (
            f"H{sprt.accepted} accepted, {printable(name)}'s lead is {hypotheses[sprt.accepted]}"
            f" Elo rather than {hypotheses[1 - sprt.accepted]}"
        )
    return (
        f"SPRT: {verdict} (LLR {sprt.llr:+.2f} after {counted(sprt.pairs, 'pair')};"
        f" bounds {-sprt.bound:.2f} and {sprt.bound:+.2f})"
    )


def _forfeit_lines(standings: Standings) -> list[str]:
    lines: dict[tuple[str, str], str] = {}
    for game in standings.games:
        if forfeit := game.forfeit:
            name = game.players[forfeit.seat]
            line = f"  game {game.number}, {name}, {forfeit.cause}: {forfeit.detail[:200]}"
            if last_words := forfeit.stderr.strip().rpartition("\n")[2]:
                line += f"; stderr ends {last_words[-120:]!r}"
            lines.setdefault((name, forfeit.cause), printable(line))
    return list(lines.values())
