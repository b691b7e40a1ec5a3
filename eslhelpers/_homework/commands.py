"""The `release` and `grade` commands. nbgrader is imported only when one of them runs."""

import argparse
from pathlib import Path


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    """Register `release` and `grade`."""
    summary = "write the student copy of a homework master"
    release = subparsers.add_parser("release", help=summary, description=summary)
    release.add_argument("master", type=Path, metavar="MASTER.ipynb", help="an nbgrader master")
    release.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the folder for the student copy"
    )
    release.set_defaults(run=_release)


def _release(args: argparse.Namespace) -> None:
    from .release import release

    print(f"Wrote {release(args.master, args.out)}")
