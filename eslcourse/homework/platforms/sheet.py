"""A gradebook's own sheet: find its students and the homework's column, and fill that in."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from statistics import median_high

from bs4 import UnicodeDammit

from ..intake.owners import System, squashed

MAX_SHEET_MB = 20

_NUMBER = r"\d+(?:[.,]\d+)?"
# What Canvas, Blackboard and Brightspace put after the name of an assignment.
_AFTER_TITLE = re.compile(r"\s*(\(\d+\)|\[Total Pts.*|Points Grade\b.*)$")
_MAXIMUM = re.compile(rf"(?:Total Pts: |MaxPoints:)({_NUMBER})")

_Cells = list[str]


@dataclass(frozen=True)
class Line:
    """A student's row."""

    cells: _Cells
    system_id: str  # the id that Canvas or Moodle also puts in its download
    chosen_id: str  # from --id-column
    label: str


@dataclass(frozen=True)
class Sheet:
    system: System  # NONE for any sheet but Canvas's and Moodle's own
    rows: list[_Cells]
    lines: list[Line]
    column: int
    title: str
    maximum: float | None
    delimiter: str
    line_end: str
    encoding: str
    byte_order_mark: bytes

    def filled(self, scores: list[tuple[Line, float]]) -> bytes:
        """The sheet with these scores in the homework's column."""
        has_points = any(re.fullmatch(r"\d+\.\d+", cell) for row in self.rows for cell in row)
        point = "," if self.delimiter == ";" and not has_points else "."
        new = {id(line.cells): f"{score:g}".replace(".", point) for line, score in scores}
        text = io.StringIO()
        table = csv.writer(text, delimiter=self.delimiter, lineterminator=self.line_end)
        for row in self.rows:
            before, after = (row + [""] * self.column)[: self.column], row[self.column + 1 :]
            table.writerow([*before, new[id(row)], *after] if id(row) in new else row)
        return self.byte_order_mark + text.getvalue().encode(self.encoding)


def read_sheet(path: Path, homework: str, id_column: str | None, column: str | None) -> Sheet:
    """Read an export. A ValueError names the option that would settle what is unclear."""
    if path.stat().st_size > MAX_SHEET_MB * 10**6:
        raise ValueError(f"{path} is over the limit of {MAX_SHEET_MB} MB")
    content = path.read_bytes()
    if not content.strip() or content.startswith((b"PK", b"\xd0\xcf")):
        raise ValueError(f"{path} is empty or a workbook; export or save the sheet as CSV")
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    mark = content[: len(content) - len(decoded.markup)]
    try:
        tables = {d: list(csv.reader(io.StringIO(text, newline=""), delimiter=d)) for d in ",;\t"}
        delimiter = max(tables, key=lambda d: _width(tables[d]))
        rows = tables[delimiter]
        top, system = _find_header(rows, id_column)
        header = [cell.strip() for cell in rows[top]]
        lines = _lines(system, header, rows[top + 1 :], id_column)
        place = _find_column(system, header, lines, homework, id_column, column)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None
    if system:  # whatever a spreadsheet has made of it, these two take back only their own form
        rows, mark, encoding = rows[top:], mark * (encoding == "utf-8"), "utf-8"
        delimiter = delimiter if (system, delimiter) == (System.CANVAS, ";") else ","
    maximum, end = _maximum(system, header, rows, lines, place), "\r\n" if "\r" in text else "\n"
    return Sheet(system, rows, lines, place, header[place], maximum, delimiter, end, encoding, mark)


def cell_at(row: _Cells, place: int | None) -> str:
    return row[place].strip() if place is not None and place < len(row) else ""


def _width(rows: list[_Cells]) -> int:
    return median_high([len(row) for row in rows if row] or [0])


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _place(header: _Cells, name: str | None) -> int | None:
    places = [i for i, cell in enumerate(header) if name and _folded(cell) == _folded(name)]
    if len(places) > 1:
        raise ValueError(f"{len(places)} columns are named {name!r}; rename or remove the others")
    return places[0] if places else None


