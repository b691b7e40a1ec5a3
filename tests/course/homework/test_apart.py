import pytest

from eslcourse.homework.master.problem_set import read_master
from eslcourse.homework.notebooks import parse_notebook
from eslcourse.homework.run import apart

# Each leaves 6 in `found`, using `cost` and `sum` in some way.
HIDDEN = [
    "for cost in [lambda v: 2 * v]:\n    found = sum(cost(v) for v in (1, 2))",
    "def cost(sum=sum):\n    return sum\nfound = cost(sum=2) + cost()([4])",
    "from math import factorial as cost\nfound = cost(3)",
    "try:\n    raise KeyError(6)\nexcept KeyError as cost:\n    found = cost.args[0]",
    "cost = 1\ndef grow():\n    global cost\n    cost += 5\ngrow()\nfound = cost",
    "cost = 2\nclass A:\n    def cost(self):\n        return 3 * cost\nfound = A().cost()",
    "cost = 6\nfound = dict(cost=int(f'{cost}'))['cost']",
]


@pytest.mark.parametrize("source", HIDDEN)
def test_renamed_code_does_the_same_and_leaves_the_student_alone(source):
    plain, student = {}, {"cost": "mine", "sum": 0}
    exec(source, plain)
    exec(apart.preparation({"cost", "sum"}), student)
    exec(apart.renamed(source, {"cost", "sum"}), student)
    assert (plain["found"], student["found"]) == (6, 6)
    assert (student["cost"], student["sum"]) == ("mine", 0)


def test_a_check_may_still_replace_a_function_that_was_asked_for(course):
    hidden = "### BEGIN HIDDEN TESTS\nkept = double\ndouble = spare = abs\n### END HIDDEN TESTS"
    master = read_master(course.master().set(p2_check=hidden).save(course.master_path))
    notebook = course.solved().add("setup", "%time 1\nkept = max = mine = 1").add("setup", "def (")
    cells = parse_notebook(notebook.delete("p1_check", "p2_check").bytes()).cells
    assert apart.clashes(master, [c for c in cells if c.cell_type == "code"]) == {"kept", "max"}
