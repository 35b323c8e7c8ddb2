"""The memory and CPU time of building HD frames, from nothing and after one repaint."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.measure import Figure
from tests.benchmarks.real_frames import write_large_frames
from tests.conftest import CORPUS
from tests.support.projects import load_image, save_image, save_project


def build(project):
    """The CPU seconds and the peak megabytes of the whole process."""
    command = [shutil.which("spritewright", path=Path(sys.executable).parent), "build", project]
    environment = os.environ | {"SPRITEWRIGHT_HOME": str(project.parent / "home")}
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def memory_figure(count, page, most):
    with tempfile.TemporaryDirectory() as scratch:
        frames = write_large_frames(Path(scratch, "frames"), count, 1024)
        seconds, peak = build(save_project(frames.parent, packing={"max_size": page}))
        stored = sum(file.stat().st_size for file in frames.iterdir()) >> 20
    name = f"`build` of {count:,} frames of 1024² on pages of {page}"
    return Figure(
        name, f"{peak:,.0f} MB, {seconds:.0f} s", f"{stored} MB of PNGs", f"{most:,} MB", peak <= most
    )


def repaint_figure():
    with tempfile.TemporaryDirectory() as scratch:
        frames = write_large_frames(Path(scratch, "frames"), 2000, 512)
        project, file = save_project(frames.parent), frames / "pose3_7.png"
        cold, _ = build(project)
        save_image(file, load_image(file)[:, :, [2, 1, 0, 3]])
        warm, _ = build(project)
    name = "`build` of 2,000 frames of 512² after one repaint"
    return Figure(name, f"{warm:.1f} s", f"{cold:.1f} s from nothing", "a tenth", warm <= cold / 10)


def run():
    if CORPUS.is_dir():
        yield memory_figure(300, 2048, 500)
        yield repaint_figure()
        yield memory_figure(2000, 4096, 1000)
