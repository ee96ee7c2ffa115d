"""Sets the project up in .venv and uses it. It needs only the standard library.

python3 make.py demo [ARGS]   train PPO on Duel, and compare it with corsair and random; ARGS go to training
python3 make.py test [ARGS]   run the tests; ARGS go to pytest
python3 make.py play [ARGS]   play the game; ARGS go to `navalrogue play`
"""

import hashlib
import itertools
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
TORCH = "torch==2.13.0; python_version < '3.15'"  # what the figures were measured with, where it has a wheel
DEMO_SECONDS = "60"

# Without this, every test process would compile the same code at the same time.
WARM_UP = "from navalrogue_agents import evaluate; evaluate('random', episodes=1)"


def python(*arguments: str, cwd: Path = ROOT) -> None:
    """Run the virtual environment's Python, and stop if it fails. Ctrl-C is left to it, so that it can save."""
    handler = signal.signal(signal.SIGINT, lambda *_: None)
    status = subprocess.call([str(PYTHON), *arguments], cwd=cwd)
    signal.signal(signal.SIGINT, handler)
    if status:
        sys.exit(status)


def install(extra: str, *pins: str) -> None:
    """Skipped if this extra was last installed from the same pyproject.toml, in the same place."""
    stamp = VENV / f"installed-{extra}"
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + repr((ROOT, pins)).encode()).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
        return
    print(f"Installing navalrogue[{extra}] into {VENV}. The first time takes a few minutes.", flush=True)
    if not (PYTHON.exists() and any(VENV.glob("installed-*"))):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    python("-m", "pip", "install", "--disable-pip-version-check", "--quiet", *pins, "--editable", f".[{extra}]")
    stamp.write_text(digest)


def demo(*options: str) -> None:
    install("train", TORCH)
    run = next(f"runs/demo-{n}" for n in itertools.count(1) if not (ROOT / f"runs/demo-{n}").exists())
    python("-m", "navalrogue_cli", "train", "Duel", "--seconds", DEMO_SECONDS, "--out", run, *options)
    python("-m", "navalrogue_cli", "evaluate", run, "corsair", "random", "--episodes", "2000")


def test(*arguments: str) -> None:
    install("dev", TORCH)
    print("Compiling the game.", flush=True)
    python("-c", WARM_UP)
    python("-m", "pytest", "--numprocesses", "2", *arguments)


def play(*arguments: str) -> None:
    install("play")
    python("-m", "navalrogue_cli", "play", *arguments, cwd=Path.cwd())


def main(*arguments: str) -> None:
    if sys.version_info < OLDEST_PYTHON:
        found = ".".join(map(str, sys.version_info[:3]))
        sys.exit(f"navalrogue needs Python 3.11 or newer, and {sys.executable} is {found}.")
    targets = {"demo": demo, "test": test, "play": play}
    if not arguments or arguments[0] not in targets:
        print(__doc__)
        sys.exit(0 if arguments in (("-h",), ("--help",)) else 2)
    targets[arguments[0]](*arguments[1:])


if __name__ == "__main__":
    main(*sys.argv[1:])
