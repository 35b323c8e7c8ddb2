"""Exports of the sample, in a browser with the engines and the helper. One launch serves every test."""

import base64
import json
import re
from dataclasses import dataclass, field
from functools import cache
from io import BytesIO
from itertools import count, groupby
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from spritewright.core.formats.export import plan_export
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.formats.registry import get_format
from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.model.animation import Animation, Frame, combine_flips
from spritewright.core.model.annotations import NineSlice, Notes
from spritewright.core.model.markers import Rectangle
from spritewright.core.model.packing import Packing
from spritewright.core.model.transform import Placement
from spritewright.core.playback.clip import clips_of
from spritewright.core.playback.pose import pose_of
from spritewright.core.rendering.nine_slice import render_nine_slice
from tests.engines import fights, games
from tests.engines.moves import with_moves
from tests.support.once import prepared_once

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
CELL, COLUMNS = 128, 12
BACKGROUND = "#306090"
MARKER = "hurtbox"
PANEL = "ui/panel.png"
SMALL_PAGES = Packing(max_size=224, rotate=True, padding=1)


@cache
def sample():
    return read_sheet(ROOT / "samples/data/hero/hero.sprat")


@cache
def awkward():
    """What the sample lacks: unlike pivots and insets, uneven timing, every flip, odd names and a scale."""
    names = {
        "hero/run_01.png": "__proto__",
        "hero/run_02.png": "0",
        "items/sword.png": 'é "剣"',
        PANEL: PANEL,
    }
    sprites = {new: replace(sample().atlas.sprites[old], path=new) for old, new in names.items()}
    first, second, sword, _ = sprites
    notes = {
        first: Notes((7, 51), (Rectangle(MARKER, 2.5, 3, 10, 20.25),)),
        sword: Notes((-3, 33), (Rectangle(MARKER, 1, 2, 3, 4),)),
        PANEL: Notes(slice=NineSlice(6, 10, 14, 4)),
    }
    frames = (Frame(first, 30), Frame(second, values=(("sound", "step"),)), Frame(sword, 250))
    animations = (
        Animation("plain", frames, 8, "pingpong"),
        Animation("upside down", flip="v", alias_of="plain"),
        Animation("7", frames[::-1], 12.5, "once", "hv"),
    )
    annotations = replace(sample().annotations, sprites=notes, animations=animations)
    return replace(sample(), atlas=replace(sample().atlas, sprites=sprites, scale=2), annotations=annotations)


@cache
def moves():
    return with_moves(sample())


@dataclass(frozen=True)
class Job:
    format: str
    engine: str | None
    sheet: object = sample
    packing: Packing | None = None
    options: dict = field(default_factory=dict)

    def clips(self):
        clips = clips_of(self.sheet().annotations)
        return [replace(clip, flip="") for clip in clips] if self.format == "aseprite" else clips

    def has_helper(self):
        return self.format != "aseprite"

    def exported_name(self, path):
        return path + "_" if path == "__proto__" and self.format in ("phaser", "pixi") else path


JOBS = {
    "phaser4": Job("phaser", "phaser4"),
    "phaser3": Job("phaser", "phaser3"),
    "phaser4-two-pages": Job("phaser", "phaser4", packing=SMALL_PAGES),
    "phaser4-awkward": Job("phaser", "phaser4", awkward),
    "phaser3-awkward": Job("phaser", "phaser3", awkward),
    "aseprite": Job("aseprite", "phaser4"),
    "aseprite-awkward": Job("aseprite", "phaser4", awkward),
    "pixi": Job("pixi", "pixi"),
    "pixi-two-pages": Job("pixi", "pixi", packing=SMALL_PAGES),
    "pixi-awkward": Job("pixi", "pixi", awkward),
    "json": Job("json", None, options={"resolve": True}),
    "json-awkward": Job("json", None, awkward),
    "phaser4-moves": Job("phaser", "phaser4", moves),
    "phaser3-moves": Job("phaser", "phaser3", moves),
    "pixi-moves": Job("pixi", "pixi", moves),
    "json-moves": Job("json", None, moves),
}
FIGHTING = ("phaser4", "phaser3", "pixi")
FIGHT_RATES = (3, 12, 60, 144)


