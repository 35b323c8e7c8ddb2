import xml.etree.ElementTree as ET

import numpy as np
import pytest

from spritewright.core.errors import SpritewrightError
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.project import Grid
from spritewright.core.session.background.cutter import Cutter
from spritewright.core.session.background.jobs import Jobs
from spritewright.core.session.tools.cutting import CutTool
from spritewright.core.session.tools.gesture import Pointer
from tests.support.background import run_out
from tests.support.project_editing import pivots, reload, saved_and_reopened, session_on, set_pivot, step
from tests.support.projects import save_image
from tests.support.strips import save_rows


class Bench:
    def __init__(self, path):
        self.session, self.jobs = session_on(path), Jobs(pytest.fail)
        self.cutter = Cutter(self.session, self.jobs)
        self.tool = CutTool(self.cutter, lambda: self.draws)
        self.draws = False
        self.catch_up()

    def catch_up(self):
        reload(self.session)
        run_out(self.jobs, self.cutter.update)
        return {f.name: (f.x, f.y, f.w, f.h) for f in self.cutter.frames}

    def drag(self, start, end, **keys):
        self.tool.press(Pointer(start, **keys))
        self.tool.move(Pointer(end, **keys))
        self.tool.release(Pointer(end, **keys))
        return self.catch_up()


def strip(path, background=(0, 0, 0, 0)):
    """Four cells of 12×10, each with a blob."""
    pixels = np.full((10, 48, 4), background, np.uint8)
    for cell in range(4):
        pixels[2:8, cell * 12 + 2 : cell * 12 + 5 + cell] = 50 * cell, 200, 0, 255
    save_image(path, pixels)
    return path


@pytest.fixture
def bench(tmp_path):
    bench = Bench(strip(tmp_path / "a.png"))
    bench.cutter.set_method("size")
    bench.catch_up()
    return bench


def test_the_first_grid_follows_the_clear_gutters(bench):
    assert bench.cutter.source.cut == Grid(12, 10)
    bench.cutter.set_method("count")
    assert bench.cutter.source.cut == Grid(columns=4, rows=1)


def test_a_real_tileset_is_cut_as_its_tiled_file_says(corpus):
    folder = corpus / "engines/grid-margin-spacing"
    tileset = ET.parse(folder / "desert.tsx").getroot().attrib
    bench = Bench(folder / "tmw_desert_spacing.png")
    bench.cutter.set_method("size")
    for setting in ("margin", "spacing"):
        bench.cutter.set_rule(setting, int(tileset[setting]))
    by_size = bench.catch_up()
    assert len(by_size) == int(tileset["tilecount"])
    bench.cutter.set_method("count")
    assert bench.cutter.source.cut.columns == int(tileset["columns"])
    assert bench.catch_up() == by_size


def test_a_picked_key_separates_islands(tmp_path):
    bench = Bench(strip(tmp_path / "a.png", (255, 0, 255, 255)))
    bench.cutter.set_method("islands")
    assert len(bench.catch_up()) == 1
    bench.cutter.is_picking_key = True
    assert list(bench.drag((0.5, 0.5), (0.5, 0.5)).values()) == [(2 + 12 * i, 2, 3 + i, 6) for i in range(4)]
    assert bench.cutter.source.colour_key == "#ff00ff"


def test_a_grid_that_does_not_fit_says_so_and_recovers(bench):
    bench.cutter.set_rule("cell_width", 99)
    assert bench.catch_up() == {}
    assert "do not fit" in bench.cutter.fault
    step(bench.session, -1)
    assert len(bench.catch_up()) == len(bench.session.atlas.sprites) == 4
    assert not bench.cutter.fault


def test_a_shaky_click_selects_the_sprite_and_leaves_the_grid(bench):
    bench.drag((30.4, 5), (30.9, 5))
    assert bench.session.selection.sprite == "a_2.png"
    assert bench.cutter.method == "size"


def test_moving_resizing_and_drawing_are_a_step_each(bench):
    bench.cutter.set_method("hand")
    bench.catch_up()
    position = bench.session.document.history.position
    assert bench.drag((18, 5), (20, 9))["a_1.png"] == (14, 0, 12, 10)
    assert bench.drag((14, 0), (17, 2))["a_1.png"] == (17, 2, 9, 8)
    bench.draws = True
    assert bench.drag((9, 8), (3, 2))["a_4.png"] == (3, 2, 6, 6)
    assert bench.session.selection.sprite == "a_4.png"
    assert bench.session.document.history.position == position + 3