def _find_header(rows: list[_Cells], id_column: str | None) -> tuple[int, System]:
    for top, row in enumerate(rows[:20]):
        names = [_folded(cell) for cell in row]
        canvas_starts = (["student", "id"], ["lastname", "firstname", "id"])
        if "section" in names and any(names[: len(start)] == start for start in canvas_starts):
            return top, System.CANVAS
        # Moodle's are translated, but it has "Participant 12" and "Last modified (grade)" in all.
        below = [cell_at(row, 0) for row in rows[top + 1 :] if any(map(str.strip, row))]
        words = {re.sub(r"\d+$", "", cell) for cell in below}
        bracketed = [name.partition("(")[0] for name in names if re.search(r"\(\D+\)$", name)]
        is_worksheet = len(bracketed) > len(set(bracketed)) or "last modified (grade)" in names
        if is_worksheet and len(words) == 1 and "" not in words and not words & set(below):
            return top, System.MOODLE
        if _place(row, id_column) is not None:
            return top, System.NONE
    header = next((row for row in rows if len(row) >= _width(rows)), [])
    problem = (
        f"no column is named {id_column!r}"
        if id_column
        else "this is neither Canvas's gradebook nor the grading worksheet of a Moodle assignment"
    )
    raise ValueError(f"{problem}; give --id-column, one of {_listed(header)}")


def _lines(system: System, header: _Cells, rows: list[_Cells], id_column: str | None) -> list[Line]:
    chosen = _place(header, id_column)
    if id_column and chosen is None:
        raise ValueError(f"no column is named {id_column!r}; there are {_listed(header)}")
    lines = []
    for row in rows:
        own, label = "", cell_at(row, chosen)
        if system is System.CANVAS:
            place = _place(header, "ID")
            own = cell_at(row, place)
            label = f"{', '.join(row[:place])} ({own})"
        elif system is System.MOODLE:
            own = re.sub(r"^.*\D", "", cell_at(row, 0))
            label = f"{cell_at(row, 1)} ({own})"
        # Brightspace puts "#" before each id.
        if own or (label and not system):
            lines.append(Line(row, own, cell_at(row, chosen).removeprefix("#"), label))
    return lines


def _find_column(
    system: System,
    header: _Cells,
    lines: list[Line],
    homework: str,
    id_column: str | None,
    column: str | None,
) -> int:
    ids = _place(header, id_column)
    titled = [i for i, name in enumerate(header) if _AFTER_TITLE.search(name)]
    offered = titled or [i for i, name in enumerate(header) if name and i != ids]
    titles = {i: _AFTER_TITLE.sub("", header[i]) for i in offered}
    if column:
        exact = [i for i, name in enumerate(header) if _folded(name) == _folded(column)]
        found = exact or [i for i in offered if _folded(titles[i]) == _folded(column)]
    elif system is System.MOODLE:
        names = [_folded(name) for name in header]
        found = [i for i in offered if any(name.endswith(f"({names[i]})") for name in names)]
    else:
        found = [i for i in offered if _names_homework(titles[i], homework)]
        if not found and len(titled) == 1 and not re.search(r"\d", titles[titled[0]]):
            found = titled * (not any(cell_at(line.cells, titled[0]) for line in lines))
    if len(found) != 1 or found == [ids]:
        problem = f"which column is {repr(column) if column else 'for ' + homework} is unclear"
        candidates = found if len(found) > 1 else offered
        raise ValueError(
            f"{problem}; give --column, one of {_listed([header[i] for i in candidates])}"
        )
    return found[0]


def _names_homework(title: str, homework: str) -> bool:
    """`hw1` is named by "HW 01" and by "Homework 1: losses", and not by "Homework 10"."""

    def words(text: str) -> list[str]:
        parts = re.findall(r"[^\W\d_]+|\d+(?:\.\d+)?", _folded(text).replace("homework", "hw"))
        return [part.lstrip("0") for part in parts]

    return squashed(title) == squashed(homework) or (
        words(title)[: len(words(homework))] == words(homework)
        and not "".join(words(title)[len(words(homework)) :][:1]).isdecimal()
    )


def _maximum(
    system: System, header: _Cells, rows: list[_Cells], lines: list[Line], column: int
) -> float | None:
    stated = "".join(_MAXIMUM.findall(header[column]))
    if system is System.CANVAS:
        possible = (row for row in rows if _folded(cell_at(row, 0)) == "points possible")
        stated = cell_at(next(possible, []), column)
    elif system is System.MOODLE and lines:
        stated = cell_at(lines[0].cells, column + 1)
    return float(stated.replace(",", ".")) if re.fullmatch(_NUMBER, stated) else None


def _listed(names: _Cells) -> str:
    return ", ".join(f'"{name}"' for name in names if name)
