"""Runs jobs in real Godot 4, through the scripts in the folder `godot`."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from tests.engines import godot_engine
from tests.support import needs

# Frames drawn, and physics ticks, in a second.
RATES = {"60 fps": (60, 60), "12 fps": (12, 60), "144 fps": (144, 60), "5 ticks": (30, 5)}


def require_godot():
    if not godot_engine.find():
        needs.unavailable("Godot 4 is not installed: put it on the PATH, or name it in GODOT")


def run_godot(project, *arguments):
    (project / "project.godot").write_text("config_version=5\n")
    shutil.copytree(Path(__file__).parent / "godot", project, dirs_exist_ok=True)
    homes = dict.fromkeys(
        ("HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"), str(project / ".home")
    )
    command = [godot_engine.find(), "--headless", "--path", project, *arguments]
    done = subprocess.run(command, env=os.environ | homes, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def run_jobs(project, script, jobs, rate, seconds):
    """The result of each job by its key, with what Godot printed under `out` and `err`."""
    fps, ticks = RATES[rate]
    images = [path.relative_to(project).as_posix() for path in project.glob("*/*.png")]
    plan = {"ticks_per_second": ticks, "seconds": seconds, "images": images, "jobs": jobs}
    (project / "plan.json").write_text(json.dumps(plan))
    done = run_godot(project, "--fixed-fps", str(fps), "-s", script, "--", "plan.json", "answer.json")
    results = json.loads((project / "answer.json").read_bytes(), strict=False)
    return results | {"out": done.stdout, "err": done.stderr}
