"""The time to open and save Kung Fu Man, in both editions of the corpus."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from unittest.mock import patch

from spritewright.core.formats.export import plan_save
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.session.document.new_project import open_document
from tests.benchmarks.measure import Figure, best_of, cpu_seconds, ms
from tests.conftest import CORPUS

COMMAND = Path(sys.executable).with_name("spritewright")


def command_seconds(*arguments):
    return best_of(3, partial(subprocess.run, [COMMAND, *arguments], check=True, capture_output=True))


def open_and_decode(path):
    open_document(path)
    for page in read_sheet(path).atlas.pages:
        page.picture.pixels()


def run():
    if not (CORPUS / "mugen").is_dir():
        yield Figure("Kung Fu Man", "skipped without the corpus")
        return
    baseline = f"{ms(command_seconds('--version'))} for --version"
    with tempfile.TemporaryDirectory() as home, patch.dict("os.environ", SPRITEWRIGHT_HOME=home):
        for version in (1, 2):
            path, what = CORPUS / "mugen" / f"kfm-sff{version}" / "kfm.def", f"Kung Fu Man, .sff {version}"
            seconds = command_seconds("info", path, "--json")
            yield Figure(f"{what}: `info --json`, whole process", ms(seconds), baseline, "1 s", seconds <= 1)
            seconds = cpu_seconds(partial(open_and_decode, path))
            yield Figure(f"{what}: open for the editor, and decode all", ms(seconds), "", "1 s", seconds <= 1)
            yield Figure(f"{what}: plan a save", ms(cpu_seconds(partial(plan_save, read_sheet(path)))))
