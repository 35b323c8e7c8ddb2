import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import NineSlice
from spritewright.core.model.markers import Circle, Point, Rectangle
from spritewright.core.playback.clip import clips_of
from spritewright.plugins.sprat.text.scaling import Scale
from tests.support.sprat_files import HERO, annotated, changed_lines, noted, opened, planned, written
from tests.support.sprat_reference import load
from tests.support.sprat_strategies import annotations, sheets

LAYOUT = """\
# Made by the build
root "art"
scale 0.5
atlas 64,64
sprite "hero/run_08.png" rect:0,0,8,8 trim:1,3,5,0
sprite "hero/run_09.png" dither rotated rect:8,0,8,4
sprite "hero/run_10.png" rect:16,0,8,8 slice:1,1,3,3
alias "hero/run_08.png" -> "hero/copy.png"
"""
MARKERS = """\
# The body
path run_08
  - marker hit rectangle 5,3 11,27
  # Between the feet
  - marker "pivot" point 11,30

path "gone.png"
- marker "kept" point 1,1
"""
ANIMATIONS = """\
fps 12
# Quick
animation run once
- frame run_08..run_10
- frame 3
animation "left" alias "run" flip vh
"""
RUN = [f"hero/run_{number:02}.png" for number in (8, 9, 10)]


def toolchain(folder, layout=LAYOUT, markers=MARKERS, animations=ANIMATIONS):
    for name, text in {"markers.txt": markers, "animations.txt": animations}.items():
        if text is not None:
            (folder / name).write_bytes(text.encode())
    return opened(folder, layout.encode(), "layout.txt")


def saved(sheet):
    """The lines that saving changes, by file."""
    files = planned(sheet).files
    changes = {p.name: changed_lines(p.read_bytes() if p.exists() else b"", files[p]) for p in files}
    return {name: lines for name, lines in changes.items() if lines}


def frames_of(sheet):
    return [frame.sprite for frame in sheet.annotations.animations[0].frames]


@pytest.mark.parametrize("name", ["layout.txt", "layout.current-syntax.txt"])
@pytest.mark.parametrize("version", [2, 11])
def test_real_layouts_give_the_sprat_beside_them(corpus, cli, tmp_path, name, version):
    folders = sorted((corpus / "sprat" / "packed").iterdir())
    assert len(folders) >= 6
    for folder in folders:
        destination = tmp_path / folder.name / "a.sprat"
        assert cli("convert", folder / name, destination, "--set", f"version={version}").code == 0
        assert destination.read_bytes() == (folder / f"sheet.v{version}.sprat").read_bytes()


def test_real_layouts_give_version_1_once_the_loop_modes_it_lacks_are_gone(corpus, tmp_path):
    for folder in (corpus / "sprat" / "packed").iterdir():
        sheet = read_sheet(folder / "layout.txt")
        sheet = annotated(
            sheet, animations=tuple(replace(a, loop="loop") for a in sheet.annotations.animations)
        )
        assert (
            written(sheet, tmp_path / "a.sprat", "sprat", version=1)
            == (folder / "sheet.v1.sprat").read_bytes()
        )


@pytest.mark.parametrize(("name", "version"), [("multipack", 2), ("v11-basic", 11)])
def test_upstream_layouts_give_their_sprat_but_for_image_paths(corpus, tmp_path, name, version):
    def without_image_paths(data):
        return re.sub(
            rb"(?m)^(atlas \d+ \d+|sheet( [\d.]+){%d}) .*" % (10 if version == 2 else 23), rb"\1", data
        )

    folder = corpus / "sprat" / "upstream"
    data = written(read_sheet(folder / f"{name}.layout.txt"), tmp_path / "a.sprat", "sprat", version=version)
    assert without_image_paths(data) == without_image_paths((folder / f"{name}.sprat").read_bytes())


def test_saving_real_layouts_changes_nothing(corpus):
    for path in (corpus / "sprat").rglob("*layout*.txt"):
        plan = planned(read_sheet(path))
        assert (plan.files, plan.losses, plan.changes) == ({path: path.read_bytes()}, (), ())


def test_each_syntax_is_written_as_the_real_tools_write_it(corpus, tmp_path):
    for folder in (corpus / "sprat" / "packed").iterdir():
        old, new = folder / "layout.txt", folder / "layout.current-syntax.txt"
        assert written(read_sheet(old), tmp_path / "layout.txt", syntax="current") == new.read_bytes()
        assert written(read_sheet(new), tmp_path / "layout.txt", syntax="positional") == old.read_bytes()


