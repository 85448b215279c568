"""What `run` and `run.cmd` do: keep .venv in step with the pinned requirements, then start the program or its tests."""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST, NEWEST = (3, 11), (3, 14)  # The Pythons for which every pin has a wheel.


def has_usable_environment() -> bool:
    """Whether .venv has pip, and a Python in the range: an earlier attempt may have made it with another."""
    check = f"import sys, pip; sys.exit(not {OLDEST} <= sys.version_info[:2] <= {NEWEST})"
    return PYTHON.exists() and not subprocess.run([PYTHON, "-c", check], capture_output=True, check=False).returncode


def install(requirements: Path) -> None:
    stamp = VENV / f"{requirements.stem}.sha256"
    wanted = hashlib.sha256(requirements.read_bytes()).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing {requirements.name} into {VENV}. This happens once.", file=sys.stderr)
    if not has_usable_environment():
        if find_spec("ensurepip") is None:
            sys.exit("This Python cannot create environments. On Debian and Ubuntu: sudo apt install python3-venv")
        venv.create(VENV, with_pip=True, clear=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps", "-r", requirements]
    # Standard output belongs to the command's result.
    if subprocess.run(pip, stdout=sys.stderr, check=False).returncode:
        sys.exit("The installation failed; see above.")
    stamp.write_text(wanted)


def main(arguments: "list[str]") -> None:  # Quoted, so that Python 3.8 gets as far as the message.
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        oldest, newest, this = (f"{major}.{minor}" for major, minor in (OLDEST, NEWEST, sys.version_info[:2]))
        sys.exit(f"Social Miner needs Python {oldest} to {newest}, and this is {this}.")
    install(ROOT / "requirements.txt")
    if arguments[:1] == ["test"]:
        install(ROOT / "requirements-dev.txt")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *(arguments[1:] or ["-n", "auto", "--maxprocesses", "4"])]
    else:
        command = [str(PYTHON), str(ROOT / "manage.py"), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows has no exec. Ctrl+C reaches the child as well, which stops by itself.
    with subprocess.Popen(command) as child:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(child.returncode)


if __name__ == "__main__":
    main(sys.argv[1:])
