import os
import subprocess
import sys

import pytest

from spritewright.core.workflows.open import open_path
from spritewright.samples.catalogue import DATA, copy_sample, samples


def test_the_hero_comes_first():
    assert (samples()[0].name, samples()[0].is_template) == ("hero", False)


@pytest.mark.parametrize("sample", samples(), ids=lambda sample: sample.name)
def test_each_copy_opens_and_is_writable(sample, tmp_path):
    path = copy_sample(sample, tmp_path / "new")
    assert open_path(path).sheet.atlas.sprites
    assert os.access(path, os.W_OK)
    assert not list(tmp_path.rglob("sample.json"))


def test_a_copy_goes_round_files_that_are_in_the_way(tmp_path):
    (tmp_path / "hero.png").write_text("mine")
    paths = [copy_sample(samples()[0], tmp_path) for _ in range(2)]
    assert paths == [tmp_path / "hero" / "swordsman.json", tmp_path / "hero-2" / "swordsman.json"]
    assert (tmp_path / "hero.png").read_text() == "mine"


def test_the_script_draws_every_committed_file(tmp_path):
    subprocess.run([sys.executable, "-m", "spritewright.samples", tmp_path], check=True)
    drawn, committed = ({path.relative_to(root) for path in root.rglob("*")} for root in (tmp_path, DATA))
    assert drawn == committed


def test_listing_loads_no_image_library():
    code = "import sys, spritewright.samples.catalogue as c; c.samples(); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
