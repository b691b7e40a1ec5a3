"""Re-run notebooks and store them clean: pictures, but no widget state and no timestamps.

With no argument, every lesson, its two companions and every homework master. A notebook that
fails is left as it was.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

import matplotlib.font_manager  # noqa: F401  builds the font cache, which a kernel would announce
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_output

NOTEBOOKS = Path(__file__).resolve().parents[1] / "notebooks"
LESSONS = sorted(NOTEBOOKS.glob("0[1-9]_*.ipynb"))
COMPANIONS = [NOTEBOOKS / "00_before_you_start.ipynb", NOTEBOOKS / "10_revision.ipynb"]
MASTERS = sorted(NOTEBOOKS.glob("solutions/*.ipynb"))
BOOK_LESSON = "07_the_books_own_data.ipynb"
NO_BOOK_DATA = "needs the book's data: set ESLHELPERS_BOOK_DATA to the folder that holds it"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_CAPTION = re.compile(r'<p class="esl-caption.*?</p>')  # an explorer's readout and settings
KERNEL_ENVIRONMENT = {
    "PYTHONWARNINGS": "error::UserWarning,error::RuntimeWarning",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "TQDM_DISABLE": "1",  # whether a progress bar appears depends on the machine's speed
}


def lacks_book_data(notebook: Path) -> bool:
    return notebook.name == BOOK_LESSON and not os.environ.get("ESLHELPERS_BOOK_DATA")


def stderr_text(outputs: list[nbformat.NotebookNode]) -> str:
    """Warnings land here, and so does the complaint about an unknown magic."""
    return "".join(output.text for output in outputs if output.get("name") == "stderr")


def store(path: Path) -> bool:
    """Re-run and rewrite one notebook. Returns whether its file changed."""
    before = path.read_bytes()
    notebook = nbformat.reads(before.decode("utf-8"), as_version=4)
    NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    ).execute(env=os.environ | KERNEL_ENVIRONMENT, stderr=subprocess.DEVNULL)
    our_own = {key: value for key, value in notebook.metadata.items() if key == "eslhelpers"}
    notebook.metadata = our_own | {
        "kernelspec": {
            "display_name": "Python 3 (ipykernel)",
            "language": "python",
            "name": "python3",
        },
        "language_info": {"name": "python"},
    }
    is_deck = any("slideshow" in cell.metadata for cell in notebook.cells)
    for cell in notebook.cells:
        if complaint := stderr_text(cell.get("outputs", [])):
            raise ValueError(f"this cell wrote to stderr:\n{cell.source}\n\n{complaint}")
        _clean(cell)
        if is_deck:
            _set_slide_type(cell)
    _attach_pictures_to_aim_at(notebook.cells)
    after = (nbformat.writes(notebook) + "\n").encode("utf-8")
    if after != before:
        path.write_bytes(after)
    return after != before


def _clean(cell: nbformat.NotebookNode) -> None:
    for key in ("collapsed", "execution", "lines_to_next_cell", "scrolled", "trusted"):
        cell.metadata.pop(key, None)
    if "outputs" in cell:
        cell.outputs = [output for output in cell.outputs if not _is_only_a_widget(output)]
    for output in list(cell.get("outputs", [])):
        bundle = output.get("data", {})
        bundle.pop(WIDGET_VIEW, None)  # stored, it shows "model not found" instead of the picture
        if "image/png" in bundle:
            html = bundle.pop("text/html", "")  # a second copy of the picture
            for caption in _CAPTION.findall(html):
                after = 1 + [one is output for one in cell.outputs].index(True)
                cell.outputs.insert(after, new_output("display_data", {"text/html": caption}))


def _is_only_a_widget(output: nbformat.NotebookNode) -> bool:
    """Like an explorer's second output. Its first is the picture."""
    return [kind for kind, content in output.get("data", {}).items() if content] == [WIDGET_VIEW]


def _set_slide_type(cell: nbformat.NotebookNode) -> None:
    """The deck shows "-" as a blank slide, and spends a key press on an unmarked cell anyway."""
    if cell.metadata.get("slideshow", {}).get("slide_type") in (None, "", "-"):
        cell.metadata["slideshow"] = {"slide_type": "fragment"}


def _attach_pictures_to_aim_at(cells: list[nbformat.NotebookNode]) -> None:
    """A question that shows "aim.png" gets the picture that the next optional answer draws."""
    for place, cell in enumerate(cells):
        if "attachment:aim.png" in cell.source:
            answer = next(c for c in cells[place:] if "optional" in c.metadata.get("tags", []))
            (picture,) = (out.data["image/png"] for out in answer.outputs if "data" in out)
            cell.attachments = {"aim.png": {"image/png": picture}}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, metavar="NOTEBOOK")
    failed = False
    for path in parser.parse_args().notebooks or LESSONS + COMPANIONS + MASTERS:
        if lacks_book_data(path):
            print(f"{path.name}: skipped, {NO_BOOK_DATA}")
            continue
        try:
            outcome = "stored" if store(path) else "unchanged"
        except (CellExecutionError, OSError, ValueError) as error:
            print(f"{path.name}: not stored, {error}", file=sys.stderr)
            failed = True
        else:
            print(f"{path.name}: {outcome}, {path.stat().st_size / 1e6:.2f} MB")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