def plan_of(job):
    """Each sprite, each step of each animation and a nine-slice, in cells of their own."""
    cells = ({"x": at % COLUMNS * CELL + CELL // 2, "y": at // COLUMNS * CELL + CELL // 2} for at in count())
    sheet = job.sheet()
    paths = () if job.format == "aseprite" else sheet.atlas.sprites
    stills = [{"path": path, "frame": job.exported_name(path), **next(cells)} for path in paths]
    moments = [
        {"animation": clip.name, "ms": round(clip.step_start(step) * 1000) + 15, **next(cells)}
        for clip in job.clips()
        for step in range(len(clip.steps))
    ]
    top = next(cells)["y"] + CELL
    # Whole multiples of the middle, so that no pixel's centre falls between two source pixels.
    insets, panel = sheet.annotations.notes(PANEL).slice, sheet.atlas.sprites[PANEL]
    width = 5 * panel.width - 4 * (insets.left + insets.right)
    height = 3 * panel.height - 2 * (insets.top + insets.bottom)
    panels = [{"frame": PANEL, "x": 8, "y": top, "width": width, "height": height}]
    return {
        "stills": stills,
        "moments": moments,
        "panels": panels if job.format in ("phaser", "pixi") else [],
        "timings": [{"animation": clip.name, "ms": round(clip.seconds * 2000) + 15} for clip in job.clips()],
        "fights": fights.FIGHTS,
        "rates": FIGHT_RATES if job in [JOBS[name] for name in FIGHTING] else (),
        "marker": MARKER,
        "background": BACKGROUND,
        "width": CELL * COLUMNS,
        "height": top + CELL,
    }


def game_code(job):
    page = (ROOT / f"docs/formats/{job.format}.md").read_text(encoding="utf-8")
    code, *alternatives = re.findall(r"^```js\n(.*?)^```", page, re.S | re.M)
    if job.format == "phaser" and job.packing:
        code = re.sub(r"this\.load\.atlas\(.*", alternatives[0].strip(), code)
    driver = "phaser" if job.format == "aseprite" else job.format
    scripts = [(HERE / f"web/{name}.js").read_text() for name in ("probe", driver)]
    # The other pages' code is a whole game, which test_live_reload.py runs.
    return "".join([code if driver == "phaser" else "", *scripts])


def run_jobs(site):
    for name, job in JOBS.items():
        folder = site / name
        options = job.options | ({"runtime": True} if job.has_helper() else {})
        plan_export(job.sheet(), folder / "hero.json", get_format(job.format), options, job.packing).write()
        games.web_game(folder, job.engine, game_code(job))
        (folder / "plan.json").write_text(json.dumps(plan_of(job)))
    return games.run_web_games(site, JOBS)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The exports and `results.json`."""
    pytest.importorskip("fcntl")
    return prepared_once(tmp_path_factory, "web-engines", run_jobs)[0]


@pytest.fixture(params=JOBS)
def outcome(request, site):
    result = json.loads((site / "results.json").read_text())[request.param]
    assert "error" not in result, result["error"]
    return JOBS[request.param], result


def shown(job):
    """The pose of each moment of the plan, with its cell and the animation's flip."""
    clips = {clip.name: clip for clip in job.clips()}
    for moment in plan_of(job)["moments"]:
        clip = clips[moment["animation"]]
        frame = clip.frames[clip.position_at(moment["ms"] / 1000)]
        yield pose_of(job.sheet().annotations, frame), moment, clip.flip


def placed_box(pose, cell, flip, x, y, w, h):
    transform = pose.place(Placement(cell["x"], cell["y"]), flip)
    (x0, y0), (x1, y1) = transform((x, y)), transform((x + w, y + h))
    return [min(x0, x1), min(y0, y1), w, h]


def our_picture(job):
    sheet, plan = job.sheet(), plan_of(job)
    picture = Image.new("RGBA", (plan["width"], plan["height"]))
    stills = ((pose_of(sheet.annotations, Frame(still["path"])), still, "") for still in plan["stills"])
    for pose, cell, flip in [*stills, *(shot for shot in shown(job) if shot[0].sprite)]:
        sprite, both = sheet.atlas.sprites[pose.sprite], combine_flips(flip, pose.flip)
        art = sprite_pixels(sheet.atlas, sprite)[:: -1 if "v" in both else 1, :: -1 if "h" in both else 1]
        left, top, _, _ = placed_box(pose, cell, flip, 0, 0, sprite.width, sprite.height)
        picture.alpha_composite(Image.fromarray(art), (int(left), int(top)))
    for panel in plan["panels"]:
        art, insets = (
            sprite_pixels(sheet.atlas, sheet.atlas.sprites[PANEL]),
            sheet.annotations.notes(PANEL).slice,
        )
        stretched = render_nine_slice(art, insets, panel["width"], panel["height"], stretch_only=True)
        picture.alpha_composite(Image.fromarray(stretched), (panel["x"], panel["y"]))
    return picture


def test_the_engine_draws_the_same_pixels(outcome):
    job, result = outcome
    ours = our_picture(job)
    expected = np.asarray(Image.alpha_composite(Image.new("RGBA", ours.size, BACKGROUND), ours), np.int16)
    drawn = Image.open(BytesIO(base64.b64decode(result["picture"].partition(",")[2]))).convert("RGBA")
    alpha = np.asarray(ours)[:, :, 3]
    # Browsers premultiply, which can round a half-clear pixel the other way. All others must be exact.
    allowed = (alpha > 0) & (alpha < 255)
    wrong = np.argwhere(np.abs(np.asarray(drawn) - expected).max(axis=2) > allowed)
    assert (alpha == 255).sum() > 1000
    assert not wrong.size, f"{len(wrong)} pixels differ, the first at y, x = {wrong[0]}"
    assert result["complaints"] == []


def test_animations_keep_their_order_and_timing(outcome):
    job, result = outcome
    for clip, timing, changes in zip(job.clips(), plan_of(job)["timings"], result["changes"], strict=True):
        if job.format == "aseprite":
            whole = zip(clip.frames, map(round, clip.durations_ms), strict=True)
            clip = replace(clip, frames=tuple(Frame(frame.sprite, ms) for frame, ms in whole))
        showing = [clip.frames[clip.position_at(ms / 1000)].sprite for ms in range(timing["ms"] + 1)]
        runs = [(next(run), path) for path, run in groupby(range(len(showing)), showing.__getitem__)]
        # A frame that differs from its picture has a sprite with a new name, whose pixels are tested above.
        if not (clip.name.startswith("lunge") and job.engine):
            assert [name for _, name in changes] == [job.exported_name(path) for _, path in runs], clip.name
        assert [ms for ms, _ in changes] == pytest.approx([ms for ms, _ in runs], abs=1), clip.name


def test_game_code_reads_the_hitboxes(outcome):
    job, result = outcome
    compared = 0
    for (pose, cell, flip), found in zip(shown(job), result["hitboxes"], strict=True):
        box = next((marker for marker in pose.markers if marker.name == MARKER), None)
        if box is None:
            assert found is None
        elif isinstance(box, Rectangle):
            expected = placed_box(pose, cell, flip, box.x, box.y, box.w, box.h)
            is_rounded = job.format == "aseprite" and box.x != int(box.x)
            assert found == pytest.approx(expected, abs=0.5 if is_rounded else 1e-6)
            compared += 1
    assert compared >= 5


@pytest.mark.parametrize("outcome", FIGHTING, indirect=True)
def test_a_swing_hits_once_at_the_distances_where_the_hit_table_says_so(outcome):
    assert outcome[1]["hits"] == [fights.expected_hits()] * len(FIGHT_RATES)


@pytest.mark.parametrize("outcome", ["phaser4-awkward", "phaser3-awkward"], indirect=True)
def test_phasers_sprite_emits_a_frames_values(outcome):
    """The frame shows twice in each of two passes of two ping-pongs, and once in the third animation."""
    assert outcome[1]["events"] == [{"sound": "step"}] * 9


@pytest.mark.parametrize("name", ["phaser4-two-pages", "pixi-two-pages"])
def test_the_small_pages_are_two(site, name):
    assert len(read_sheet(site / name / "hero.json").atlas.pages) == 2
