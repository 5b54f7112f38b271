"""A review's findings in words, shared by the terminal and the page. Columns count from 1 here."""

from __future__ import annotations

from bot.board import Board
from bot.result import Result, moves_to_end, outcome_of
from bot.review.analysis import Move, Player, Review
from bot.review.grades import Grade, best_columns, is_best, position_bounds


def describe_score(board: Board, result: Result) -> str:
    """What a move leads to, for the side that plays it."""
    if result.outcome is None:
        return f"estimate {result.score:+d}"
    if result.outcome == 0:
        return "draws"
    verb = "wins" if result.outcome > 0 else "loses"
    return f"{verb} in {moves_to_end(board, result.score)}" if result.kind == "exact" else verb


def describe_source(review: Review) -> str:
    record = review.record
    parts = [record.format, f"{record.start.width}x{record.start.height}"]
    if record.games > 1:
        parts.append(f"game {record.game} of {record.games}")
    if record.start.discs:
        parts.append(f"joined after {record.start.discs} moves")
    return ", ".join(parts)


def describe_ending(review: Review) -> str:
    record, board = review.record, review.record.board
    if board.winner:
        return f"{review.player(board.winner).name} won in {board.discs} moves."
    if board.is_over:
        return "The game was drawn."
    if record.loser:
        loser = review.player(record.loser).name
        return f"{loser} forfeited after {_moves(board.discs)}: {record.remark}."
    reason = f": {record.remark}" if record.remark else ""
    return f"The record stops after {_moves(board.discs)}{reason}. {_describe_prospect(review)}"


def describe_decision(review: Review) -> str:
    """Name the move that decided the game, or say why there is none."""
    move = review.deciding
    since = [m for m in review.moves if not m.given and (move is None or m.number > move.number)]
    unproven = sum(m.grade is Grade.UNPROVEN for m in since)
    if move is None:
        if unproven:
            return f"No mistake is proven, but {_moves(unproven)} could not be graded in time."
        return "No move gave away a result." if since else "There is no move to grade."
    better = review.line[0]
    # A dump ends before the opponent's winning move, so a win in one counts as played.
    final = review.record.board
    settled = not unproven and (final.is_over or (final.winning_moves and not review.record.loser))
    return (
        f"Move {move.number} {'decided the game' if settled else 'is the last proven mistake'}: "
        f"{review.player(move.board.turn).name} played column {move.column + 1}, which "
        f"{_describe_fault(move)}. Column {better + 1} "
        f"{describe_score(move.board, move.scores[better])}."
    )


def describe_move(move: Move) -> str:
    """What the move leads to and, unless it is best, what would have been better."""
    text = f"Column {move.column + 1}: {describe_score(move.board, move.scores[move.column])}."
    best = best_columns(move.scores)
    if move.column in best:
        return text
    lead = "Best" if is_best(move.scores, best[0]) else "Best by estimate"
    columns = " or ".join(str(column + 1) for column in best)
    return f"{text} {lead}: column {columns}, {describe_score(move.board, move.scores[best[0]])}."


def describe_time(player: Player) -> str:
    times = player.times_ms
    if not times:
        return "not recorded"
    total = format_ms(sum(times))
    if len(times) == len(player.moves):
        return total
    return f"{total} on the {len(times)} of {_moves(len(player.moves))} with a known time"


def format_ms(ms: float) -> str:
    return f"{ms:.0f} ms" if ms < 1000 else f"{ms / 1000:.1f} s"


def _describe_fault(move: Move) -> str:
    played = move.scores[move.column]
    if played.outcome is None:
        return "gives away a win"
    return "only draws" if played.outcome == 0 else describe_score(move.board, played)


def _describe_prospect(review: Review) -> str:
    board = review.record.board
    lower, upper = position_bounds(review.final_scores)
    outcome = outcome_of(lower, upper)
    mover = review.player(board.turn).name
    if outcome is None:
        return f"{mover} is to move, and the result is not proven."
    best = review.final_scores[best_columns(review.final_scores)[0]]
    known = best._replace(lower=lower, upper=upper, kind="exact" if lower == upper else "bound")
    return f"{mover} is to move and, with best play, {describe_score(board, known)}."


def _moves(count: int) -> str:
    return f"{count} move{'' if count == 1 else 's'}"
