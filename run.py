"""Set up a virtual environment in .venv, then open the course or test it.

python run.py [JUPYTERLAB ARGUMENTS]
python run.py test [PYTEST ARGUMENTS]
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed.txt"
UNFINISHED = "unfinished"


def fingerprint() -> str:
    """Changes when the install must be repeated: other requirements, settings or location."""
    inputs = [ROOT / "pyproject.toml", *sorted(ROOT.glob("jupyter/*"))]
    return hashlib.sha256(bytes(ROOT) + b"".join(path.read_bytes() for path in inputs)).hexdigest()


def set_up() -> None:
    installed = STAMP.read_text() if STAMP.exists() else None
    if installed == fingerprint() and PYTHON.exists():
        return
    print("Installing into .venv. This takes a few minutes, once.", flush=True)
    # pip takes a half-copied package for a whole one, so an interrupted install starts afresh.
    if installed == UNFINISHED or not PYTHON.exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", "--without-pip", VENV], check=True)
    STAMP.write_text(UNFINISHED)
    subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "--editable", ".[dev]"], cwd=ROOT, check=True)
    STAMP.write_text(fingerprint())


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036  this script is what an old Python meets first
        sys.exit(f"The course needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    arguments = sys.argv[1:]
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return
    try:
        set_up()
    except (subprocess.CalledProcessError, KeyboardInterrupt):
        sys.exit("The install did not finish. Run the same command to try again.")
    if arguments[:1] == ["test"]:
        os.chdir(ROOT)
        command = ["pytest", *arguments[1:]]
    else:
        command = [
            "jupyterlab",
            "--allow-root",
            f"--ServerApp.root_dir={ROOT / 'notebooks'}",
            "--LabApp.default_url=/lab/tree/01_setup_and_epe.ipynb",
            *arguments,
        ]
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    if os.name == "nt":  # Windows cannot replace a process; leave Ctrl+C to the child
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([PYTHON, "-m", *command]))
    os.execv(PYTHON, [str(PYTHON), "-m", *command])


if __name__ == "__main__":
    main()
