"""Set up a virtual environment in .venv, with what the command needs, and then run it.

python run.py [JUPYTERLAB ARGUMENTS]              open the course
python run.py release|grade|start|export ...      as the eslhelpers command
python run.py test [--quick] [PYTEST ARGUMENTS]   --quick needs no kernel and no browser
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
# Each of these holds those before it, so that a bigger install serves a smaller need.
EXTRAS = [LEARNING, GRADING, TESTING] = ["book,slides", "book,instructor", "dev"]
COMMANDS = {"start": LEARNING, "export": LEARNING, "release": GRADING, "grade": GRADING}


def fingerprint() -> str:
    """Changes when the install must be repeated: other requirements, settings or location."""
    inputs = [ROOT / "pyproject.toml", *sorted(ROOT.glob("eslcourse/slides/*"))]
    return hashlib.sha256(bytes(ROOT) + b"".join(path.read_bytes() for path in inputs)).hexdigest()


def set_up(extras: str) -> None:
    installed = STAMP.read_text() if STAMP.exists() else ""
    last_fingerprint, _, last_extras = installed.partition(" ")
    if last_extras in EXTRAS:
        extras = max(extras, last_extras, key=EXTRAS.index)
    if (last_fingerprint, last_extras) == (fingerprint(), extras) and PYTHON.exists():
        return
    print("Installing into .venv. This takes a few minutes, once.", flush=True)
    # pip takes a half-copied package for a whole one, so an interrupted install starts afresh.
    if installed == UNFINISHED or not PYTHON.exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", "--without-pip", VENV], check=True)
    STAMP.write_text(UNFINISHED)
    subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    install = [str(PYTHON), "-m", "pip", "install", "--editable", f".[{extras}]"]
    subprocess.run(install, cwd=ROOT, check=True)
    STAMP.write_text(f"{fingerprint()} {extras}")


def plan(arguments: list[str]) -> tuple[str, list[str]]:
    """The extras that are needed, and the module to run with its arguments."""
    if arguments[:1] == ["test"]:
        os.chdir(ROOT)
        if "--quick" not in arguments:
            return TESTING, ["pytest", *arguments[1:]]
        os.environ.setdefault("OMP_NUM_THREADS", "1")  # the workers already fill the cores
        return TESTING, ["pytest", "--numprocesses=logical", "--dist=worksteal", *arguments[1:]]
    if arguments and arguments[0] in COMMANDS:
        return COMMANDS[arguments[0]], ["eslcourse", *arguments]
    return LEARNING, [
        "jupyterlab",
        "--allow-root",
        f"--ServerApp.root_dir={ROOT / 'notebooks'}",
        "--LabApp.default_url=/lab/tree/01_setup_and_epe.ipynb",
        *arguments,
    ]


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036  this script is what an old Python meets first
        sys.exit(f"The course needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    arguments = sys.argv[1:]
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return
    extras, command = plan(arguments)
    try:
        set_up(extras)
    except (subprocess.CalledProcessError, KeyboardInterrupt):
        sys.exit("The install did not finish. Run the same command to try again.")
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    if os.name == "nt":  # Windows cannot replace a process; leave Ctrl+C to the child
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([PYTHON, "-m", *command]))
    os.execv(PYTHON, [str(PYTHON), "-m", *command])


if __name__ == "__main__":
    main()
