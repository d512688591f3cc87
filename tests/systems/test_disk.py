"""A file is written whole or not at all, whoever else has it open or has died while writing it."""

import errno
import subprocess
import sys
from pathlib import Path

import pytest

from qarena import InputError
from qarena.files import disk
from qarena.files.disk import FileHeldError, write_atomically, write_for_user

WRITER = """
import pathlib, sys
from qarena.files.disk import write_atomically
with write_atomically(pathlib.Path(sys.argv[1])) as file:
    file.write(b"theirs")
    print(flush=True)
    sys.stdin.readline()
"""


def write(path, content=b"ours"):
    with write_atomically(path) as file:
        file.write(content)


def paused_writer(path):
    process = subprocess.Popen([sys.executable, "-c", WRITER, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdout.readline()
    return process


def test_a_killed_writers_draft_goes_while_a_living_ones_and_users_files_stay(tmp_path):
    path = tmp_path / "Mine.jar"
    theirs = {tmp_path / name for name in (".notes.draft", ".Mine.jar.draft", ".qarena-ideas.draft")}
    for other in theirs:
        other.touch()
    with paused_writer(path) as living, paused_writer(path) as killed:
        killed.kill()
        killed.wait()
        write(path)
        assert path.read_bytes() == b"ours"
        living.communicate(b"\n")
    assert (living.returncode, path.read_bytes()) == (0, b"theirs")
    assert set(tmp_path.iterdir()) == {path, *theirs}


@pytest.mark.parametrize("name", ["missing/page.html", "file/page.html", "folder"])
def test_an_error_names_the_file_and_not_its_draft(tmp_path, name):
    (tmp_path / "file").touch()
    (tmp_path / "folder").mkdir()
    with pytest.raises(OSError) as raised:
        write(tmp_path / name)
    assert raised.value.filename == str(tmp_path / name)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["file", "folder"]


def test_a_full_disk_names_the_file_and_keeps_the_old_one(tmp_path):
    write(path := tmp_path / "table.csv")
    with pytest.raises(InputError, match=r"table\.csv: No space"), write_for_user(path):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"ours")


@pytest.fixture
def reader(tmp_path, monkeypatch):
    """An open file that cannot be replaced until it is closed. That is Windows' own rule, and is imitated elsewhere."""
    write(path := tmp_path / "values.npz", b"old")
    replace = Path.replace

    def replace_unless_open(draft, target):
        if not file.closed:
            raise PermissionError(errno.EACCES, "Access is denied", str(draft))
        return replace(draft, target)

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", replace_unless_open)
    with path.open("rb") as file:
        yield file


def test_a_file_is_replaced_once_its_reader_lets_go(reader, monkeypatch):
    monkeypatch.setattr(disk.time, "sleep", lambda _: reader.close())
    write(path := Path(reader.name))
    assert (reader.closed, path.read_bytes()) == (True, b"ours")


def test_a_file_that_stays_open_is_named(reader, monkeypatch):
    monkeypatch.setattr(disk, "PATIENCE_SECONDS", 0.0)
    with pytest.raises(FileHeldError, match=r"Another program has this file open.*values\.npz"):
        write(path := Path(reader.name))
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], b"old")
