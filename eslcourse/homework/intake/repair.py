"""Rebuild a submission as the student's own cells around the master's checks."""

import copy
import re
from collections import defaultdict
from dataclasses import dataclass

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_locked, is_solution, is_task

from ...code import code_cells
from ..master.practice import is_practice_edition
from ..master.problem_set import Master, grade_id, is_check
from ..notebooks import counted, parse_notebook
from .recognise import is_same_homework, match_cells, never_seen, with_lost_answers

MAX_CELLS = 2000

# A cell with its place in the master, or with None if the student added it.
_Placed = tuple[int | None, NotebookNode]


@dataclass(frozen=True)
class Repaired:
    notebook: NotebookNode
    notes: list[str]
    is_practice: bool
    blanks: dict[str, bool]  # each blank answer that is marked by hand, and if it may be elsewhere
    unseen: set[str]  # ids of the marked cells of questions that the student's copy lacks
    ran_at_home: set[str]  # ids of the cells that the student's saved outputs show without an error


def read_submission(master: Master, content: bytes) -> NotebookNode:
    """The notebook in `content`. A ValueError says why it is not one for this homework."""
    notebook = parse_notebook(content, note_runs=True)
    if len(notebook.cells) > MAX_CELLS:
        raise ValueError(f"the notebook has more than the limit of {MAX_CELLS} cells")
    if master.supersedes(notebook.cells):
        raise ValueError(
            f"the notebook is from the old problem sets, an earlier edition than this {master.name}"
        )
    if not is_same_homework(master, notebook.cells):
        raise ValueError(f"wrong homework: the notebook's problems are not those of {master.name}")
    return notebook


def repair(master: Master, submitted: NotebookNode) -> Repaired:
    """Make a notebook fit to grade."""
    repairs: dict[str, list[str]] = defaultdict(list)
    known = match_cells(master, submitted.cells)
    places = with_lost_answers(master, submitted.cells, known)
    placed = list(zip(places, submitted.cells, strict=True))
    placed = _without_repeats(master, placed, repairs)
    placed = _with_locked_cells_restored(master, placed, repairs)
    unseen = never_seen(master, known, places)
    _insert_missing(master, placed, unseen, repairs)

    notes = [f"{what} ({', '.join(dict.fromkeys(names))})" for what, names in repairs.items()]
    if any(p is not None and grade_id(master.released.cells[p]) != grade_id(c) for p, c in placed):
        notes.append("restored the cells' metadata")
    if extra := sum(place is None and not master.wrote(cell.source) for place, cell in placed):
        notes.append(f"kept {counted(extra, 'extra cell')}")
    code = "\n".join(cell.source for cell in code_cells(submitted))
    if re.search(r"\binput\(", code):
        notes.append('input() was answered with "1"')
    if "BEGIN HIDDEN TESTS" in code:
        notes.append("the file holds hidden checks, as the master does")

    cells = [_graded_cell(master, place, cell, i) for i, (place, cell) in enumerate(placed)]
    notebook = nbformat.from_dict({**master.released, "cells": []})
    notebook.cells = cells
    ran_at_home = {new.id for new, (_, old) in zip(cells, placed, strict=True) if old.get("ran")}
    blanks = _blanks(master, placed, unseen)
    return Repaired(notebook, notes, is_practice_edition(submitted), blanks, unseen, ran_at_home)


def _name(master: Master, place: int) -> str:
    return grade_id(master.released.cells[place]) or f"cell {place + 1}"


def _is_original(master: Master, place: int, cell: NotebookNode) -> bool:
    """Whether the cell holds nothing of the student's, even if the master has gained words."""
    given = master.released.cells[place]
    if given.cell_type == "markdown" and not is_solution(given):
        words = iter(re.findall(r"\w+", given.source))
        if all(word in words for word in re.findall(r"\w+", cell.source)):
            return True
    return master.wrote(cell.source)


