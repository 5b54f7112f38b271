"""The command line. `bot/cli/NAME.py` has `add_arguments(parser)` and `run(args) -> int`."""

from __future__ import annotations

import argparse
import importlib
import io
import os
import sys

from bot import __version__
from bot.agents import AGENT_NAMES, create_agent
from bot.cli.options import add_agent_option, add_threads_option
from bot.errors import FourcastError
from bot.match.comparison import Comparison
from bot.match.loop import discard_unwritable, play_match
from bot.match.report import Reporter
from bot.protocols import PROTOCOL_NAMES
from openings import BookFileError

# Only the command that runs is imported, so none pays for another's libraries.
COMMANDS = {
    "solve": "score positions exactly",
    "bench": "measure the solver",
    "book": "build, verify and explain opening books",
    "bundle": "make an upload for riddles.io, Kaggle or CodinGame",
    "arena": "play bots against each other and rate them",
    "audit": "test a bot on positions with a known result",
    "review": "grade every move of a recorded game",
    "play": "play against the bot in the terminal",
    "serve": "play and analyse in the browser",
    "drive": "let the bot play on a web page",
}


def main(arguments: list[str]) -> int:
    """Run a command, or a match with options, and return the exit status."""
    command = arguments[0] if arguments and arguments[0] in COMMANDS else None
    program = f"fourcast {command}" if command else "fourcast"
    try:
        status = _run_command(command, arguments[1:]) if command else _run_match(arguments)
        if sys.stdout is not None:
            sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141  # the reader has gone, as with `| head`
    except (FourcastError, BookFileError, OSError, MemoryError) as error:
        print(f"{program}: {_describe(error)}", file=sys.stderr)
        return 1
    finally:
        discard_unwritable(sys.stdout)


def _run_command(name: str, arguments: list[str]) -> int:
    if sys.stdout is None:  # closed with `>&-`: the command's other work may still be wanted
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115 (open until the process ends)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may not fit the terminal's encoding
    module = importlib.import_module(f"bot.cli.{name}")
    summary = COMMANDS[name]
    parser = argparse.ArgumentParser(
        prog=f"fourcast {name}",
        description=f"{summary[0].upper()}{summary[1:]}.",
        allow_abbrev=False,
    )
    module.add_arguments(parser)
    status: int = module.run(parser.parse_args(arguments))
    return status


def _run_match(arguments: list[str]) -> int:
    parser = _match_parser()
    args, extra = parser.parse_known_args(arguments)
    if extra:
        parser.error(_explain_extra(extra[0]))

    agent = create_agent(args.agent, threads=args.threads, book=args.book, warn=Reporter().warn)
    return play_match(agent, args.protocol, args.verbose, Comparison() if args.verbose else None)


def _match_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:8}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="fourcast",
        usage="fourcast [options] < MATCH\n       fourcast COMMAND [--help] ...",
        description="A Connect Four bot and exact solver.\n"
        "With no command, it plays a match on stdin and stdout.",
        epilog=f"commands:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"fourcast {__version__}")
    add_agent_option(parser, ", ".join(AGENT_NAMES))
    parser.add_argument("--book", metavar="PATH", help="a match book from `fourcast book build`")
    add_threads_option(parser)
    parser.add_argument(
        "--protocol", choices=PROTOCOL_NAMES, help="default: recognised from the first line"
    )
    parser.add_argument("--verbose", action="store_true", help="explain each move on stderr")
    return parser


def _explain_extra(argument: str) -> str:
    if argument.startswith("-"):
        return f"unknown option {argument}"
    if argument in COMMANDS:
        return f"the command comes first: fourcast {argument} [options]"
    if os.path.isfile(argument):
        return f"a transcript is read from stdin: fourcast < {argument}"
    return f"unknown command {argument!r} (choose from {', '.join(COMMANDS)})"


def _describe(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
