"""Find the submitted files in folders and zips, and whose they are. Nothing is unpacked."""

import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

MAX_FILE_MB = 25
MAX_ARCHIVE_MB = 2000
MAX_FILES = 10_000

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_")
_CANVAS = re.compile(r"(?P<name>.+?)_(?:LATE_|late_)?(?P<id>\d+)_\d+_")
_CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?(?P<name>anon)_(?P<id>[^_]+)_\d+_")
_COPY_SUFFIX = re.compile(r"( ?\(\d+\)|-Copy\d+| - Copy| copy)$")
_LITTER = {"__MACOSX", ".DS_Store", ".ipynb_checkpoints", ".git", "Thumbs.db", "desktop.ini"}

_Entry = tuple[str, int, Callable[[], bytes]]


@dataclass(frozen=True)
class Submission:
    student: str
    lms_id: str
    file: str
    source: str  # the folder or zip that holds it
    size: int
    _read: Callable[[], bytes]

    def read(self) -> bytes:
        """The file's content, or a ValueError that says why there is none."""
        if self.size > MAX_FILE_MB * 10**6:
            raise ValueError(
                f"the file has {self.size / 1e6:.0f} MB; the limit is {MAX_FILE_MB} MB"
            )
        try:
            return self._read()
        except Exception as error:  # each of zipfile's decompressors has an exception of its own
            raise ValueError(f"the file cannot be read ({error})") from None


@contextmanager
def open_submissions(
    sources: Sequence[Path], master: Path, out: Path
) -> Iterator[list[Submission]]:
    """Every file in the folders, zips and single files given, bar the master and `out`."""
    found = []
    with ExitStack() as stack:
        for source in sources:
            holder = source.resolve()
            if source.is_dir():
                entries = _folder_entries(holder, master.resolve(), out.resolve())
            elif source.suffix.lower() == ".zip":
                entries = _zip_entries(source, stack)
            else:
                entries = [(source.name, source.stat().st_size, source.read_bytes)]
                holder = holder.parent
            found += _with_owners(entries, str(holder), master.stem)
        if not found:
            raise ValueError(f"there are no files in {', '.join(map(str, sources))}")
        yield found


def _folder_entries(folder: Path, master: Path, out: Path) -> list[_Entry]:
    entries: list[_Entry] = []
    # Path.rglob would pass silently over a linked folder, and over one that cannot be read.
    for parent, folders, files in os.walk(folder, onerror=_fail, followlinks=True):
        folders[:] = [name for name in folders if Path(parent, name) != out]
        for path in (Path(parent, name) for name in files):
            name = path.relative_to(folder).as_posix()
            if path != master and not _is_litter(name):
                entries.append((name, path.stat().st_size if path.exists() else 0, path.read_bytes))
        if len(entries) > MAX_FILES:
            raise ValueError(f"{folder} holds more than the limit of {MAX_FILES} files")
    return entries


def _fail(error: OSError) -> None:
    raise error


def _zip_entries(path: Path, stack: ExitStack) -> list[_Entry]:
    too_large = f"{path} is over the limit of {MAX_ARCHIVE_MB} MB, packed or unpacked"
    if path.stat().st_size > MAX_ARCHIVE_MB * 10**6:
        raise ValueError(too_large)
    try:
        archive = stack.enter_context(zipfile.ZipFile(path))
    except zipfile.BadZipFile:
        raise ValueError(f"{path} is not a complete zip archive; download it again") from None
    members = [member for member in archive.infolist() if not member.is_dir()]
    if sum(member.file_size for member in members) > MAX_ARCHIVE_MB * 10**6:
        raise ValueError(too_large)
    if len(members) > MAX_FILES:
        raise ValueError(f"{path} holds more than the limit of {MAX_FILES} files")
    named = [(member.filename.replace("\\", "/"), member) for member in members]
    return [
        (name, member.file_size, partial(_read_member, archive, member))
        for name, member in named
        if not _is_litter(name)
    ]


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)  # a bounded read, in case the stated size is false


def _is_litter(name: str) -> bool:
    return any(part in _LITTER or part.startswith("._") for part in name.split("/"))


def _with_owners(entries: list[_Entry], source: str, homework: str) -> list[Submission]:
    entries = sorted(entries, key=lambda entry: entry[0])
    names = [unicodedata.normalize("NFC", e[0].encode(errors="replace").decode()) for e in entries]
    paths = [[part for part in name.split("/") if part not in ("", ".", "..")] for name in names]
    wrapper = _wrapper([path for path in paths if path and path[-1].endswith(".ipynb")], homework)
    return [
        Submission(*_owner(path or ["unnamed"], wrapper), name, source, size, read)
        for name, path, (_, size, read) in zip(names, paths, entries, strict=True)
    ]


def _wrapper(notebooks: list[list[str]], homework: str) -> list[str]:
    """The folders around the whole class, which are not named after a student."""
    shared = []
    for level in zip(*(path[:-1] for path in notebooks), strict=False):
        if len(set(level)) > 1:
            break
        shared.append(level[0])
    inside = [path[len(shared) :] for path in notebooks]
    stems = {_COPY_SUFFIX.sub("", PurePosixPath(path[0]).stem) for path in inside}
    return shared[:-1] if stems == {homework} else shared


def _owner(path: list[str], wrapper: list[str]) -> tuple[str, str]:
    for match in [
        *map(_MOODLE.match, path),
        _CANVAS_ANONYMOUS.match(path[-1]),
        _CANVAS.match(path[-1]),
    ]:
        if match:
            return match["name"], match["id"]
    if path[: len(wrapper)] == wrapper:
        path = path[len(wrapper) :] or path
    return path[0] if len(path) > 1 else _COPY_SUFFIX.sub("", PurePosixPath(path[0]).stem), ""
