"""Build the wheel, install it in an empty folder, and do the main job with it: python -m tests.shipped"""

import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from urllib.request import urlopen

from tests.program import ROOT, Program, printed

SUBJECTS = ("Copper kettle recalled over faulty handle", "Tea prices climb after Kenya drought")
TAILS = ("today", "says report", "in detail", "explained")


def install(folder):
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    venv.create(folder / "venv")
    wanted = [*folder.glob("*.whl"), "--constraint", ROOT / "requirements.txt", "--no-compile"]
    subprocess.run([*pip, "--python", folder / "venv/bin/python", "install", *wanted], check=True)
    program = Program(folder, PYTHONPATH="")
    program.command = [folder / "venv/bin/socialminer"]
    return program


def do_main_job(program):
    rows = (f"{subject} {tail},2024-01-02" for subject in SUBJECTS for tail in TAILS)
    (program.folder / "articles.csv").write_text("\n".join(["title,published", *rows]))
    program.run("import", "articles.csv", "--domain", "Kettles")
    assert len(program.json("report", "--domain", "Kettles")["runs"][0]["topics"]) == len(SUBJECTS)
    for name in ("report.html", "report.pdf", "report.pptx", "report.xlsx"):
        program.run("report", "--domain", "Kettles", "-o", name)
        assert (program.folder / name).stat().st_size > 1000
    with program.running("serve", "--port", 0) as server:
        link = printed(server, r"http://\S+/welcome/\S+")
        with urlopen(link) as page:
            styles = re.search(r'href="(/static/[^"]+\.css[^"]*)"', page.read().decode())[1]
        with urlopen(link.partition("/welcome/")[0] + styles) as sheet:
            assert sheet.read()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        do_main_job(install(Path(scratch)))
    print("The wheel does the main job.")
