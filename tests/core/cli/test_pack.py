import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from msgspec.structs import asdict
from PIL import Image

from spritewright.core.cli.pack import pack
from spritewright.core.model.packing import Packing
from tests.support.loose_art import framed, noise, solid
from tests.support.needs import needs_oxipng
from tests.support.projects import save_image

ART = {f"a_{number}.png": framed(noise(10, 12, number), number, 1, 2, 0) for number in (1, 2, 10)}


@pytest.fixture
def frames(tmp_path):
    (tmp_path / "frames").mkdir()
    for name, pixels in ART.items():
        Image.fromarray(pixels).save(tmp_path / "frames" / name)
    return tmp_path / "frames"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def sprite_paths(cli, sheet):
    return [sprite["path"] for sprite in json.loads(cli("info", sheet, "--json").out)["sprites"]]


def pixels_of(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGBA"))


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--no-trim --no-dedup --no-bleed",
        "--rotate --padding 2 --extrude 1 --max-size 20",
        pytest.param("--optimize", marks=needs_oxipng),
    ],
)
def test_frames_come_back_in_natural_order_and_exactly(cli, frames, tmp_path, flags):
    sheet = tmp_path / "out" / "atlas.sprat"
    assert cli("pack", frames, sheet, *flags.split()).code == 0
    assert cli("unpack", sheet, tmp_path / "back").code == 0

    assert sprite_paths(cli, sheet) == ["a_1.png", "a_2.png", "a_10.png"]
    for name, pixels in ART.items():
        assert np.array_equal(pixels_of(tmp_path / "back" / name), pixels)


@pytest.mark.parametrize(("flags", "coloured"), [("--no-bleed", 1), ("", 9), ("--bleed", 49)])
@pytest.mark.parametrize("image_format", ["png", "indexed", "webp"])
def test_the_bleed_is_thin_unless_a_flag_says_otherwise(cli, tmp_path, flags, coloured, image_format):
    save_image(tmp_path / "frames/dot.png", framed(solid(1, 1, 255), 3, 3, 3, 3))
    arguments = "--no-trim", "--image-format", image_format, *flags.split()
    assert cli("pack", tmp_path / "frames", tmp_path / "out/a.json", *arguments).code == 0
    page = pixels_of(tmp_path / "out" / ("a.webp" if image_format == "webp" else "a.png"))
    assert (np.count_nonzero(page[:, :, 0]), np.count_nonzero(page[:, :, 3])) == (coloured, 1)


def test_both_bleed_flags_are_a_wrong_call(cli, frames, tmp_path):
    assert cli("pack", frames, tmp_path / "a.json", "--bleed", "--no-bleed").code == 2


def test_the_flags_have_the_defaults_of_a_project():
    stated = {option.name: option.default for option in pack.params if option.to_info_dict()["default"]}
    assert stated.items() <= asdict(Packing()).items()
    assert "padding" in stated


def test_a_format_that_lays_out_its_own_images_gets_no_padding_or_bleed(cli, tmp_path):
    art = [framed(noise(4, 4, number), 2, 2, 2, 2) for number in range(2)]
    for number, pixels in enumerate(art):
        save_image(tmp_path / f"frames/unit{number}.png", pixels)
    assert cli("pack", tmp_path / "frames", tmp_path / "out/unit.sheet").code == 0
    [page] = (tmp_path / "out").glob("*.png")
    assert np.array_equal(pixels_of(page), np.hstack(art))


def test_optimizing_without_its_library_says_so_and_writes_nothing(cli, frames, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "oxipng", None)
    outcome = cli("pack", frames, tmp_path / "out" / "atlas.sprat", "--optimize")
    assert outcome.code == 1
    assert outcome.err.startswith("error: optimizing needs the library pyoxipng")
    assert not (tmp_path / "out").exists()


