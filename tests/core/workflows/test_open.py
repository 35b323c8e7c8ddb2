import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.model.annotations import Notes
from spritewright.core.model.markers import Point
from spritewright.core.workflows.open import open_path
from spritewright.core.workflows.save import write_annotated
from tests.support.loose_art import noise, solid
from tests.support.projects import files_in, load_image, save_frames, save_image, save_project

FIXTURES = Path(__file__).parents[2] / "fixtures/project-v1"


def reloaded(asset):
    return open_path(asset.path, previous=asset)


def pixels_of(asset, path):
    return sprite_pixels(asset.sheet.atlas, asset.sheet.atlas.sprites[path])


@pytest.fixture
def project(tmp_path):
    save_frames(tmp_path / "frames", "a_1.png", "a_2.png")
    return save_project(tmp_path, sprites={"a_2.png": {"pivot": [3, 4]}}, packing={"scale": 2})


def test_a_folder_opens_as_an_unsaved_project_and_then_as_the_saved_one(tmp_path):
    folder = save_frames(tmp_path / "hero", "run_10.png", "run_2.png", "logo.png")
    asset = open_path(folder)
    assert (asset.path, asset.path.exists()) == (folder / "hero.spritewright.json", False)
    assert len(asset.sheet.atlas.pages) == 1
    assert np.array_equal(pixels_of(asset, "logo.png"), load_image(folder / "logo.png"))
    assert [frame.sprite for frame in asset.sheet.annotations.animation("run").frames] == [
        "run_2.png",
        "run_10.png",
    ]
    annotations = asset.sheet.annotations.with_notes({"logo.png": Notes((1, 1))})
    write_annotated(asset, annotations, asset.path)
    assert open_path(folder).sheet.annotations == annotations
    shutil.copy(asset.path, folder / "other.spritewright.json")
    with pytest.raises(SpritewrightError, match="several projects"):
        open_path(folder)


def test_an_image_never_opens_onto_an_existing_project(tmp_path):
    (tmp_path / "a.spritewright.json").touch()
    asset = open_path(save_image(tmp_path / "a.png", noise(5, 4)))
    assert (asset.path.name, list(asset.sheet.atlas.sprites)) == ("a-2.spritewright.json", ["a.png"])


def test_paths_with_nothing_to_open(tmp_path, cli):
    assert "no such file" in cli("info", tmp_path / "absent").err
    assert "holds no images" in cli("info", tmp_path).err
    (tmp_path / "a.png").write_text("text")
    assert "a.png: not a PNG" in cli("info", tmp_path / "a.png").err


def test_reloading_reuses_what_has_not_changed(project):
    first = open_path(project)
    frames = project.parent / "frames"
    assert set(first.sheet.files()) == {project, frames, frames / "a_1.png", frames / "a_2.png"}
    assert first.sheet.atlas.sprites["a_1.png"].width == 10
    assert reloaded(first).source_atlas is first.source_atlas

    save_image(frames / "a_1.png", noise(3, 3))
    second = reloaded(first)
    assert np.array_equal(pixels_of(second, "a_1.png"), noise(3, 3))
    assert second.sources.files[frames / "a_2.png"] is first.sources.files[frames / "a_2.png"]


def test_annotations_wait_for_a_frame_that_vanished(project):
    first = open_path(project)
    (project.parent / "frames/a_2.png").unlink()
    second = reloaded(first)
    assert list(second.sheet.atlas.sprites) == ["a_1.png"]
    assert second.sheet.annotations.pivot("a_2.png") == (3, 4)


def test_a_half_written_frame_keeps_its_last_good_picture(project):
    first = open_path(project)
    frame = project.parent / "frames/a_1.png"
    whole = frame.read_bytes()
    for length in 10, 100:
        frame.write_bytes(whole[:length])
        second = reloaded(first)
        assert [fault.path for fault in second.faults] == [frame]
        assert np.array_equal(pixels_of(second, "a_1.png"), pixels_of(first, "a_1.png"))
    frame.write_bytes(whole)
    assert reloaded(second).faults == ()


