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


def install(requirements: Path) -> None:
    stamp = VENV / f"{requirements.stem}.sha256"
    wanted = hashlib.sha256(requirements.read_bytes()).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing {requirements.name} into {VENV}. This happens once.", file=sys.stderr)
    if not (PYTHON.exists() and any(VENV.glob("**/site-packages/pip"))):
        if find_spec("ensurepip") is None:
            sys.exit("This Python cannot create environments. On Debian and Ubuntu: sudo apt install python3-venv")
        venv.create(VENV, with_pip=True, clear=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps", "-r", requirements]
    # Standard output belongs to the command's result.
    if subprocess.run(pip, stdout=sys.stderr, check=False).returncode:
        sys.exit("The installation failed; see above.")
    stamp.write_text(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Social Miner needs Python 3.11 or newer.")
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
