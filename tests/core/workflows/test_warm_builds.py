"""A build that reuses its cache writes what a first build would, and redoes only what changed."""

import random
import shutil

import pytest
from msgspec.structs import replace

from spritewright.core.model import picture
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.markers import Rectangle
from spritewright.core.model.packing import Constraints, Packing
from spritewright.core.model.pixel_budget import PixelBudget
from spritewright.core.packing.packer import pack_sheet
from spritewright.core.project.sources import folder as folder_source
from spritewright.core.project.sources.folder import read_folder
from spritewright.core.storage import image_codec, png
from tests.support.awkward_sheets import export, row_of
from tests.support.loose_art import framed, noise
from tests.support.projects import load_image, save_image, save_project

SIDE = 256
"""Frames this large have their measurements cached one by one."""


def draw(folder, number, seed, width=40, height=30, left=10):
    art = framed(noise(width, height, seed), left, 20, SIDE - width - left, SIDE - height - 20)
    save_image(folder / f"frames/{number}.png", art)


def outputs(folder):
    return {path.name: path.read_bytes() for path in (folder / "out").glob("[!.]*")}


def change_at_random(folder, packing, chance):
    files = sorted((folder / "frames").iterdir())
    file, other = chance.sample(files, 2)
    match chance.choice(["repaint", "resize", "move", "add", "delete", "copy", "swap", "setting"]):
        case "repaint":
            save_image(file, load_image(file)[:, :, [1, 2, 0, 3]])
        case "resize":
            draw(folder, file.stem, chance.randrange(99), chance.randint(5, 50), chance.randint(5, 50))
        case "move":
            save_image(file, load_image(file)[:, [*range(3, SIDE), 0, 1, 2]])
        case "add":
            draw(folder, chance.randrange(100), chance.randrange(99))
        case "delete":
            file.unlink()
        case "copy":
            shutil.copyfile(file, other)
        case "swap":
            first, second = file.read_bytes(), other.read_bytes()
            file.write_bytes(second)
            other.write_bytes(first)
        case "setting":
            name, value = chance.choice([("rotate", True), ("extrude", 1), ("bleed", True), ("scale", 0.5)])
            packing[name] = value


@pytest.fixture
def narrow_bands(monkeypatch):
    """Makes small pages into several bands each, as large ones are."""
    monkeypatch.setattr(png, "_LARGE_AREA", 0)
    monkeypatch.setattr(png, "_BAND_AREA", 700)


@pytest.mark.parametrize("seed", range(3))
def test_a_warm_build_gives_the_bytes_of_a_cold_one_after_random_changes(
    cli, tmp_path, monkeypatch, request, seed
):
    if seed:
        request.getfixturevalue("narrow_bands")
    chance, packing = random.Random(seed), {"max_size": 96}
    # The second export turns sprites the other way, and so must not take the first one's pages.
    exports = [{"format": "json", "path": "out/a.json"}, {"format": "libgdx", "path": "out/b.atlas"}]
    for number in range(10):
        draw(tmp_path, number, number, 20 + 3 * number, 50 - 4 * number)
    for step in range(12):
        change_at_random(tmp_path, packing, chance)
        project, built = save_project(tmp_path, packing=packing, exports=exports), []
        for home in ("warm", f"cold{step}"):
            monkeypatch.setenv("SPRITEWRIGHT_HOME", str(tmp_path / home))
            shutil.rmtree(tmp_path / "out", ignore_errors=True)
            assert cli("build", project).code == 0
            built.append(outputs(tmp_path))
        assert built[0] == built[1], step


