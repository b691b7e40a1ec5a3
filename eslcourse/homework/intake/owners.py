"""Tell whose each file is, from the names of all the files in a download."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePosixPath
from statistics import median


class System(StrEnum):
    NONE = ""
    BLACKBOARD = "Blackboard"
    CANVAS = "Canvas"
    CANVAS_ANONYMOUS = "Canvas, anonymous"
    MOODLE = "Moodle"


@dataclass(frozen=True)
class Owner:
    name: str  # with no id, this is only what the file or its folder is called
    system: System = System.NONE
    lms_id: str = ""
    serial: int = 0  # grows with time: Canvas's id of the file, or the time of Blackboard's attempt


_MOODLE = re.compile(r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_")
_BLACKBOARD = re.compile(r"(?P<front>.+?)_attempt_(?P<time>\d{4}(-\d\d){5})(?P<file>_.+|\.txt)")
_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_(?P<id>[^_]+)_((?P<file>\d+)_|(link|text)\.html$)")
_CANVAS_QUIZ = re.compile(r"(?P<name>.+?)(?P<id>\d+)_question_\d+_(?P<file>\d+)_")
_CANVAS_IDS = re.compile(r"(?=_(?P<id>\d+)_((?P<file>\d+)_|(link|text)\.html$))")
_DATE = re.compile(
    r"(?<!\d)((19|20)\d\d[-_.]?[01]?\d[-_.]?[0-3]?\d|[0-3]?\d[-_.][0-3]?\d[-_.](19|20)\d\d)(?!\d)"
)
# Words that are nobody's name. They choose what a row is called, and never whose a file is.
_NO_NAME = re.compile(
    r"(hw|homework|quiz|assignment|problem|set|pset|lab|exercise|week|section|untitled|notebook"
    r"|solution|answer|submission|submitted|final|late|inbox|e?mail(ed)?|download|desktop|document"
    r"|archive|work|my|new|v)s?"
)


def find_owners(
    names: list[str], source: str, homework: str, read: Callable[[str], bytes]
) -> list[Owner]:
    """The owner of each file. `source` is the name of the folder or zip that holds them."""
    paths = {
        name: [part for part in name.split("/") if part not in ("", ".", "..")] or ["unnamed"]
        for name in names
    }
    owners = _moodle(paths) or _blackboard(paths, read) or _canvas(paths, homework)
    rest = {name: path for name, path in paths.items() if name not in owners}
    around = _wrapper(list(paths.values()))
    owners |= _named_by_hand(rest, around, source, homework)
    return [owners[name] for name in names]


def _moodle(paths: dict[str, list[str]]) -> dict[str, Owner]:
    return {
        name: Owner(match["name"], System.MOODLE, match["id"] or "")
        for name, path in paths.items()
        for match in filter(None, map(_MOODLE.match, reversed(path)))
    }


def _blackboard(paths: dict[str, list[str]], read: Callable[[str], bytes]) -> dict[str, Owner]:
    matches = {name: m for name, path in paths.items() if (m := _BLACKBOARD.fullmatch(path[-1]))}
    # A title and a username may both hold "_". The text file of the attempt tells them apart.
    people = {}
    for name in (name for name, match in matches.items() if match["file"] == ".txt"):
        person = re.match(r".*?: (.+) \((\S+)\)", read(name).decode(errors="replace"))
        if person and matches[name]["front"].endswith(f"_{person[2]}"):
            people[matches[name]["front"]] = person[1], person[2]
    owners = {}
    for name, match in matches.items():
        username = match["front"].rpartition("_")[2]
        person_name, username = people.get(match["front"], (username, username))
        time = int(match["time"].replace("-", ""))
        owners[name] = Owner(person_name, System.BLACKBOARD, username, time)
    return owners


def _canvas(paths: dict[str, list[str]], homework: str) -> dict[str, Owner]:
    """A download lies in one folder, and most of the notebooks there bear Canvas's names."""
    folders = defaultdict(list)
    for name, path in paths.items():
        folders[tuple(path[:-1])].append(name)
    readings = {name: _canvas_readings(path[-1]) for name, path in paths.items()}
    clear = [found[0].serial for found in readings.values() if len(found) == 1 and found[0].serial]
    owners: dict[str, Owner] = {}
    for names in folders.values():
        likely = [
            name
            for name in names
            if readings[name]
            and not _is_no_name(readings[name][0].name, homework)
            and not _DATE.match(paths[name][-1], len(readings[name][0].name) + 1)
        ]
        others = [name for name in names if name not in likely and name.endswith(".ipynb")]
        if likely and len(likely) >= len(others):
            owners |= {name: _likeliest(readings[name], clear) for name in names if readings[name]}
    # A folder for each student, in which all chose the same kind of name, is no download.
    downloads = [names for names in folders.values() if owners.keys() & set(names)]
    if len(downloads) > 1 and len({(o.name, o.system) for o in owners.values()}) == 1:
        return owners if next(iter(owners.values())).name == "anon" else {}
    return owners