def test_several_rectangles_are_nudged_as_one(bench):
    bench.drag((18, 5), (18, 5))
    bench.drag((30, 5), (30, 5), ctrl=True)
    for _ in range(2):
        bench.cutter.nudge(10, 0)
    assert [x for x, *_ in bench.catch_up().values()] == [0, 24, 36, 36]
    step(bench.session, -1)
    assert bench.cutter.method == "size"


def test_a_drag_is_dropped_when_its_source_is_undone(bench):
    bench.cutter.set_method("hand")
    bench.tool.press(Pointer((18, 5)))
    bench.tool.move(Pointer((22, 5)))
    step(bench.session, -1)
    bench.tool.release(Pointer((22, 5)))
    assert bench.cutter.method == "size"


def test_a_band_and_shift_select_frames_for_an_animation_and_cut_nothing(bench):
    def selected():
        return [frame.name for frame in bench.cutter.selected]

    before = bench.catch_up()
    assert bench.drag((30, 8), (2, 1)) == before
    assert selected() == ["a_0.png", "a_1.png", "a_2.png"]
    bench.drag((40, 5), (40, 5))
    bench.drag((18, 5), (18, 5), shift=True)
    bench.cutter.animate(" run ")
    assert bench.session.annotations.animations == (
        Animation("run", tuple(Frame(f"a_{i}.png") for i in (1, 2, 3))),
    )
    with pytest.raises(SpritewrightError, match="already"):
        bench.cutter.animate("run")


def test_each_column_can_be_an_animation(tmp_path):
    bench = Bench(save_rows(tmp_path / "a.png", (3, 3, 2)))
    bench.cutter.set_method("islands")
    bench.cutter.set_grouping("columns")
    bench.catch_up()
    made = saved_and_reopened(bench.session).annotations.animations
    assert [[frame.sprite[2] for frame in a.frames] for a in made] == [list("036"), list("147"), list("25")]


def test_islands_are_merged_and_split_again(bench):
    bench.cutter.set_method("islands")
    before = list(bench.catch_up().values())
    bench.drag((13, 0), (30, 9))
    bench.cutter.merge()
    assert list(bench.catch_up().values()) == [before[0], (14, 2, 17, 6), before[3]]
    bench.cutter.split()
    assert list(bench.catch_up().values()) == before


def test_figures_that_touch_are_split_where_they_are_thinnest(tmp_path):
    pixels = np.zeros((12, 24, 4), np.uint8)
    pixels[1:11, 1:9] = pixels[3:11, 10:22] = pixels[5, 9] = 255
    save_image(tmp_path / "a.png", pixels)
    bench = Bench(tmp_path / "a.png")
    bench.cutter.set_method("islands")
    bench.catch_up()
    bench.cutter.select("a_0.png")
    bench.cutter.split()
    assert list(bench.catch_up().values()) == [(1, 1, 9, 10), (10, 3, 12, 8)]


def test_annotations_follow_a_rename_in_one_step(bench):
    session = bench.session
    set_pivot(session, "a_1.png", (3, 4))
    before = session.document.committed
    bench.cutter.rename("a_1.png", "coin")
    bench.catch_up()
    assert session.selection.sprite == "coin"
    step(session, -1)
    assert session.document.committed == before
    step(session, 1)
    assert pivots(saved_and_reopened(session)) == {"coin": (3, 4)}
    with pytest.raises(SpritewrightError, match="already"):
        bench.cutter.rename("a_0.png", "coin")


def test_a_removed_rectangle_takes_its_annotations_along(bench):
    session = bench.session
    run = Animation("run", (Frame("a_1.png"), Frame("a_2.png")))
    session.edit("Annotate", Annotations({"a_1.png": Notes((3, 4))}, (run,)))
    bench.cutter.select("a_1.png")
    bench.cutter.remove()
    assert list(bench.catch_up()) == list(session.atlas.sprites) == ["a_0.png", "a_2.png", "a_3.png"]
    assert session.annotations == Annotations({}, (Animation("run", (Frame("a_2.png"),)),))
    assert session.selection.sprite == "a_2.png"
    step(session, -1)
    assert pivots(session) == {"a_1.png": (3, 4)}