def test_a_warm_build_gives_the_bytes_of_a_cold_one_after_changes_to_moves(cli, tmp_path, monkeypatch):
    names = {"libgdx": "a.atlas", "tiled": "b.tsx", "pet": "c.png"}
    exports = [{"format": name, "path": f"out/{path}"} for name, path in names.items()]
    project = save_project(tmp_path, sources=[{"type": "sheet", "path": "art/moves.json"}], exports=exports)
    # A marker on a frame decides whether it gets a tile, and so what a tileset's image shows.
    box, first, second = Rectangle("hit", 0, 0, 2, 2), "a.png", "b.png"
    sheet = row_of([first, second])
    steps = [
        Annotations(
            {first: Notes(markers=markers)}, (Animation("idle", (Frame(first, **own), Frame(second))),)
        )
        for markers in ((), (box,))
        for own in ({"hide": ("hit",)}, {"flip": "h"}, {"flip": "v"}, {"offset": (2, 0)})
    ]
    for step, annotations in enumerate(steps):
        export(replace(sheet, annotations=annotations), tmp_path / "art" / "moves.json", "json")
        built = []
        for home in ("warm", f"cold{step}"):
            monkeypatch.setenv("SPRITEWRIGHT_HOME", str(tmp_path / home))
            shutil.rmtree(tmp_path / "out", ignore_errors=True)
            assert cli("build", project).code == 0
            built.append(outputs(tmp_path))
        assert built[0] == built[1], step
        assert (b"a-" in built[0]["b.tsx"]) == (step > 0)


def test_a_repaint_redoes_only_the_page_that_it_is_on(cli, tmp_path, monkeypatch):
    for number in range(12):
        draw(tmp_path, number, number, 40, 40)
    project = save_project(tmp_path, packing={"max_size": 82})
    cli("build", project)
    draw(tmp_path, 5, 99, 40, 40)
    decoded, encoded = set(), []
    decode, encode = image_codec.decode, image_codec.encode
    monkeypatch.setattr(image_codec, "decode", lambda data, path: decoded.add(path) or decode(data, path))
    monkeypatch.setattr(image_codec, "encode", lambda *given: encoded.append(1) or encode(*given))
    assert cli("build", project).code == 0
    assert (len(decoded), len(encoded), len(outputs(tmp_path))) == (4, 1, 4)


@pytest.mark.parametrize(
    "packing",
    [
        {},
        {"padding": 0},
        {"extrude": 2, "border": 1, "padding": 1},
        {"rotate": True, "premultiply": True, "padding": 0},
    ],
)
def test_a_repaint_redoes_only_its_rows_and_gives_the_bytes_of_drawing_the_whole_page(
    cli, tmp_path, monkeypatch, narrow_bands, packing
):
    sizes = [(30 + number % 3 * 7, 11 + number % 4) for number in range(12)]
    for number, size in enumerate(sizes):
        draw(tmp_path, number, number, *size)
    project = save_project(tmp_path, project_version=3, packing=packing)
    cli("build", project)
    decode = image_codec.decode
    for number, size in enumerate(sizes):
        draw(tmp_path, number, 50 + number, *size)
        decoded = set()
        with monkeypatch.context() as patch:
            patch.setattr(
                image_codec, "decode", lambda data, path, seen=decoded: seen.add(path) or decode(data, path)
            )
            assert cli("build", project).code == 0
        assert 0 < len(decoded) < len(sizes)
        [built] = (tmp_path / "out").glob("*.png")
        [page] = pack_sheet(
            read_folder(tmp_path / "frames"), Packing(**packing), Constraints(rotation=90)
        ).atlas.pages
        assert built.read_bytes() == page.picture.encoded(".png")


def test_a_build_with_little_memory_writes_the_same_files(cli, tmp_path, monkeypatch):
    for number in range(12):
        draw(tmp_path, number, number)
    project = save_project(tmp_path, packing={"max_size": 96})
    cli("build", project)
    expected = outputs(tmp_path)
    shutil.rmtree(tmp_path / "out")
    monkeypatch.setenv("SPRITEWRIGHT_HOME", str(tmp_path / "cold"))
    monkeypatch.setattr(picture, "FRAME_BUDGET", PixelBudget(4 * SIDE * SIDE * 4))
    monkeypatch.setattr(folder_source, "_MOST_BYTES_HELD", 0)
    assert cli("build", project).code == 0
    assert outputs(tmp_path) == expected