def _canvas_readings(file: str) -> list[Owner]:
    """There are several if a group's name ends in a number, or the file's own starts with one."""
    if match := _CANVAS_ANONYMOUS.match(file):
        return [Owner("anon", System.CANVAS_ANONYMOUS, match["id"], int(match["file"] or 0))]
    if match := _CANVAS_QUIZ.match(file):
        return [Owner(match["name"], System.CANVAS, match["id"], int(match["file"]))]
    return [
        Owner(name, System.CANVAS, match["id"], int(match["file"] or 0))
        for match in _CANVAS_IDS.finditer(file)
        if (name := re.sub("_(LATE|late)$", "", file[: match.start()]))
    ]


def _likeliest(readings: list[Owner], clear: list[int]) -> Owner:
    """Files that were uploaded for one homework have ids of about one size."""
    if not clear:
        return next((owner for owner in readings if len(owner.lms_id) > 2), readings[0])
    usual = median(clear)
    return min(readings, key=lambda owner: round(abs(math.log((owner.serial or usual) / usual)), 1))


def _wrapper(paths: list[list[str]]) -> list[str]:
    """The folders around all the notebooks."""
    notebooks = [path for path in paths if path[-1].endswith((".ipynb", ".zip"))] or paths
    shared = []
    for level in zip(*(path[:-1] for path in notebooks), strict=False):
        if len(set(level)) > 1:
            break
        shared.append(level[0])
    return shared


def _named_by_hand(
    paths: dict[str, list[str]], around: list[str], source: str, homework: str
) -> dict[str, Owner]:
    """Each file or folder bears a student's name. A lone `hw1.ipynb` takes its folder's."""
    labels = {}
    for name, path in paths.items():
        inside = path[len(around) :] if path[: len(around)] == around else path
        labels[name] = inside[0] if inside[1:] else PurePosixPath(name).stem
    notebooks = {label for name, label in labels.items() if name.endswith(".ipynb")}
    folders = [folder for folder in (source, *around) if not _is_no_name(folder, homework)]
    if len(notebooks) == 1 and _is_no_name(min(notebooks), homework):
        return dict.fromkeys(paths, Owner([*notebooks, *filter(None, folders)][-1]))
    return {name: Owner(label) for name, label in labels.items()}


def _is_no_name(text: str, homework: str) -> bool:
    """Whether it is like `hw1_final` or `quiz_2026_10_03`. A long number may be a student's."""
    rest = _DATE.sub(" ", text.casefold().replace(homework.casefold(), " hw "))
    words = re.findall(r"[^\W\d_]+|\d{3,}", rest)
    return bool(words) and all(map(_NO_NAME.fullmatch, words))


def spellings(name: str) -> set[str]:
    """The ways to write a name that `name` holds: run together, unaccented, either part first."""
    words = _words(name)[:8]
    runs = [words[i:j] for i in range(len(words)) for j in range(i + 2, len(words) + 1)] or [words]
    return {"".join(run[i:] + run[:i]) for run in runs for i in range(len(run))}


def squashed(name: str) -> str:
    return "".join(_words(name))


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
