import os

import pytest


@pytest.mark.processes
@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_the_store_is_private_in_a_folder_that_others_can_read(program, tmp_path):
    folder = tmp_path / "data"
    folder.mkdir()
    folder.chmod(0o755)
    (tmp_path / "a.csv").write_text("title\nA kettle\n")
    program.run("import", "a.csv", "--domain", "Kettles")
    for name in ("socialminer.sqlite3", "secret.key", "uploads"):
        assert not (folder / name).stat().st_mode & 0o077, name
