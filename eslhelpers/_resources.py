"""Where the course's data and notebooks are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def course_folder(name: str) -> Path:
    """The folder `data` or `notebooks`: inside the package in a wheel, beside it in a clone."""
    packaged = _PACKAGE / "_course"
    return (packaged if packaged.is_dir() else _PACKAGE.parent) / name
