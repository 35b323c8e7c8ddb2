import hashlib
import re
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.export import plan_export, plan_save
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.formats.registry import get_format
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.plugins.sheet.index import parse_index, respell_index
from tests.support.games import contents, info, noise, walkers
from tests.support.needs import needs_oxipng
from tests.support.projects import load_image


@pytest.fixture
def index(tmp_path):
    def make(text, size=(32, 8)):
        for seed, name in enumerate(("a.png", "b.png")):
            noise(tmp_path / "in" / name, *size, seed)
        (tmp_path / "in/unit.sheet").write_bytes(text.encode())
        return tmp_path / "in/unit.sheet"

    return make


def rectangle(region):
    return region.x, region.y, region.w, region.h


def test_the_real_index_needs_no_images(corpus, cli, tmp_path):
    path = corpus / "glob2/unit.sheet"
    sprites = read_sheet(path).atlas.sprites
    assert len(sprites) == 1792
    assert [rectangle(r) for r in sprites["unit17.png"].regions] == [(32, 32, 32, 32)]
    assert [rectangle(r) for r in sprites["unit300.png"].regions] == [(456, 76, 38, 38)] * 2
    assert sprites["unit600.png"].region is None
    assert rectangle(sprites["unit600.png"].layers[0].region) == (304, 190, 38, 38)
    assert rectangle(sprites["unit1791.png"].region) == (600, 600, 40, 40)
    assert info(cli, path)["details"]["tiles"] == 2816
    assert cli("convert", path, tmp_path / "copy.sheet", "--metadata-only").code == 0
    assert contents(tmp_path) == {"copy.sheet": path.read_bytes()}


@needs_oxipng
def test_the_real_frames_pack_and_come_back_exactly(corpus, cli, tmp_path):
    frames = corpus / "glob2/frames"
    outcome = cli("pack", frames, tmp_path / "unit.sheet", "--optimize")
    before, after = (int(n.replace(",", "")) for n in re.findall(r"([\d,]+) bytes", outcome.out))
    assert after <= 0.8 * before
    digests = {hashlib.sha256(load_image(path).tobytes()).hexdigest()[:16] for path in tmp_path.glob("*.png")}
    assert digests >= {"2050a52b1d44ec27", "cd81c2da950f9781", "ccc97e2513a37b3f"}
    assert cli("unpack", tmp_path / "unit.sheet", tmp_path / "loose").code == 0
    names = sorted(path.name for path in frames.iterdir())
    assert sorted(path.name for path in (tmp_path / "loose").iterdir()) == names
    assert all(
        np.array_equal(load_image(frames / name), load_image(tmp_path / "loose" / name)) for name in names
    )


@pytest.mark.parametrize("size", [(24, 16), (24, 19)])
def test_spare_rows_are_ignored(index, size):
    sheet = read_sheet(index("a.png image 0 5 8 8", size))
    assert rectangle(sheet.atlas.sprites["unit4.png"].region) == (8, 8, 8, 8)
    assert not sheet.warnings


@pytest.mark.parametrize("size", [(24, 15), (25, 16), (7, 40)])
def test_an_image_that_does_not_fit_is_refused_whole(index, cli, size):
    outcome = cli("info", index("# units\na.png image 0 5 8 8", size))
    assert (outcome.code, outcome.out) == (1, "")
    assert f'unit.sheet:2: "a.png" is {size[0]}×{size[1]}' in outcome.err


@pytest.mark.parametrize(
    "line", ["a.png image 0 4 8 8 junk", "a.png image +0 04 8 8.5", " a.png\timage  0 4 8 8\r\n"]
)
def test_oddities_that_the_game_accepts(index, line):
    sheet = read_sheet(index(line))
    assert [rectangle(s.region) for s in sheet.atlas.sprites.values()] == [
        (x, 0, 8, 8) for x in (0, 8, 16, 24)
    ]
    assert not sheet.warnings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a.png image 0 0 8 8", "1:15: frame count: 0 is outside"),
        ("a.png image 0 4 8", "tile height: missing"),
        ("a.png image 0 4 8.0 8", '1:17: tile width: expected an integer, found "8.0"'),
        ("a.png image -1 4 8 8", "first frame: -1 is outside"),
        ("a.png shadow 0 4 8 8", 'expected image or rotated, found "shadow"'),
        ("my a.png image 0 4 8 8", "cannot contain blanks"),
        ("../a.png image 0 4 8 8", "not a file inside"),
        ("a.png image 99999 65536 8 8", "above the limit of 100,000"),
        ("# nothing\n", "no entries"),
        ("GLOB2_SPRITES 2\n", "GLOB2_SPRITES"),
    ],
)
def test_refusals(index, cli, text, message):
    outcome = cli("info", index(text))
    assert outcome.code == 1
    assert message in outcome.err


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("\ufeffa.png image 0 4 8 8\n", "byte-order mark"),
        ("a.png image 0 4 8 8\r\n\r\n", "ends in CRLF"),
        ("# one\ra.png image 0 4 8 8\r", "CR alone"),
        ("a.png Image 0 4 8 8\n", "lower case"),
        ("  # note\na.png image 0 4 8 8\n", "indented comment"),
        ("a.png image 0 4 8 8\n \n", "only blanks"),
    ],
)
def test_lines_that_the_game_refuses_open_fail_the_check_and_are_mended_on_export(
    index, cli, tmp_path, text, fault
):
    path = index(text)
    sheet = read_sheet(path)
    assert len(sheet.atlas.sprites) == 4
    outcome = cli("check", path)
    assert outcome.code == 1
    assert fault in outcome.out + outcome.err
    assert plan_save(sheet).write() == []
    assert "mended" in cli("convert", path, tmp_path / "out/unit.sheet").err
    assert not read_sheet(tmp_path / "out/unit.sheet").warnings


