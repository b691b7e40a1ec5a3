"""The `release` and `grade` commands. nbgrader is imported only when one of them runs."""

import argparse
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

_WRITTEN = ("grades.csv", "upload/grades.csv")


def add_commands(subparsers: Any) -> None:
    """Register `release` and `grade` with what a parser's `add_subparsers` returned."""
    summary = "try a homework master, and write its student copy"
    release = subparsers.add_parser("release", help=summary, description=summary)
    release.add_argument("master", type=Path, metavar="MASTER.ipynb", help="an nbgrader master")
    release.add_argument("--out", type=Path, metavar="DIR", help="the folder for the student copy")
    release.add_argument(
        "--gradescope", type=Path, metavar="FILE.zip", help="write an autograder for Gradescope"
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
        help="a folder or zip from Canvas, Moodle or Blackboard, or files named after students",
    )
    grade.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the folder for marks and feedback"
    )
    for command in (release, grade):
        command.add_argument(
            "--timeout",
            type=_positive,
            default=300.0,
            metavar="SECONDS",
            help="running time for each notebook (default: %(default)g)",
        )
        command.add_argument(
            "--memory",
            type=_positive,
            default=2.0,
            metavar="GB",
            help="memory for each notebook (default: %(default)g)",
        )
    grade.add_argument(
        "--jobs", type=_count, default=2, metavar="N", help="students at a time (default: 2)"
    )
    grade.add_argument(
        "--assign",
        nargs=2,
        action="append",
        default=[],
        metavar=("FILE", "STUDENT"),
        help="say that a file is the one that counts for a student, given by id or name",
    )
    grade.add_argument(
        "--mark", action="store_true", help="then open the formgrader, and read your marks after it"
    )
    grade.add_argument(
        "--gradebook", type=Path, metavar="EXPORT.csv", help="a sheet to fill in, in DIR/upload"
    )
    grade.add_argument(
        "--id-column", metavar="NAME", help="its students' ids, unless it is Canvas's or Moodle's"
    )
    grade.add_argument("--column", metavar="NAME", help="its column for this homework")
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
    from .master.release import release
    from .run.scoring import Limits

    if not (args.out or args.gradescope):
        raise ValueError("give --out DIR for the student copy, --gradescope FILE.zip, or both")
    limits = Limits(args.timeout, args.memory)
    print(*release(args.master, args.out, args.gradescope, limits), sep="\n")


def _grade(args: argparse.Namespace) -> None:
    from .grade import grade
    from .marks.formgrader import open_formgrader
    from .notebooks import safe_name
    from .platforms.sheet import read_sheet
    from .run.scoring import Limits

    sheet, limits = None, Limits(args.timeout, args.memory)
    if args.gradebook and args.gradebook.resolve() in (args.out.resolve() / n for n in _WRITTEN):
        raise ValueError(f"grading writes {args.gradebook}; give the sheet that you exported")
    if args.gradebook:
        homework = safe_name(args.master.stem)
        sheet = read_sheet(args.gradebook, homework, args.id_column, args.column)
    elif args.id_column or args.column:
        raise ValueError("--id-column and --column describe a sheet; give it with --gradebook")
    run = partial(grade, args.master, args.submissions, args.out, limits, args.jobs)
    print(run(args.assign, sheet))
    if args.mark:
        print("Opening the formgrader. When you have marked, come back here and press Ctrl+C.")
        open_formgrader(args.out)
        print(run([], sheet))
    print(f"Marks are in {args.out / 'grades.csv'}, and feedback pages in {args.out / 'feedback'}.")
