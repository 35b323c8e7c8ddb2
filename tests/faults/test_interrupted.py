"""Saves and builds that are killed, or refused by the disk, leave every file whole: old or new."""

import errno
import json
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest
from msgspec.structs import replace

from spritewright.core.cli.app import make_app, run
from spritewright.core.errors import SpritewrightError
from spritewright.core.model.annotations import Notes
from spritewright.core.session.document.saving import plan_document_save, write_save
from tests.faults.child import linux_only, run_forked
from tests.support.awkward_sheets import write_noise
from tests.support.project_editing import session_on
from tests.support.specimens import SPECIMENS

pytestmark = [linux_only, pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")]

CHANGES = {"os.rename", "os.mkdir", "os.remove", "os.rmdir", "os.chmod", "os.utime", "os.truncate"}
NOBODY = 65534


@dataclass
class Job:
    """`do` turns the files of `folder` from `old` into `new`, and returns an exit code."""

    folder: Path
    do: Callable[[], int]
    old: dict[str, bytes]
    new: dict[str, bytes]

    def reset(self):
        shutil.rmtree(self.folder)
        for name, data in self.old.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(data)

    def attempt(self, prepare):
        return run_forked(lambda: prepare() or self.do())


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def saving(name, folder):
    path = SPECIMENS[name](folder).opened

    def save():
        session = session_on(path)
        edited = session.annotations.with_notes({next(iter(session.atlas.sprites)): Notes((2, 1))})
        session.edit("Edit", replace(edited, animations=edited.animations[::-1]))
        try:
            write_save(plan_document_save(session.document.version, path))
        except SpritewrightError as error:
            print(f"error: {error}", file=sys.stderr)
            return 1
        return 0

    return save


def building(folder):
    """Replaces the files of one export and creates those of another, in a new folder."""
    project = folder / "game.spritewright.json"
    (folder / "frames").mkdir()

    def build():
        return run(make_app(), ["build", str(project), "--depfile", str(folder / "game.d")])

    def add(frame, *exports):
        write_noise(folder / "frames" / frame, 9, 7 + len(exports))
        sources = [{"type": "folder", "path": "frames"}]
        project.write_text(json.dumps({"project_version": 1, "sources": sources, "exports": exports}))

    first = {"format": "sprat", "path": "out/a.sprat"}
    add("a.png", first)
    assert build() == 0
    add("b.png", first, {"format": "json", "path": "new/web/b.json"})
    return build


JOBS = {
    "save-layout": lambda folder: saving("layout", folder),
    "save-project": lambda folder: saving("project", folder),
    "build": building,
}


@pytest.fixture(params=JOBS)
def job(request, capfd):
    # Not pytest's folder, which only its owner may enter.
    with tempfile.TemporaryDirectory() as top:
        Path(top).chmod(0o755)
        folder = Path(top).resolve() / "work"
        folder.mkdir()
        do = JOBS[request.param](folder)
        old = files_in(folder)
        assert do() == 0
        job = Job(folder, do, old, files_in(folder))
        assert job.new != job.old
        job.reset()
        capfd.readouterr()
        yield job


def at_step(step, folder, strike, *, only=None):
    """Has `strike` called just before the process makes its `step`th change in the folder."""
    steps = count()

    def hook(event, arguments):
        is_change = event in CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        is_ours = is_change and str(arguments[0]).startswith(str(folder))
        if is_ours and (only is None or event in only) and next(steps) == step:
            strike()

    return lambda: sys.addaudithook(hook)


def with_room_for(size, on_overflow):
    """The kernel cuts short a write past this size, and then kills the process or fails the call."""

    def prepare():
        import resource

        signal.signal(signal.SIGXFSZ, on_overflow)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return prepare


def sizes_that_cut_a_file(job):
    return {len(data) - 1 for name, data in job.new.items() if data != job.old.get(name)}


def assert_whole_and_repairable(job):
    found = files_in(job.folder)
    for name in job.new:
        assert found.get(name) in (job.old.get(name), job.new[name]), name
    for image, metadata in (("out/a.png", "out/a.sprat"), ("new/web/b.png", "new/web/b.json")):
        if metadata in found and found[metadata] == job.new[metadata]:
            assert found[image] == job.new[image]
    assert all(Path(name).name.startswith(".") for name in found.keys() - job.new.keys())
    if "game.d" in job.new:
        assert job.do() == 0
        assert files_in(job.folder) == job.new


def test_killed_before_each_step(job):
    for step in count():
        code = job.attempt(at_step(step, job.folder, lambda: os.kill(os.getpid(), signal.SIGKILL)))
        if code == 0:
            break
        assert code == -signal.SIGKILL
        assert_whole_and_repairable(job)
        job.reset()
    assert step >= 3
    assert files_in(job.folder) == job.new


def test_killed_in_the_middle_of_a_write(job):
    for size in sizes_that_cut_a_file(job):
        assert job.attempt(with_room_for(size, signal.SIG_DFL)) == -signal.SIGXFSZ
        assert_whole_and_repairable(job)
        job.reset()


def test_a_disk_that_fills_during_a_write_changes_nothing(job):
    for size in sizes_that_cut_a_file(job):
        assert job.attempt(with_room_for(size, signal.SIG_IGN)) == 1
        assert files_in(job.folder) == job.old


def test_a_disk_that_is_full_at_any_step_changes_nothing(job, capfd):
    def refuse():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    for step in count():
        code = job.attempt(at_step(step, job.folder, refuse, only={"open", "os.mkdir", "os.rename"}))
        if code == 0:
            break
        assert code == 1
        assert capfd.readouterr().err.endswith("cannot write: no space left on device\n")
        assert files_in(job.folder) == job.old
        assert not (job.folder / "new").exists()
    assert step >= 2


@pytest.mark.parametrize("locked", ["folder", "file"])
def test_what_is_read_only_stays_as_it_is(job, locked, capfd):
    changed = [job.folder / name for name, data in job.old.items() if data != job.new[name]]
    victim = max(changed).parent if locked == "folder" else max(changed)
    for path in (job.folder, *job.folder.rglob("*")):
        path.chmod(0o555 if path == victim else 0o777)

    assert job.attempt(lambda: os.setuid(NOBODY) if os.getuid() == 0 else None) == 1
    cause = "permission denied" if locked == "folder" else "the file is read-only"
    assert capfd.readouterr().err.endswith(f"cannot write: {cause}\n")
    assert files_in(job.folder) == job.old