def test_a_real_sprat_comes_back_from_its_text_files(corpus, cli, tmp_path):
    for source in (corpus / "sprat" / "packed").glob("*/sheet.v11.sprat"):
        folder = tmp_path / source.parent.name
        [line] = cli("convert", source, folder / "layout.txt").err.splitlines()
        assert line.startswith("changed: the layout is for sprat-cli after 0.12")
        assert cli("convert", folder / "layout.txt", folder / "a.sprat", "--set", "version=11").code == 0
        assert (folder / "a.sprat").read_bytes() == source.read_bytes()


def test_a_pipeline_takes_markers_alone_in_unscaled_pixels(corpus, cli, tmp_path):
    source = corpus / "sprat" / "packed" / "scale-half"
    assert (
        cli("convert", source / "sheet.v11.sprat", tmp_path / "layout.txt", "--set", "layout=false").code == 0
    )
    assert {path.name for path in tmp_path.iterdir()} == {"markers.txt", "animations.txt"}
    assert '- marker "hitbox" rectangle 6,4 12,28' in (tmp_path / "markers.txt").read_text()
    shutil.copy(source / "layout.txt", tmp_path)
    again = written(read_sheet(tmp_path / "layout.txt"), tmp_path / "a.sprat", "sprat", version=11)
    assert again == (source / "sheet.v11.sprat").read_bytes()


@pytest.mark.parametrize(
    ("scale", "value", "scaled"),
    [(0.5, 1, 1), (0.5, 3, 2), (0.5, 5, 3), (0.5, -3, -2), (0.3, 5, 1), (0.3, 35, 10)],
)
def test_scaling_rounds_as_the_real_tools_do(scale, value, scaled):
    assert Scale(scale).to_atlas(value) == scaled


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ("run_09..run_08 run_10..run_09", [RUN[1], RUN[0], RUN[2]]),
        ('"hero/run_09.png".."hero/run_10.png" 0', [*RUN[1:], RUN[0]]),
        ("2..1 somewhere/else/run_08.png", RUN[::-1]),
        ('"0" 9 run_09 0..999999', RUN[1:2]),
    ],
)
def test_frame_items(tmp_path, items, expected):
    assert frames_of(toolchain(tmp_path, animations=f"animation a\n- frame {items}\n")) == expected


def test_defaults_apply_wherever_they_stand_and_faults_are_warned_about(tmp_path):
    text = "animation a 0 bounce\nanimation b once 12.5\nfps 20\nloop pingpong\nloop never\nwhat\n"
    sheet = toolchain(tmp_path, markers=None, animations=text)
    assert [(a.fps, a.loop) for a in sheet.annotations.animations] == [(20, "pingpong"), (12, "once")]
    assert [(problem.line, problem.column) for problem in sheet.warnings] == [
        (1, 15),
        (2, 18),
        (5, 6),
        (6, 1),
    ]


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("layout", 'sprite "a" rect:0,0,1,1\natlas 4,4', "layout.txt:1:1: a sprite must follow an atlas"),
        ("layout", 'atlas 4,4\nsprite "a" rect:2,0,3,1', "2:12: 3×1 at 2,0 reaches outside the 4×4 atlas"),
        ("layout", 'atlas 4,4\nsprite "a" rect:0,0,0,1', "2:12: a sprite must be at least 1×1"),
        ("layout", 'atlas 4,4\nsprite "a" trim:0,0,0,0', "2:24: the sprite has no rect"),
        ("layout", 'atlas 4,4\nsprite "a" rect:0,0,1,1 rotated rotated', "2:33: rotated is given twice"),
        ("layout", 'atlas 4,4\nsprite "a" rect:0,0,1,1 slice:1,0,1,0', "the slice is larger than the 1×1"),
        ("layout", 'atlas 4,4\nsprite "a" 0,0 1,1 slice=0,0,0,0,repeat', "expected two fill modes or none"),
        ("layout", 'atlas 4,4\nsprite "a" rect:0,0,1,1 trim:-1,0,0,0', "expected L,T,R,B from 0 to"),
        ("layout", 'atlas 4,4\nsprite "a rect:0,0,1,1', "2:8: this quote is never closed"),
        ("layout", 'atlas 4,4\n sprite "a" rect:0,0,1,1', "must start in the first column"),
        ("layout", 'atlas 4,4\nalias "a" -> "b"', 'the original, "a", has no sprite line'),
        ("layout", "atlas 4,4\nscale 1\nscale 1", "3:1: scale is already given on line 2"),
        ("layout", "atlas 4,4\nscale 0", "2:7: expected a scale above 0"),
        ("layout", "atlas 4,4\nsprit", 'did you mean "sprite"?'),
        ("layout", "atlas 99999,4", "above the limit of 16,384"),
        ("layout", "atlas 4,4\rscale 1", "a line ends in CR alone"),
        ("layout", "scale 1", 'needs a line "atlas W,H"'),
        ("markers", "- marker a point 99999999,0", "markers.txt:1:18: a value is beyond the limit"),
        ("animations", "animation a 101", "animations.txt:1:13: expected at most 100 frames per second"),
        ("animations", "animation a\nanimation a", '2:11: "a" is already defined on line 1'),
        ("animations", "animation a alias b", '1:19: there is no animation "b"'),
        ("animations", "animation a alias b\nanimation b alias a", "1:19: the aliases form a cycle"),
        ("animations", "animation a\n- frame" + " 0..99999" * 11, "above the limit of 1,000,000 frames"),
    ],
)
def test_fatal_faults(tmp_path, file, text, message):
    with pytest.raises(SpritewrightError, match=re.escape(message)):
        toolchain(tmp_path, **{file: text})


