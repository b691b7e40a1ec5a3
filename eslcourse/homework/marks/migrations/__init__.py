"""Open the grading folders of earlier releases. Each module takes one format to the next."""

from ..folder import FORMAT, GradingFolder
from . import format_1, format_2


def migrate(folder: GradingFolder) -> None:
    """No mark is touched, and an interruption leaves a folder that is migrated afresh."""
    if folder.state["format"] == 1:
        format_1.migrate(folder)
    if folder.state["format"] == 2:
        format_2.migrate(folder)
        folder.save(format=FORMAT)