def _without_repeats(
    master: Master, placed: list[_Placed], repairs: dict[str, list[str]]
) -> list[_Placed]:
    """Keep one cell for each place. Other edited copies are work, and stay as extra cells."""
    chosen: dict[int, NotebookNode] = {}
    for place, cell in placed:
        if place is None:
            continue
        original = master.released.cells[place]
        edited = not _is_original(master, place, cell)
        is_the_first = cell.get("id") == original.id
        if place not in chosen:
            chosen[place] = cell
        elif is_solution(original):
            if edited and (is_the_first or _is_original(master, place, chosen[place])):
                chosen[place] = cell
        elif is_the_first and chosen[place].get("id") != original.id:
            chosen[place] = cell

    kept: list[_Placed] = []
    for place, cell in placed:
        if place is not None and cell is not chosen[place]:
            repairs["resolved repeated cells"].append(_name(master, place))
            if _is_original(master, place, cell) or cell.source == chosen[place].source:
                continue
            place = None
        if place is not None or cell.source.strip():
            kept.append((place, cell))
    return kept


def _with_locked_cells_restored(
    master: Master, placed: list[_Placed], repairs: dict[str, list[str]]
) -> list[_Placed]:
    kept: list[_Placed] = []
    still_to_come = {p for p, _ in placed if p is not None and is_solution(master.solved.cells[p])}
    for place, cell in placed:
        still_to_come.discard(place)
        if place is None or not is_locked(solved := master.solved.cells[place]):
            kept.append((place, cell))
            continue
        if not _is_original(master, place, cell) and cell.source != solved.source:
            repairs["restored edited cells"].append(_name(master, place))
            if not is_check(solved):  # an import added here may be needed by an answer
                kept.append((None, cell))
        if not is_check(solved) or all(answer > place for answer in still_to_come):
            kept.append((place, cell))
    return kept


def _insert_missing(
    master: Master, placed: list[_Placed], unseen: set[str], repairs: dict[str, list[str]]
) -> None:
    """Put checks back as late as possible and other cells as early, so that extra cells count."""
    for place, original in enumerate(master.released.cells):
        places = [p for p, _ in placed]
        if place in places or not (original.cell_type == "code" or grade_id(original)):
            continue
        earlier = [i for i, p in enumerate(places) if p is not None and p < place]
        position = max(earlier, default=-1) + 1
        while is_check(original) and position < len(places) and places[position] is None:
            position += 1
        cell = copy.deepcopy(original)
        if is_solution(cell):
            cell.source = ""  # the stub would replace an answer given in another cell
        placed.insert(position, (place, cell))
        below = map(grade_id, master.released.cells[place:])
        if next((name for name in below if name in master.points), "") not in unseen:
            repairs["put back missing or moved cells"].append(_name(master, place))


def _graded_cell(master: Master, place: int | None, cell: NotebookNode, index: int) -> NotebookNode:
    model = cell if place is None else master.solved.cells[place]
    origin = model if place is not None and is_locked(model) else cell
    is_own_code = cell.cell_type == "code" and not grade_id(model)  # typed over some text
    graded = NotebookNode(
        id=f"extra-{index}" if place is None else model.id,
        cell_type="code" if is_own_code else model.cell_type,
        metadata=NotebookNode() if place is None else copy.deepcopy(model.metadata),
        source=origin.source,
    )
    if graded.cell_type == "code":
        graded.update(execution_count=None, outputs=[])
    elif "attachments" in origin:
        graded.attachments = origin.attachments
    return graded


def _blanks(master: Master, placed: list[_Placed], unseen: set[str]) -> dict[str, bool]:
    """For each untouched answer that is marked by hand, whether another cell may hold it."""
    released = master.released.cells
    strays = [
        (i, cell.cell_type)
        for i, (place, cell) in enumerate(placed)
        if not master.wrote(cell.source)
        if place is None or not (is_solution(released[place]) or _is_original(master, place, cell))
    ]
    return {
        grade_id(stub): any(abs(i - j) == 1 or kind == stub.cell_type for j, kind in strays)
        for i, (place, cell) in enumerate(placed)
        if place is not None
        and is_grade(stub := released[place])
        and is_solution(stub)
        and not is_task(stub)
        and (_is_original(master, place, cell) or not cell.source.strip())
        and grade_id(stub) not in unseen
    }