def test_the_oldest_syntax_and_what_would_make_a_sheet_unloadable(tmp_path):
    layout = 'atlas 8 8\nmultipack 1\nsprite "a" 1 2 3 4 5 6\nsprite "a" 0 0 1 1\n'
    sheet = toolchain(tmp_path, layout, "path a\n- marker m circle 1,1 -2\n", None)
    assert [(sprite.width, sprite.height) for sprite in sheet.atlas.sprites.values()] == [(8, 10)]
    assert [(p.severity, p.code) for p in sheet.warnings] == [
        ("error", "repeated-path"),
        ("error", "negative-size"),
    ]
    assert saved(sheet) == {}


@pytest.mark.parametrize(
    "retyped", [lambda text: text.replace("\n", " \r\n\r\n"), "\ufeff".__add__, str.rstrip]
)
def test_files_as_people_save_them_read_alike_and_keep_their_bytes(tmp_path, retyped):
    plain = toolchain(tmp_path)
    sheet = toolchain(tmp_path, retyped(LAYOUT), retyped(MARKERS), retyped(ANIMATIONS))
    assert (sheet.annotations, sheet.atlas.sprites) == (plain.annotations, plain.atlas.sprites)
    assert planned(sheet).files == {sheet.path: retyped(LAYOUT).encode()}


def test_a_moved_marker_changes_one_number_and_no_comment(tmp_path):
    sheet = noted(toolchain(tmp_path), RUN[0], markers=(Rectangle("hit", 10, 2, 6, 14),))
    assert saved(sheet) == {
        "markers.txt": ["-   - marker hit rectangle 5,3 11,27", '+   - marker "hit" rectangle 20,3 11,27']
    }


def test_new_markers_go_where_they_belong(tmp_path):
    sheet = noted(toolchain(tmp_path), RUN[1], pivot=(1, 2), markers=(Circle('a "b"', 1, 1, 3),))
    planned(annotated(sheet, global_markers=(Point("spawn", -1, 0),))).write()
    new_block = 'path "hero/run_09.png"\n- marker "pivot" point 2,4\n- marker "a \\"b\\"" circle 2,2 6\n'
    assert (tmp_path / "markers.txt").read_text() == f'- marker "spawn" point -2,0\n{MARKERS}{new_block}'


def test_animation_edits_keep_ranges_and_comments(tmp_path):
    sheet = toolchain(tmp_path)
    run, left = sheet.annotations.animations
    assert (frames_of(sheet), left.flip) == ([*RUN, "hero/copy.png"], "hv")
    run = replace(run, frames=(Frame(RUN[2]), *run.frames))
    assert saved(annotated(sheet, animations=(run, replace(left, name="back")))) == {
        "animations.txt": [
            '- animation "left" alias "run" flip vh',
            '+ - frame "hero/run_10.png"',
            '+ animation "back" alias "run" flip hv',
        ]
    }


def test_a_slice_changes_its_line_and_parts_a_duplicate_from_its_original(tmp_path):
    sheet = noted(toolchain(tmp_path), RUN[2], slice=NineSlice(1, 3, 2, 2))
    assert saved(sheet)["layout.txt"][1:] == ['+ sprite "hero/run_10.png" rect:16,0,8,8 slice:1,6,3,3']
    sheet = noted(sheet, "hero/copy.png", slice=NineSlice(1, 1, 1, 1))
    planned(sheet).write()
    assert read_sheet(sheet.path).annotations == sheet.annotations


