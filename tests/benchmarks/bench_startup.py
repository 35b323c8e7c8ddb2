"""How soon the command line answers, as a whole process, beside a Python that does nothing.

The commands take turns, so that a busy moment on the machine does not fall on one of them alone.
"""

import math
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks.measure import Figure, best_of, ms
from tests.support.hero import copy_hero

HELP_SECONDS = 0.15
ROUNDS = 12
COMMANDS = (
    "--help",
    "pack --help",
    "--version",
    "formats",
    "info hero.sprat",
    "convert hero.sprat out/hero.json",
    "check hero.sprat",
)


def run():
    program = shutil.which("spritewright", path=Path(sys.executable).parent)
    with tempfile.TemporaryDirectory() as folder:
        copy_hero(Path(folder))
        # An installed package has its bytecode, whatever this shell says about writing it.
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{folder}/bytecode"}

        calls = {"": [sys.executable, "-c", "pass"]} | {line: [program, *line.split()] for line in COMMANDS}
        least = dict.fromkeys(calls, math.inf)
        for _ in range(ROUNDS):
            for line, call in calls.items():
                start = partial(subprocess.run, call, cwd=folder, env=env, check=True, capture_output=True)
                least[line] = min(least[line], best_of(1, start))
    baseline = f"{ms(least.pop(''))} for `python -c pass`"
    for line, seconds in least.items():
        figure = Figure(f"`spritewright {line}`", ms(seconds), baseline)
        if line.endswith("--help"):
            figure.target, figure.met = ms(HELP_SECONDS), seconds <= HELP_SECONDS
        yield figure
