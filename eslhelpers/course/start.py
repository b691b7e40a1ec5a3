"""Give a student a working copy of the course, and open it."""

from pathlib import Path

from .._files import write_whole
from .._resources import student_notebooks


def copy_course(notebooks: Path, folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy what `folder` lacks. Returns the files copied, and those kept although they differ."""
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file; name a folder")
    copied, kept = [], []
    for name in student_notebooks(notebooks):
        original, target = (notebooks / name).read_bytes(), folder / name
        if not target.exists():
            write_whole(target, original)
            copied.append(name)
        elif target.read_bytes() != original:
            kept.append(name)
    return copied, kept


def open_lab(folder: Path, options: list[str]) -> None:
    """Run JupyterLab on the first lesson until it is shut down."""
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            "--allow-root",
            f"--ServerApp.root_dir={folder}",
            "--LabApp.default_url=/lab/tree/01_setup_and_epe.ipynb",
            *options,
        ]
    )
