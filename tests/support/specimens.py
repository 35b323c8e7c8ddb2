"""One small, valid input for each parser, made from our own samples, fixtures and exports."""

import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PIL import Image

from spritewright.core.formats.read_sheet import read_sheet
from tests.support import ase_files as ase
from tests.support.awkward_sheets import awkward_sheet, export, write_noise
from tests.support.loose_art import noise
from tests.support.pages import ROOT

SAMPLES = ROOT / "samples" / "data"
FIXTURES = ROOT / "tests" / "fixtures"


@dataclass(frozen=True)
class Specimen:
    """`opened` is the path that a user gives, and `file` the one that the parser in question reads."""

    opened: Path
    file: Path


def _exported(format_name, name, folder, sheet=None, *, part=None, **options):
    export(sheet or awkward_sheet(), folder / name, format_name, **options)
    return Specimen(folder / name, folder / (part or name))


def _copied(source, name, folder):
    shutil.copytree(source, folder, dirs_exist_ok=True)
    return Specimen(folder / name, folder / name)


def _frame_list(folder):
    write_noise(folder / "art.png", 32, 24)
    path = folder / "art.spratframes"
    path.write_text('path "art.png"\nsprite rect:0,0,16,24\nsprite "b" 16,0 16,24 rotated\n', newline="\n")
    return Specimen(path, path)


def _unity_sheet(folder):
    """Unity's names lose their image suffix, so one with a dot is put back."""
    specimen = _exported("unity", "a.png.meta", folder, physics="hit")
    specimen.file.write_bytes(specimen.file.read_bytes().replace(b"panel", b"panel.lit"))
    return specimen


def _pet(name, part, folder):
    sheet = replace(read_sheet(SAMPLES / "pet" / "pet.json"), path=None)
    # The folder's name becomes the pet's id.
    return _exported("pet", name, folder / "pet", sheet, part=part, manifest=True)


def _image(name, frame_count, folder):
    first, *others = (Image.fromarray(noise(6, 5, seed)) for seed in range(frame_count))
    first.save(folder / name, save_all=bool(others), append_images=others, duration=50)
    return Specimen(folder / name, folder / name)


def _ase(depth, folder):
    """With a chunk of every kind that is read."""
    art = noise(4, 4, 1)[:, :, : depth // 8].copy()
    first = [ase.palette(ase.RED, ase.GREEN), ase.user_data("a"), ase.tileset(art[:2, :2])]
    first += [ase.layer("group", is_group=True, opacity=200), ase.layer("ink", level=1, mode=12)]
    first += [ase.layer("map", tileset=0), ase.tags(("run", 0, 1, 2, 3)), ase.user_data(speed=2)]
    first += [
        ase.slice_keys("hit", {0: (1, 1, 3, 3)}, (1, 1, 1, 1), (0, 2)),
        ase.cel(1, art, -1, 2, z_index=2),
    ]
    second = [ase.link(1, 0), ase.tilemap(2, [[1, 1 | ase.TRANSPOSE]])]
    path = ase.write_ase(folder / "a.aseprite", (6, 5), first, second, depth=depth, composes_groups=True)
    return Specimen(path, path)


EXPORTED = {
    "sprat": partial(_exported, "sprat", "a.sprat"),
    "sprat-11": partial(_exported, "sprat", "a.sprat", version="11"),
    "layout": partial(_exported, "layout", "layout.txt"),
    "layout-positional": partial(_exported, "layout", "layout.txt", syntax="positional"),
    "markers": partial(_exported, "layout", "layout.txt", part="markers.txt"),
    "animations": partial(_exported, "layout", "layout.txt", part="animations.txt"),
    "json": partial(_exported, "json", "a.json"),
    "phaser": partial(_exported, "phaser", "a.json"),
    "phaser-multiatlas": partial(_exported, "phaser", "a.json", multiatlas=True),
    "phaser-animations": partial(_exported, "phaser", "a.json", part="a.anims.json"),
    "pixi": partial(_exported, "pixi", "a.json"),
    "aseprite": partial(_exported, "aseprite", "a.json"),
    "libgdx": partial(_exported, "libgdx", "a.atlas"),
    "sparrow": partial(_exported, "sparrow", "a.xml"),
    "tiled": partial(_exported, "tiled", "a.tsx"),
}
"""These take a sheet to write after the folder."""
TEXTS = EXPORTED | {
    "spratframes": _frame_list,
    "unity": _unity_sheet,
    "sheet": partial(_copied, SAMPLES / "glob2", "unit.sheet"),
    "ichiloto": partial(_copied, SAMPLES / "ichiloto", "assets/Data/Entities/player.php"),
    "pet": partial(_copied, SAMPLES / "pet", "pet.json"),
    "pet-manifest": partial(_pet, "pet.json", "manifest.json"),
    "project": partial(_copied, FIXTURES / "project-v1", "game.spritewright.json"),
}
SPECIMENS = TEXTS | {
    "ase": partial(_ase, 32),
    "ase-indexed": partial(_ase, 8),
    "pet-zip": partial(_pet, "pet.zip", None),
    "png": partial(_image, "panel.9.png", 1),
    "apng": partial(_image, "a.apng", 3),
    "gif": partial(_image, "a.gif", 3),
}
"""Each writes its files into the folder that it is given, which must exist."""
