"""The `eslhelpers` command."""

import argparse
import sys
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from typing import NoReturn

from .._resources import course_folder
from .homework.commands import add_commands
from .start import copy_course, open_lab

_INSTRUCTOR_MODULES = ("nbgrader", "psutil")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(argv: list[str] | None = None) -> int:
    args = _parse(sys.argv[1:] if argv is None else argv)
    try:
        return args.run(args) or 0
    except KeyboardInterrupt:
        return 130
    except (ValueError, OSError) as error:
        problem = " ".join(str(error).splitlines())
    except ModuleNotFoundError as error:
        if str(error.name).partition(".")[0] not in _INSTRUCTOR_MODULES:
            raise
        install = f'"{sys.executable}" -m pip install "eslhelpers[instructor]"'
        problem = f"this needs the instructor extra; install it with: {install}"
    print(f"eslhelpers {args.command}: {problem}", file=sys.stderr)
    return 1


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = _parser()
    args, unknown = parser.parse_known_args(argv)
    args.lab_options = unknown
    if args.lab_options and (args.command != "start" or args.copy_only):
        parser.error(f"unrecognized arguments: {' '.join(args.lab_options)}")
    for option, word in pairwise(argv):
        # Or `start --port 9000` would copy the course to a folder named 9000.
        if option in args.lab_options and "=" not in option and Path(word) == args.folder:
            parser.error(f"put DIR before {option}, or write {option}={word}")
    return args


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="eslhelpers",
        description="A course on chapter 2 of The Elements of Statistical Learning.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    summary = "copy the lessons and homework to a folder, keeping your edits, and open JupyterLab"
    epilog = "Other options go to JupyterLab, written like --port=9000."
    start = commands.add_parser("start", help=summary, description=summary, epilog=epilog)
    start.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default="esl-course",
        metavar="DIR",
        help="your working folder (default: %(default)s)",
    )
    start.add_argument("--copy-only", action="store_true", help="stop after copying")
    start.set_defaults(run=_start)

    summary = "write the lessons and homework as linked HTML pages"
    export = commands.add_parser("export", help=summary, description=summary)
    export.add_argument("folder", type=Path, metavar="DIR", help="the folder for the pages")
    export.set_defaults(run=_export)

    add_commands(commands)
    for each in (parser, *commands.choices.values()):
        each.add_argument("--version", action="version", version=version("eslhelpers"))
    return parser


def _start(args: argparse.Namespace) -> None:
    folder = args.folder.expanduser().resolve()
    copied, kept = copy_course(course_folder("notebooks"), folder)
    print(f"Copied {len(copied)} notebook{'' if len(copied) == 1 else 's'} to {folder}")
    for name in kept:
        print(f"Kept your version of {name}")
    if kept:
        print("To get a fresh copy of a notebook, rename yours and run this again.")
    if not args.copy_only:
        open_lab(folder, args.lab_options)


def _export(args: argparse.Namespace) -> None:
    from .site.export import export_course  # nbconvert is slow to import

    print(f"Wrote {export_course(course_folder('notebooks'), args.folder.expanduser())}")
