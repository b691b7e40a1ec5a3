"""A lecturer's notebooks as a static site that needs no server and no network."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..files import write_whole
from ..material import gather
from .jupyter_book import MATHJAX, RESERVED_NAMES, build_book
from .pages import render_page
from .recordings import forget_other_recordings, record_lessons

# {"format": 1, "files": [...]}: what earlier exports wrote, and so may be replaced or removed.
_MANIFEST = ".eslhelpers-site.json"
_FIRST_RELEASES_PAGE = b'content="eslhelpers export"'  # that release kept no manifest


def export_course(source: Path, site: Path, sliders: bool = False) -> Iterator[str]:
    """Write the site. Yields what it read, what it left out and, last, what it wrote."""
    site = site.resolve()
    if site.is_file():
        raise NotADirectoryError(f"{site} is a file; name a folder")
    if source.resolve() == site:
        raise ValueError(f"{site} holds the notebooks themselves; name a new folder for the site")
    material = gather(source, ignore=site)
    for name in material.notebooks.keys() & map(Path, RESERVED_NAMES):
        del material.notebooks[name]
        material.left_out[name] = "the site needs that name for a page of its own"
    pages = [Path("index.html"), *(name.with_suffix(".html") for name in material.notebooks)]
    _refuse_to_overwrite(site, pages)  # now, and not after minutes of recording

    yield f"Read {len(material.notebooks)} notebooks from {material.folder}"
    yield from material.report()
    if sliders:
        yield from record_lessons(material, site)

    with tempfile.TemporaryDirectory() as temporary:
        built = Path(temporary)
        build_book({name: render_page(material, name, built) for name in material.notebooks}, built)
        for name in [*material.notebooks, *material.files]:
            if (built / name).exists():
                raise FileExistsError(f"{name} has the name of one of the site's files; rename it")
            (built / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(material.folder / name, built / name)
        _replace_last_export(built, site)
    forget_other_recordings(material, site)
    yield f"Wrote {site / 'index.html'}"


def _last_export(site: Path) -> set[Path]:
    manifest = site / _MANIFEST
    return (
        set(map(Path, json.loads(manifest.read_bytes())["files"])) if manifest.exists() else set()
    )


def _refuse_to_overwrite(site: Path, names: list[Path]) -> None:
    ours = _last_export(site)
    for name in names:
        is_new = name not in ours and name.parts[0] != MATHJAX and name != Path(".nojekyll")
        target = site / name
        if is_new and target.exists() and _FIRST_RELEASES_PAGE not in target.read_bytes():
            raise FileExistsError(f"{target} is not an exported page; move it or name a new folder")


def _replace_last_export(built: Path, site: Path) -> None:
    def write_manifest(names: set[Path]) -> None:
        manifest = {"format": 1, "files": sorted(name.as_posix() for name in names)}
        write_whole(site / _MANIFEST, json.dumps(manifest).encode())

    new = {path.relative_to(built) for path in built.rglob("*") if path.is_file()}
    old = _last_export(site)
    _refuse_to_overwrite(site, sorted(new))
    write_manifest(old | new)  # so that an interrupted export still knows its own files
    for name in new:
        write_whole(site / name, (built / name).read_bytes())
    for stale in ((site / name).resolve() for name in old - new):  # a withdrawn lesson, say
        if stale.is_relative_to(site):
            stale.unlink(missing_ok=True)
    write_manifest(new)
