import numpy as np
import pytest

from spritewright.core.formats.game import Figure
from spritewright.core.formats.registry import get_format
from spritewright.core.model.annotations import Notes
from spritewright.core.model.markers import Rectangle
from spritewright.core.workflows.open import open_path
from spritewright.core.workflows.save import write_annotated
from spritewright.samples.catalogue import DATA, copy_sample, samples
from spritewright.samples.games import glob2, ichiloto, pet
from tests.support.games import contents, info
from tests.support.previews import advance
from tests.support.projects import load_image

GAMES = {"glob2": glob2, "pet": pet, "ichiloto": ichiloto}
pytestmark = pytest.mark.parametrize("name", GAMES)


def copy_of(name, folder):
    return copy_sample(next(sample for sample in samples() if sample.name == name), folder)


def test_the_data_is_what_the_script_draws(name, tmp_path):
    GAMES[name].draw(tmp_path)
    drawn, shipped = contents(tmp_path / name), contents(DATA / name)
    assert drawn.keys() == shipped.keys()
    for file in drawn:
        if file.endswith((".png", ".webp")):
            assert np.array_equal(load_image(tmp_path / name / file), load_image(DATA / name / file))
        else:
            assert drawn[file] == shipped[file]


def test_the_sample_passes_its_checks(name, cli, tmp_path):
    outcome = cli("check", copy_of(name, tmp_path), "--strict")
    assert outcome.code == 0, outcome.out


def test_a_project_adds_markers_and_keeps_the_preview(name, cli, tmp_path):
    asset = open_path(copy_of(name, tmp_path))
    first = next(iter(asset.sheet.atlas.sprites))
    notes = Notes(asset.sheet.annotations.stated_pivot(first), (Rectangle("hitbox", 1, 2, 3, 4),))
    project = tmp_path / "game.spritewright.json"
    write_annotated(asset, asset.sheet.annotations.with_notes({first: notes}), project)

    sheet = open_path(project).sheet
    scene = advance(get_format(sheet.format).preview(sheet), 100, keys=("right",))
    assert [item.sprite in sheet.atlas.sprites for item in scene.items if isinstance(item, Figure)] == [True]
    assert cli("convert", project, tmp_path / "out/game.sprat").code == 0
    assert info(cli, tmp_path / "out/game.sprat")["sprites"][0]["markers"][0]["name"] == "hitbox"
    before = contents(tmp_path)
    assert cli("convert", project, asset.path, "--to", sheet.format).code == 0
    assert contents(tmp_path) == before