def test_appended_statements_are_read_and_edited_in_place(tmp_path):
    sheet = toolchain(tmp_path, LAYOUT + MARKERS + ANIMATIONS + 'puppet "doll"\n- part "a"\n', None, None)
    assert frames_of(sheet)[:3] == RUN
    assert saved(noted(sheet, RUN[0], pivot=(1, 15))) == {
        "layout.txt": ['-   - marker "pivot" point 11,30', '+   - marker "pivot" point 2,30']
    }
    assert "puppet statements are left out" in planned(sheet, tmp_path / "a.sprat", "sprat").losses[0]
    (tmp_path / "markers.txt").write_text("")
    assert read_sheet(sheet.path).annotations.notes(RUN[0]).pivot is None


def test_files_are_found_by_name_or_named_by_options(tmp_path):
    (tmp_path / "Hero.Markers.TXT").write_text(MARKERS)
    (tmp_path / "moves.txt").write_text(ANIMATIONS)
    sheet = opened(tmp_path, LAYOUT.encode(), "hero.layout.txt", animations="moves.txt", atlas="out/p%d.png")
    assert (sheet.annotations.pivot(RUN[0]), len(frames_of(sheet))) == ((6, 15), 4)
    assert sheet.atlas.pages[0].picture.path == tmp_path / "out" / "p0.png"
    assert list(saved(annotated(sheet, animations=()))) == ["moves.txt"]


def test_a_sprite_that_no_text_finds_is_played_by_number_and_loses_its_markers(tmp_path):
    layout = 'atlas 8,8\nsprite "a.png" rect:0,0,1,1\nsprite "x/a.png" rect:1,0,1,1\n'
    sheet = noted(toolchain(tmp_path, layout, None, None), "a.png", pivot=(1, 1))
    sheet = annotated(sheet, animations=(Animation("a", (Frame("a.png"),)),))
    assert saved(sheet) == {"animations.txt": ['+ animation "a" 10', "+ - frame 0"]}
    assert "a later sprite answers to the same path" in planned(sheet).losses[0]


def test_an_export_replaces_the_markers_of_an_earlier_one_even_with_none(tmp_path):
    (tmp_path / "markers.txt").write_text(MARKERS)
    sheet = annotated(opened(tmp_path, HERO), sprites={})
    assert (
        planned(sheet, tmp_path / "layout.txt", "layout", layout=False).files[tmp_path / "markers.txt"] == b""
    )


def meaning(sheet):
    clips = [(c.name, c.frames, c.fps, c.loop, c.flip) for c in clips_of(sheet.annotations)]
    return dict(sheet.atlas.sprites), dict(sheet.annotations.sprites), sheet.annotations.global_markers, clips


@settings(max_examples=25)
@given(sheets(), st.sampled_from(["current", "positional"]), st.booleans(), st.data())
def test_any_edit_of_written_files_comes_back(sheet, syntax, is_appended, data):
    with TemporaryDirectory() as folder:
        path = Path(folder, "layout.txt")
        planned(sheet, path, "layout", syntax=syntax).without_images().write()
        for companion in (path.with_name("markers.txt"), path.with_name("animations.txt")) * is_appended:
            path.write_bytes(path.read_bytes() + companion.read_bytes())
            companion.unlink()
        again = read_sheet(path)
        assert meaning(again) == meaning(sheet)
        edited = replace(again, annotations=data.draw(annotations(list(sheet.atlas.sprites))))
        planned(edited).write()
        assert meaning(read_sheet(path)) == meaning(edited)


@settings(max_examples=30)
@given(sheets(wild=True))
def test_whatever_the_model_holds_the_files_make_a_sheet_that_loads(sheet):
    with TemporaryDirectory() as folder:
        planned(sheet, Path(folder, "a.layout.txt"), "layout").without_images().write()
        again = read_sheet(Path(folder, "a.layout.txt"))
        assert {problem.code for problem in again.warnings} <= {"second-pivot"}
        assert len(load(written(again, Path(folder, "a.sprat"), "sprat")).sprites) == len(sheet.atlas.sprites)


@settings(max_examples=150)
@given(st.data())
def test_damaged_text_is_read_or_refused_but_never_crashes(data):
    words = re.split("([ \n])", LAYOUT + MARKERS + ANIMATIONS)
    odd = [
        "",
        '"',
        '""',
        "-",
        "\0",
        "\n",
        "0",
        "1..",
        "..",
        "1e-9",
        "9" * 5000,
        "->",
        "rect:",
        "alias",
        "²",
        "1,2",
    ]
    for _ in range(data.draw(st.integers(1, 3))):
        words[2 * data.draw(st.integers(5, len(words) // 2))] = data.draw(st.sampled_from(odd))
    with TemporaryDirectory() as folder:
        try:
            sheet = toolchain(Path(folder), "".join(words), None, None)
        except SpritewrightError:
            return
        assert saved(sheet) == {}
