"""How far the grading of a student got."""

from enum import StrEnum


class Status(StrEnum):
    """The values are those of the `status` column in grades.csv."""

    GRADED = "graded"
    DUPLICATE = "duplicate"
    TIMEOUT = "timeout"
    CRASHED = "crashed"
    MEMORY = "memory"
    OUTPUT = "output"
    MISSING = "missing"
    REFUSED = "refused"
    PENDING = "pending"
    ERROR = "error"

    @property
    def was_run(self) -> bool:
        return self not in (Status.PENDING, Status.REFUSED, Status.ERROR)