def test_gaps_are_empty_frames_and_are_never_exported(index, cli, tmp_path):
    sheet = read_sheet(index("a.png image 2 2 8 8", (16, 8)))
    assert [sprite.width for sprite in sheet.atlas.sprites.values()] == [0, 0, 8, 8]
    assert [(p.severity, p.message) for p in sheet.warnings] == [
        ("warning", "gap: no line covers frames 0 to 1")
    ]
    cli("convert", sheet.path, tmp_path / "unit.sheet")
    exported = read_sheet(tmp_path / "unit.sheet")
    assert [sprite.width for sprite in exported.atlas.sprites.values()] == [1, 1, 8, 8]
    assert not exported.warnings
    assert cli("convert", sheet.path, tmp_path / "unit.sprat").code == 0


def test_the_later_of_two_overlapping_lines_wins(index):
    sheet = read_sheet(index("a.png image 0 4 8 8\nb.png image 2 4 8 8"))
    assert [sprite.region.page for sprite in sheet.atlas.sprites.values()] == [0, 0, 1, 1, 1, 1]
    assert [(problem.code, problem.line) for problem in sheet.warnings] == [("sheet-overlap", 2)]


def test_a_larger_rotated_layer_is_reported_and_unpacked_whole(index, cli, tmp_path):
    path = index("a.png image 0 1 4 4\nb.png rotated 0 1 8 8")
    assert [problem.code for problem in read_sheet(path).warnings] == ["sheet-layer-sizes"]
    cli("unpack", path, tmp_path / "loose")
    assert np.array_equal(load_image(tmp_path / "loose/unit0r.png"), load_image(path.parent / "b.png")[:, :8])


def test_webp_sheets_are_lossless_and_keep_the_comments(index, cli, tmp_path):
    path = index("# ours\r\na.png image 0 4 8 8\r\n")
    assert cli("convert", path, tmp_path / "unit.sheet", "--set", "images=webp").code == 0
    assert (tmp_path / "unit.sheet").read_bytes() == b"# ours\r\na.webp image 0 4 8 8\r\n"
    assert np.array_equal(load_image(tmp_path / "a.webp"), load_image(path.parent / "a.png"))


def test_packing_makes_runs_by_layer_and_size_and_reports_other_names(cli, tmp_path):
    for frame in range(7):
        noise(tmp_path / f"unit{frame}r.png", *[3 if frame < 5 else 4] * 2)
    for name in ("unit2.png", "unit3.png", "unitmini3r.png"):
        noise(tmp_path / name, 3, 3)
    outcome = cli("pack", tmp_path, tmp_path / "unit.sheet")
    assert '"unitmini3r.png"' in outcome.err
    lines = [
        line.split(" ", 1) for line in (tmp_path / "unit.sheet").read_text().splitlines() if line[0] != "#"
    ]
    assert [rest for _, rest in lines] == ["image 2 2 3 3", "rotated 0 5 3 3", "rotated 5 2 4 4"]
    assert [load_image(tmp_path / name).shape[1::-1] for name, _ in lines] == [(6, 3), (15, 3), (8, 4)]
    once = contents(tmp_path)
    cli("pack", tmp_path, tmp_path / "unit.sheet")
    assert contents(tmp_path) == once


def test_other_names_are_numbered_in_order(tmp_path):
    plan = plan_export(walkers({"run": 2, "idle": 1}), tmp_path / "my hero.sheet", get_format("sheet"))
    plan.write()
    assert any("numbered from 0" in change for change in plan.changes)
    sprites = read_sheet(plan.path).atlas.sprites
    assert [(s.path, s.width) for s in sprites.values()] == [
        (f"my hero{frame}.png", width) for frame, width in enumerate((14, 15, 14))
    ]


def test_a_new_layout_never_replaces_the_images_that_it_is_made_from(index, cli):
    path = index("unit-sheet-0.png image 1 4 8 8")
    shutil.copy(path.parent / "a.png", path.parent / "unit-sheet-0.png")
    before = contents(path.parent)
    assert cli("convert", path, path, "--set", "images=png").code == 0
    assert contents(path.parent)["unit-sheet-0.png"] == before["unit-sheet-0.png"]
    assert not read_sheet(path).warnings


def test_saving_an_edit_reports_the_loss(index):
    sheet = read_sheet(index("a.png image 0 4 8 8"))
    edited = replace(sheet, annotations=Annotations({"unit1.png": Notes(pivot=(1, 1))}))
    assert plan_save(edited).losses == ('pivots are left out: "unit1.png"',)


@given(
    st.lists(st.sampled_from([*"a\\#0 1-+.\t\r\n\x1c\x85\ufeff", " image 0 1 1 1", " Rotated "]), max_size=14)
)
def test_any_text_is_refused_or_can_be_mended(parts):
    try:
        index = parse_index("".join(parts).encode(), None)
    except SpritewrightError:
        return
    names = {entry.file: entry.file.replace("\\", "/") for entry in index.entries}
    mended = parse_index(respell_index(index, names), None)
    assert (len(mended.entries), mended.faults) == (len(index.entries), ())
