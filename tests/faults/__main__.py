"""Break a real installation while it works, and compare what it ends with against an undisturbed run.

    python -m tests.faults single|distributed [--faults 100] [--seed 1] [--fill-disk]

--fill-disk mounts a small tmpfs for the store and the database, so it needs root.
"""

import argparse
import os
import random
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import django

from tests import installation
from tests.faults.breaking import Saboteur


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("setup", choices=["single", "distributed"])
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--rows", type=int, default=4500, help="of the imported file; 2,000 make one transaction")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--fill-disk", action="store_true")
    args = parser.parse_args()

    with ExitStack() as stack:
        logs, disk = (Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in range(2))
        if args.fill_disk:
            subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1g", "tmpfs", disk], check=True)
            stack.callback(subprocess.run, ["umount", "--lazy", disk])
        disk.chmod(0o755)
        settings = {"SOCIALMINER_DATA_DIR": str(disk / "data")}
        single = args.setup == "single"
        site = installation.single(logs, **settings) if single else installation.distributed(logs, disk, **settings)
        site = stack.enter_context(site)
        os.environ.update(site.program.environment, DJANGO_SETTINGS_MODULE="socialminer.settings")
        django.setup()
        from tests.faults.rounds import run_rounds

        try:
            run_rounds(
                Saboteur(site, disk if args.fill_disk else None), random.Random(args.seed), args.faults, args.rows
            )
        except BaseException:
            print(site.logs()[-6000:])
            raise


main()
