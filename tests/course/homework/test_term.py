"""A term in any order: hand-ins, typed marks, edits and interrupted runs, beside a plain model."""

import contextlib
import itertools
import os
from unittest import mock

import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from eslcourse.homework.marks import markbook as marks

STUDENTS = {"501": "kodi", "502": "kodi", "503": "annle"}  # two share a name
students = st.sampled_from(list(STUDENTS))


class Term(RuleBasedStateMachine):
    def __init__(self, course):
        super().__init__()
        self.course, self.files, self.sources = course, itertools.count(9000), []
        self.points, self.has_question_4, self.words = 2, False, ""
        self.seen, self.work, self.typed, self.shown, self.stale = set(), {}, {}, {}, set()
        self.interrupted = set()

    @initialize()
    def start(self):
        self.hand_in("501", "notebook", True, "Signs.")
        self.grade()

    @rule(
        student=students,
        kind=st.sampled_from(["notebook", "notebook", "zip", "pdf", "wrong homework"]),
        right=st.booleans(),
        answer=st.sampled_from(["Signs.", "Other words."]),
    )
    def hand_in(self, student, kind, right, answer):
        course, number = self.course, next(self.files)
        notebook = course.solved(p3_why=answer)
        if not right:
            notebook.set(p2_answer="def square(x):\n    return 0")
        name, content = {
            "notebook": ("hw.ipynb", notebook),
            "zip": ("hw.zip", course.zip("own.zip", {"hw.ipynb": notebook}).read_bytes()),
            "pdf": ("hw.pdf", b"%PDF"),
            "wrong homework": ("hw.ipynb", b'{"cells": []}'),
        }[kind]
        files = {f"{STUDENTS[student]}_{student}_{number}_{name}": content}
        self.sources.append(course.zip(f"{number}.zip", files))
        self.seen.add(student)
        if kind in ("notebook", "zip"):
            self.work[student] = 3 + 5 * right, answer, self.has_question_4

    @rule(student=students, share=st.sampled_from([0, 0.5, 1]))
    def type_a_mark(self, student, share):
        self.grade()
        if student in self.work:
            self.typed[student] = share * self.points
            self.course.type_mark(f"{STUDENTS[student]}-{student}", self.typed[student])
            self.stale.discard(student)
            self.interrupted.discard(student)

    @rule(points=st.sampled_from([0, 1, 2, 4]), reword=st.booleans(), add=st.booleans())
    def edit(self, points, reword, add):
        self.grade()  # so that the folder knows each copy that was handed out
        self.points, self.words = points, self.words + " Be brief." * reword
        self.has_question_4 |= add
        master = self.course.master().worth(p3_why=points).set(text3=f"Why?{self.words}")
        self.course.hand_out(master.with_question_4() if self.has_question_4 else master)

    @rule(writes=st.integers(0, 12), data=st.data())
    def interrupt(self, writes, data):
        """From some write on, nothing more reaches the disk, as if the process had been killed."""
        count = itertools.count()

        def mortal(function):
            def call(*arguments):
                if next(count) >= writes:
                    raise KeyboardInterrupt
                return function(*arguments)

            return call

        with (
            mock.patch.object(os, "replace", mortal(os.replace)),
            mock.patch.object(marks.MarkBook, "save", mortal(marks.MarkBook.save)),
            contextlib.suppress(KeyboardInterrupt),
        ):
            self.course.grade("--jobs=1", source=list(data.draw(st.permutations(self.sources))))
        self.interrupted |= self.changed()  # the marker may or may not have been called back

    def changed(self):
        return {s for s in self.typed if self.work[s][1] != self.shown[s]}

    @rule()
    def grade(self):
        self.course.grade(source=self.sources)
        self.stale |= self.changed()
        self.shown = {student: work[1] for student, work in self.work.items()}
        table = self.course.table("lms_id", "score", "max_score", "needs_manual_grade")
        assert sorted(row[0] for row in table) == sorted(self.seen)
        for student, score, most, waiting in table:
            assert float(most) == 8 + self.points + 5 * self.has_question_4
            if student not in self.work:
                assert (score, waiting) == ("", "True")
                continue
            automatic, _, saw_question_4 = self.work[student]
            typed = self.typed.get(student)
            counts = typed is not None and typed <= self.points
            assert float(score) == automatic + (typed if counts else 0) <= float(most)
            unmarked = self.points > 0 and (not counts or student in self.stale)
            if unmarked or self.has_question_4 > saw_question_4:
                assert waiting == "True"
            elif student not in self.interrupted:
                assert waiting == "False"
        with self.course.book() as book:
            for student, typed in self.typed.items():
                key = f"{STUDENTS[student]}-{student}"
                assert book.find_grade("p3_why", "hw", "hw", key).manual_score == typed

    def teardown(self):
        if self.sources:
            self.grade()


@pytest.mark.slow
def test_any_term_leaves_one_right_row_for_each_student(office, tmp_path_factory):
    @seed(10)
    def term():
        return Term(type(office)(tmp_path_factory.mktemp("term")))

    how = settings(
        max_examples=10,
        stateful_step_count=10,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(term, settings=how)
