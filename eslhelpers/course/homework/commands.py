"""The `release` and `grade` commands. nbgrader is imported only when one of them runs."""

import argparse
from contextlib import suppress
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

    summary = "grade a class's notebooks, running their code with your rights"
    grade = subparsers.add_parser("grade", help=summary, description=summary)
    grade.add_argument("master", type=Path, metavar="MASTER.ipynb", help="an nbgrader master")
    grade.add_argument(
        "submissions",
        type=Path,
        nargs="+",
        metavar="SUBMISSIONS",
        help="a folder or zip from Canvas or Moodle, or files named after students",
    )
    grade.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the folder for marks and feedback"
    )
    grade.add_argument(
        "--timeout",
        type=_positive,
        default=300.0,
        metavar="SECONDS",
        help="running time for each student (default: %(default)g)",
    )
    grade.add_argument(
        "--memory",
        type=_positive,
        default=2.0,
        metavar="GB",
        help="memory for each student (default: %(default)g)",
    )
    grade.add_argument(
        "--jobs", type=_count, default=2, metavar="N", help="students at a time (default: 2)"
    )
    grade.set_defaults(run=_grade)


def _positive(text: str) -> float:
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")


def _count(text: str) -> int:
    if text.isdecimal() and int(text) > 0:
        return int(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")


def _release(args: argparse.Namespace) -> None:
    from .release import release

    print(f"Wrote {release(args.master, args.out)}")


def _grade(args: argparse.Namespace) -> None:
    from .grade import grade
    from .marking import Limits

    limits = Limits(args.timeout, args.memory)
    print(grade(args.master, args.submissions, args.out, limits, args.jobs))
    print(f"Marks are in {args.out / 'grades.csv'}, and feedback pages in {args.out / 'feedback'}.")
