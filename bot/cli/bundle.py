"""`fourcast bundle`: make an upload for a competition site."""

from __future__ import annotations

import argparse
import shlex
from pathlib import Path

from bot.bundle import TARGETS, write_bundle
from bot.bundle.rules import BundleError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--target", required=True, type=str.lower, choices=TARGETS, help="the site to upload to"
    )
    defaults = ", ".join(target.file_name for target in TARGETS.values())
    parser.add_argument(
        "-o", "--output", metavar="PATH", help=f"the file to write (default: {defaults})"
    )


def run(args: argparse.Namespace) -> int:
    target = TARGETS[args.target]
    if args.output and args.output.endswith("/"):
        raise BundleError(f"{args.output} names a folder; give a name such as {target.file_name}")
    path = Path(args.output or target.file_name)
    findings = write_bundle(args.target, path)
    advice = target.how_to_upload.format(path=shlex.quote(str(path)))
    suffix = "".join(Path(target.file_name).suffixes)
    if not path.name.endswith(suffix):
        advice += f" (first rename it to end in {suffix})"
    print(f"Wrote:   {path}")
    print(f"Size:    {findings.size}")
    print(f"Engine:  {findings.engine}")
    print(f"Checked: {findings.checked}")
    print(f"Upload:  {advice}")
    return 0
