"""Renames that fail, as they do on Windows while another program has the file open."""

import errno
import time
from pathlib import Path

import pytest

from spritewright.core.errors import SpritewrightError
from spritewright.core.storage.write_files import write_files


def in_use():
    error = PermissionError(errno.EACCES, "The file is being used by another process")
    error.winerror = 32
    return error


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Replaces an image and then its sheet. Each rename raises the next outcome, if it is not None."""
    files = [tmp_path / "a.png", tmp_path / "a.json"]
    for file in files:
        file.write_bytes(b"old")
    rename = Path.replace

    def call(*outcomes):
        pending = iter(outcomes)

        def faulty(draft, target):
            if error := next(pending, None):
                raise error
            return rename(draft, target)

        monkeypatch.setattr(Path, "replace", faulty)
        monkeypatch.setattr(time, "sleep", lambda _: None)
        write_files(dict.fromkeys(files, b"new"))

    return call


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_file_that_is_open_for_a_moment_is_waited_for(write, tmp_path):
    write(None, in_use(), in_use())
    assert contents(tmp_path) == {"a.png": b"new", "a.json": b"new"}


def test_a_file_that_stays_open_has_the_others_put_back(write, tmp_path):
    written = (tmp_path / "a.png").stat().st_mtime_ns
    with pytest.raises(SpritewrightError, match=r"a\.json: cannot write: another program has the file open$"):
        write(None, *[in_use()] * 8)
    assert contents(tmp_path) == {"a.png": b"old", "a.json": b"old"}
    assert (tmp_path / "a.png").stat().st_mtime_ns == written


def test_what_cannot_be_put_back_is_named(write, tmp_path):
    with pytest.raises(SpritewrightError, match=r'not put back: "a\.png"'):
        write(None, *[in_use()] * 100)
    assert contents(tmp_path) == {"a.png": b"new", "a.json": b"old"}


def test_ctrl_c_between_two_renames_changes_nothing(write, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        write(None, KeyboardInterrupt())
    assert contents(tmp_path) == {"a.png": b"old", "a.json": b"old"}