def test_a_frame_damaged_inside_is_a_problem_and_stops_conversion(project, cli):
    frame = project.parent / "frames/a_1.png"
    data = frame.read_bytes()
    frame.write_bytes(data[:45] + bytes(40) + data[85:])
    asset = open_path(project)
    assert [problem.path for problem in asset.sheet.warnings] == [frame]
    assert (len(asset.sheet.atlas.pages), len(asset.sheet.atlas.sprites)) == (1, 2)
    for command in ("convert", project, project.parent / "x.json"), ("build", project), ("check", project):
        outcome = cli(*command)
        assert (outcome.code, "a_1.png" in outcome.err + outcome.out) == (1, True)


def test_changes_in_a_sheet_source_come_through(tmp_path, cli):
    source = tmp_path / "slime.sprat"
    cli("convert", FIXTURES / "slime.json", source)
    sheet = open_path(source)
    ours = replace(sheet.sheet.annotations.notes("slime_0.png"), markers=(Point("eye", 2, 2),))
    path = tmp_path / "sub/slime.spritewright.json"
    write_annotated(sheet, sheet.sheet.annotations.with_notes({"slime_0.png": ours}), path)
    before = open_path(path)
    assert (before.sheet.format, before.sheet.atlas.pages[0].name) == ("sprat", "slime.png")

    write_annotated(sheet, sheet.sheet.annotations.with_notes({"slime_0.png": Notes((7, 7))}), source)
    for after in open_path(path), reloaded(before):
        assert after.sheet.annotations.notes("slime_0.png") == Notes((7, 7), ours.markers)
    assert reloaded(before).sheet.atlas.pages[0].picture is before.sheet.atlas.pages[0].picture


def test_clashing_sources_are_reported_until_one_has_a_prefix(project, cli):
    save_frames(project.parent / "more", "a_1.png")
    sources = [{"type": "folder", "path": "frames"}, {"type": "folder", "path": ".\\more"}]
    outcome = cli("build", save_project(project.parent, sources=sources))
    assert (outcome.code, 'sources[1]: an earlier source also has the sprite "a_1.png"' in outcome.err) == (
        1,
        True,
    )
    sources[1]["prefix"] = "more/"
    assert "more/a_1.png" in open_path(save_project(project.parent, sources=sources)).sheet.atlas.sprites


def test_init_then_build(tmp_path, cli, monkeypatch):
    folder = save_frames(tmp_path / "hero", "run_1.png", "run_2.png")
    monkeypatch.chdir(folder)
    assert cli("init", ".").out == "hero.spritewright.json: 2 sprites, 1 animation\n"
    before = files_in(folder)
    assert (cli("init", ".").code, files_in(folder)) == (1, before)
    assert cli("build", ".").code == 0
    assert json.loads(cli("info", "export/hero.json", "--json").out)["animations"][0]["name"] == "run"


@pytest.mark.parametrize("flags", [["--cell", "4x6"], ["--grid", "3x1"], ["--islands"]])
def test_init_cuts_an_image(tmp_path, cli, flags):
    pixels = solid(12, 6, (255, 0, 255, 255))
    pixels[1:4, 1:3] = pixels[1:4, 9:11] = 255
    assert cli("init", save_image(tmp_path / "a.png", pixels), *flags, "--colour-key", "FF00FF").code == 0
    asset = open_path(tmp_path)
    assert [np.count_nonzero(pixels_of(asset, path)[:, :, 3]) for path in asset.sheet.atlas.sprites] == [
        6,
        6,
    ]


@pytest.mark.parametrize(
    ("flags", "code"),
    [(["--cell", "0x4"], 2), (["--cell", "4", "--islands"], 2), (["--to", "nope"], 2), (["--cell", "99"], 1)],
)
def test_a_failed_init_writes_nothing(tmp_path, cli, flags, code):
    image = save_image(tmp_path / "a.png", noise(8, 8))
    assert (cli("init", image, *flags).code, list(tmp_path.iterdir())) == (code, [image])
