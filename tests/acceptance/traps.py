"""Points from lost positions with and without traps, in pairs, against a panel of opponents.

Nothing here depends on the clock, so the figures repeat on any machine under any load. Each
position's games are appended to --output as they end, and the same command resumes.
"""

import argparse
import json
import time
from functools import cache, partial
from pathlib import Path
from statistics import fmean, stdev

from bot.agents import create_agent
from bot.board import Board
from bot.cli.options import positive_int
from bot.engine import Engine
from bot.limits import Limit
from bot.tools.jobs import progress, run_jobs
from bot.tuning.lost_games import lost_opening, play_out

PANEL = [
    "alphabeta:depth=4",
    "alphabeta:depth=10",
    "mcts:playouts=20000",
    "perfect:from=14,depth=6,traps=off,table_mb=8",
]
FORMAT_VERSION = 1


def defender_for(policy, first_move_nodes, first_discs):
    """Longest resistance has no limit. Traps have half as many nodes each move, down to a 16th."""
    agent = create_agent(f"perfect:traps={policy},table_mb=32")

    @cache
    def choose(board):
        halvings = min((board.discs - first_discs) // 2, 4)
        return agent.choose(
            board, Limit(nodes=first_move_nodes >> halvings if policy == "on" else None)
        )

    return choose


def play_position(settings, number):
    """Both policies against every opponent from one position, with the same opponents' seeds."""
    started = time.process_time()
    name = f"trap report {settings['seed']} {number}"
    opening = lost_opening(name, (7, 8, 9), Engine(table_mb=16))
    points = {}
    for policy in ("off", "on"):
        defender = defender_for(policy, settings["nodes"], len(opening))
        points[policy] = [
            play_out(opening, defender, create_agent(spec, settings["seed"] << 32 | number))[1]
            for spec in settings["panel"]
        ]
    seconds = round(time.process_time() - started, 2)
    return {"settings": settings, "number": number, "opening": opening, "cpu": seconds, **points}


def read_finished(path, settings):
    """The records made with these settings. A line cut short by a kill is played again."""
    records = {}
    for line in path.read_text().splitlines() if path.exists() else []:
        if line.endswith("]}") and (record := json.loads(line))["settings"] == settings:
            records[record["number"]] = record
    return records


def row(name, off, on):
    gains = [100 * (after - before) for before, after in zip(off, on, strict=True)]
    gain, margin = fmean(gains), 1.96 * stdev(gains) / len(gains) ** 0.5
    return (
        f"| {name} | {100 * fmean(off):.1f} | {100 * fmean(on):.1f} "
        f"| {gain:+.1f} ({gain - margin:+.1f} to {gain + margin:+.1f}) |"
    )


def report(records, panel):
    print("| Opponent | `traps=off` | Traps | Gain (95% interval) |\n|---|---|---|---|")
    for index, spec in enumerate(panel):
        print(row(f"`{spec}`", *([r[policy][index] for r in records] for policy in ("off", "on"))))
    # The games from one position are not independent, so the position is the unit.
    print(row("Mean", *([fmean(r[policy]) for r in records] for policy in ("off", "on"))))
    cpu = sum(record["cpu"] for record in records)
    boards = [Board(record["opening"]) for record in records]
    distinct = len({frozenset((board, board.mirror())) for board in boards})
    print(f"\nPoints per 100 games, from {len(records)} positions ({distinct} distinct).")
    print(f"CPU time: {cpu:.0f} s.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=positive_int, default=405, help="positions; 2 or more")
    parser.add_argument("--workers", type=positive_int, default=1)
    parser.add_argument("--nodes", type=positive_int, default=4_000_000, help="for the first move")
    parser.add_argument("--seed", type=positive_int, default=1)
    parser.add_argument("--opponent", action="append", help="an agent, in place of the panel")
    parser.add_argument("--output", type=Path, default=Path("build/traps.jsonl"))
    args = parser.parse_args()
    if args.games < 2:
        parser.error("an interval needs at least 2 positions")
    panel = args.opponent or PANEL
    settings = {"version": FORMAT_VERSION, "seed": args.seed, "nodes": args.nodes, "panel": panel}
    records = read_finished(args.output, settings)
    missing = [number for number in range(args.games) if number not in records]
    args.output.parent.mkdir(parents=True, exist_ok=True)
    with args.output.open("a") as output, progress(len(missing), "Playing", "positions") as bar:
        for number, record in run_jobs(partial(play_position, settings), missing, args.workers):
            print("\n" + json.dumps(record), end="", file=output, flush=True)
            records[number] = record
            bar.update()
    report([records[number] for number in range(args.games)], panel)


if __name__ == "__main__":
    main()
