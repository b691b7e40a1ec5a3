"""Find answers that are the same as each other's or as the master's, beyond what is forced."""

import ast
import re
from collections import defaultdict
from itertools import combinations

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from ...code import as_python
from ..master.problem_set import Master, grade_id
from .formgrader import typed_text

# An answer is a set of phrases, each a run of a few words or symbols. Sizes count phrases.
_PHRASE = 5
_SAME = 0.9  # the share of the smaller answer that the other must hold too
_SHORT = 30  # below this, two people may well write the same
_LONG = 80  # below this, an answer that a good part of the class gives is the natural one
_ENOUGH = 60  # what two notebooks must share in all
_MASTER = "the master"


def find_copies(master: Master, notebooks: list[tuple[str, list[NotebookNode]]]) -> list[str]:
    """A line for each group of students, given by name with their cells, and the answers alike."""
    names = [*(name for name, _ in notebooks), _MASTER]
    work = [*(_answers(cells) for _, cells in notebooks), _answers(master.solved.cells)]
    forced = {p for cell in master.released.cells for p in _phrases(cell.source, cell.cell_type)}
    shared: dict[tuple[int, int], dict[str, int]] = defaultdict(dict)
    for answer in work[-1]:
        for pair, size in _alike([own.get(answer, set()) - forced for own in work]).items():
            shared[pair][answer] = size
    pairs = {pair: sizes for pair, sizes in shared.items() if sum(sizes.values()) >= _ENOUGH}
    lines = []
    for group in _groups(list(pairs)):
        alike = {name for pair in combinations(group, 2) for name in pairs.get(pair, ())}
        answers = ", ".join(name for name in work[-1] if name in alike)
        lines.append(f"{'; '.join(names[member] for member in group)}: {answers}")
    return lines


def _alike(answers: list[set[str]]) -> dict[tuple[int, int], int]:
    """The pairs of answers that are the same, and how much each pair shares."""
    places = [place for place, answer in enumerate(answers) if len(answer) >= _SHORT]
    if len(places) < 2:
        return {}
    from sklearn.feature_extraction.text import CountVectorizer  # slow to import

    phrases = CountVectorizer(analyzer=list).fit_transform(answers[place] for place in places)
    common = (phrases @ phrases.T).toarray()
    sizes = common.diagonal()
    same = (common >= _SAME * sizes) | (common >= _SAME * sizes[:, None])
    is_rare = same.sum(axis=1) <= max(5, len(answers) / 50)
    telling = same & ((common >= _LONG) | (is_rare & is_rare[:, None]))
    found = zip(*telling.nonzero(), strict=True)
    return {(places[i], places[j]): int(common[i, j]) for i, j in found if i < j}


def _groups(pairs: list[tuple[int, int]]) -> list[list[int]]:
    group_of: dict[int, frozenset[int]] = {}
    for a, b in pairs:
        if b not in group_of.get(a, ()):
            joined = frozenset({a, b}).union(group_of.get(a, ()), group_of.get(b, ()))
            group_of |= dict.fromkeys(joined, joined)
    return sorted(map(sorted, set(group_of.values())))


def _answers(cells: list[NotebookNode]) -> dict[str, set[str]]:
    """The phrases of each answer, with those of the cells that the student added under it."""
    answers: dict[str, set[str]] = defaultdict(set)
    name = ""
    for cell in cells:
        name = grade_id(cell) if is_solution(cell) else name
        if name and (is_solution(cell) or cell.id.startswith("extra-")):
            answers[name] |= _phrases(typed_text(cell), cell.cell_type)
    return dict(answers)


def _phrases(text: str, cell_type: str) -> set[str]:
    words = re.findall(r"\w+|\S", _plain_code(text) if cell_type == "code" else text.casefold())
    return {" ".join(words[i : i + _PHRASE]) for i in range(len(words) - _PHRASE + 1)}


def _plain_code(source: str) -> str:
    """The code in one layout, with no comments or docstrings, and one name for every variable."""
    tree = ast.parse(as_python(source))
    for node in ast.walk(tree):
        match node:
            case ast.Name():
                node.id = "v"
            case ast.arg():
                node.arg = "v"
            case ast.FunctionDef():
                node.name = "v"
                node.body = node.body[ast.get_docstring(node) is not None :]
    try:
        return ast.unparse(tree)
    except RecursionError:
        return ""
