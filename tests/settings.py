"""The real settings, on a scratch data folder and with every live service off."""

import atexit
import os
import shutil
import tempfile

from socialminer.cli.process_setup import tune_process

tune_process()
os.environ["SOCIALMINER_DATA_DIR"] = tempfile.mkdtemp(prefix="socialminer-tests-")
os.environ["SOCIALMINER_SERVICES"] = ""
atexit.register(shutil.rmtree, os.environ["SOCIALMINER_DATA_DIR"], ignore_errors=True)

from socialminer.settings import *  # noqa: E402, F403
from socialminer.settings import DATA_DIR, DATABASES  # noqa: E402

# A file and not memory, so that threads lock as they do in use. The process id keeps parallel test runs apart.
_is_sqlite = "sqlite" in DATABASES["default"]["ENGINE"]
DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3") if _is_sqlite else f"test_{os.getpid()}"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
HOST_GAP = 0.0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
