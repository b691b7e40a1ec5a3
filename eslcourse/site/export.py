"""A lecturer's notebooks as a static site that needs no server and no network."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from ..files import write_whole
from ..material import Material, gather
from .pages import Pages, address_of
from .recordings import forget_other_recordings, has_recordings, record_lessons
from .sphinx_book import build_book

# {"format": 1, "files": [...]}: what earlier exports wrote, and so may be replaced or removed.
_MANIFEST = ".eslhelpers-site.json"
_FIRST_RELEASES_PAGE = b'content="eslhelpers export"'  # that release kept no manifest
_TYPESETTER = "eslhelpers-mathjax"


def export_course(source: Path, site: Path, sliders: bool | None = None) -> Iterator[str]:
    """Write the site. Yields what it read, what it left out and, last, what it wrote.

    With `sliders` None, the site has sliders if it had them before.
    """
    site = site.resolve()
    if site.is_file():
        raise NotADirectoryError(f"{site} is a file; name a folder")
    if source.resolve() == site:
        raise ValueError(f"{site} holds the notebooks themselves; name a new folder for the site")
    material = gather(source, ignore=site)
    pages = [Path("index.html"), *map(address_of, material.notebooks)]
    _refuse_to_overwrite(site, pages)  # now, and not after minutes of recording

    yield f"Read {len(material.notebooks)} notebooks from {material.folder}"
    yield from material.report()
    if sliders is None and (sliders := has_recordings(site)):
        yield "The site has sliders, so they are brought up to date. --no-sliders removes them"
    if sliders:
        yield from record_lessons(material, site)

    with tempfile.TemporaryDirectory() as temporary:
        built = Path(temporary)
        yield from _build(material, built)
        _copy_typesetter(built / _TYPESETTER)
        for name in [*material.notebooks, *material.files]:
            if (built / name).exists():
                raise FileExistsError(f"{name} has the name of one of the site's files; rename it")
            (built / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(material.folder / name, built / name)
        _replace_last_export(built, site)
    forget_other_recordings(material if sliders else Material(source), site)
    yield f"Wrote {site / 'index.html'}"


def _build(material: Material, built: Path) -> Iterator[str]:
    rendered = []
    for name, notebook in list(material.notebooks.items()):
        try:
            rendered.append(pages := Pages(name, notebook, built))
        except Exception as error:  # a notebook may hold anything, and must not stop the others
            del material.notebooks[name]
            material.left_out[name] = f"its page could not be made ({error!r})"
            yield f"Left out {name}: {material.left_out[name]}"
        else:
            yield from (f"In {name}, {remark}" for remark in pages.remarks)
    build_book({at: html for one in rendered for at, html in one.linked(material).items()}, built)


def _copy_typesetter(folder: Path) -> None:
    """JupyterLab's scripts and fonts, from which typeset.js takes its MathJax."""
    static = Path(str(files("jupyterlab") / "static"))
    folder.mkdir()
    for path in static.iterdir():
        if path.suffix in (".js", ".woff", ".woff2", ".txt", ".json"):  # the last two are licences
            shutil.copyfile(path, folder / path.name)
    main = re.findall(r"main\.\w+\.js", (static / "index.html").read_text(encoding="utf-8"))[0]
    (folder / main).rename(folder / "main.js")
    (folder / "extension.js").touch()  # the loader fetches a script for each extension


def _last_export(site: Path) -> set[Path]:
    manifest = site / _MANIFEST
    return (
        set(map(Path, json.loads(manifest.read_bytes())["files"])) if manifest.exists() else set()
    )


def _refuse_to_overwrite(site: Path, names: list[Path]) -> None:
    ours = {str(name).lower() for name in _last_export(site)}  # the disk may ignore case
    for name in names:
        is_new = str(name).lower() not in ours and name.parts[0] not in (_TYPESETTER, ".nojekyll")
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
    for stale in ((site / name).resolve() for name in old - new):  # a withdrawn lesson, say
        if stale.is_relative_to(site):
            stale.unlink(missing_ok=True)
            with suppress(OSError):  # the folder goes with its last file
                os.removedirs(stale.parent)
    for name in new:  # only now: where case is ignored, a stale name may be a new one too
        write_whole(site / name, (built / name).read_bytes())
    write_manifest(new)