def test_reports_pages_files_and_bytes(cli, frames, tmp_path):
    outcome = cli("pack", frames, tmp_path / "out" / "atlas.sprat", "--scale", 2, "--power-of-two")
    before, after = (sum(map(len, contents(folder).values())) for folder in (frames, tmp_path / "out"))
    assert outcome.out.splitlines()[1:] == [
        "  atlas.png  64×32, 70.3% occupied",
        f"before: 3 files, {before:,} bytes",
        f"after: 2 files, {after:,} bytes",
    ]
    assert outcome.err == ""


@pytest.mark.parametrize("destination", ["atlas.sprat", "a_1.sprat", "out/atlas.sprat", "units.sheet"])
@pytest.mark.parametrize("flags", [(), pytest.param(("--optimize",), marks=needs_oxipng)])
def test_packing_into_the_source_folder_again_changes_nothing(cli, frames, destination, flags):
    art = contents(frames)
    first = cli("pack", frames, frames / destination, *flags)
    stamps = {path: path.stat().st_mtime_ns for path in frames.rglob("*.*")}

    assert cli("pack", frames, frames / destination, *flags) == first
    assert first.code == 0
    assert {path: path.stat().st_mtime_ns for path in frames.rglob("*.*")} == stamps
    assert all((frames / name).read_bytes() == data for name, data in art.items())


def test_pages_left_from_other_settings_are_not_frames(cli, frames):
    cli("pack", frames, frames / "atlas.sprat", "--max-size", 12)
    cli("pack", frames, frames / "atlas.sprat")
    cli("pack", frames, frames / "other.sprat")
    assert (frames / "atlas-2.png").exists()
    assert sprite_paths(cli, frames / "other.sprat") == list(ART)


def test_a_page_that_was_painted_on_is_never_replaced(cli, frames):
    cli("pack", frames, frames / "atlas.sprat")
    Image.fromarray(noise(5, 5)).save(frames / "atlas.png")
    cli("pack", frames, frames / "atlas.sprat")
    assert np.array_equal(pixels_of(frames / "atlas.png"), noise(5, 5))


def test_output_is_the_same_in_every_process(frames, tmp_path):
    program = "import sys; from spritewright.editor.command import main; sys.exit(main())"
    for seed in "12":
        command = [sys.executable, "-c", program, "pack", frames, tmp_path / seed / "a.sprat", "--rotate"]
        subprocess.run(command, check=True, capture_output=True, env={**os.environ, "PYTHONHASHSEED": seed})
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


@pytest.mark.parametrize(
    ("flags", "code", "message"),
    [
        ("--max-size 11", 1, '"a_1.png" is 10×12 and cannot fit'),
        ("--scale 0", 2, "--scale must be above 0"),
        ("--scale nan", 2, "--scale must be above 0"),
        ("--padding -1", 2, "--padding"),
        ("--to sprot", 2, 'did you mean "sprat"'),
    ],
)
def test_a_refusal_writes_nothing(cli, frames, tmp_path, flags, code, message):
    outcome = cli("pack", frames, tmp_path / "out" / "a.sprat", *flags.split())
    assert outcome.code == code
    assert message in outcome.err
    assert not (tmp_path / "out").exists()


def test_a_broken_image_and_an_empty_or_missing_folder_are_named(cli, frames, tmp_path):
    (frames / "bad.png").write_bytes((frames / "a_1.png").read_bytes()[:90])
    (tmp_path / "empty").mkdir()
    for folder, named in (
        (frames, "bad.png"),
        (tmp_path / "empty", "no images"),
        (tmp_path / "gone", "gone"),
    ):
        outcome = cli("pack", folder, tmp_path / "a.sprat")
        assert outcome.code == 1
        assert named in outcome.err


def test_real_frames_fill_their_page(cli, corpus, tmp_path):
    outcome = cli("pack", corpus / "glob2" / "frames", tmp_path / "units.sprat", "--padding", "0")
    assert float(re.search(r"([\d.]+)% occupied", outcome.out)[1]) >= 99
