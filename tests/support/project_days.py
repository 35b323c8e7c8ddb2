"""Random days on which whole series change under a project on disk, scored against what really happened."""

import shutil
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

import spritewright.core as sw
from tests.support import art_edits
from tests.support.art_edits import Picture, Series
from tests.support.projects import save_image, save_project

LAYOUTS = ("loose", "strips", "rows")
FLAGS = ("unsure", "drift", "orphan")
RETOUCHES = (art_edits.dab, art_edits.speckle, art_edits.recolour)
"""Those that keep the canvas, which the cells of strips and rows cannot leave."""
HELD_MS = 333


@dataclass
class Day:
    """A morning series stands for its name, which is what its animation follows, and not for its pictures."""

    layout: str
    series: list
    reserve: list
    """Frames of a clip that the project has never seen."""
    swapped: list = field(default_factory=list)

    def paths(self, series):
        if self.layout != "rows":
            return list(series.files())
        start = self.row(series) * max(len(each.pictures) for each in self.series)
        return [f"sheet_{start + at}.png" for at in range(len(series.pictures))]

    def row(self, series):
        return next((row for row, each in enumerate(self.series) if each is series), None)

    def name(self, series):
        return f"sheet_row{self.row(series) + 1}" if self.layout == "rows" else series.stem

    def draw(self, folder):
        shutil.rmtree(folder, ignore_errors=True)
        strips = [np.hstack([picture.pixels for picture in series.pictures]) for series in self.series]
        if self.layout == "loose":
            files = {path: picture.pixels for path, picture in art_edits.files_of(self.series).items()}
        elif self.layout == "strips":
            files = {f"{series.stem}.png": strip for series, strip in zip(self.series, strips, strict=True)}
        else:
            width = max(strip.shape[1] for strip in strips)
            files = {"sheet.png": np.vstack([_padded(strip, len(strip), width) for strip in strips])}
        for path, pixels in files.items():
            save_image(folder / path, pixels, compress_level=1)


def _padded(pixels, height, width):
    return np.pad(pixels, ((0, height - pixels.shape[0]), (0, width - pixels.shape[1]), (0, 0)))


def _pictures(frames):
    return [Picture(pixels, pixels) for pixels in frames]


def _distinct_clips(clips, random):
    """Four clips on one canvas. No frame is blank, or the same as another or as its mirror image."""
    chosen, seen = [], set()
    for clip in random.sample(clips, len(clips)):
        frames = []
        for pixels in (pixels for pixels in clip[:8] if pixels[..., 3].any()):
            rows, columns = np.nonzero(pixels[..., 3])
            art = pixels[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
            art = art * (art[..., 3:] > 0)
            if art.tobytes() not in seen:
                seen |= {art.tobytes(), art[:, ::-1].tobytes()}
                frames.append(pixels)
        if len(frames) >= 3:
            chosen.append(frames)
        if len(chosen) == 4:
            height, width = np.max([pixels.shape[:2] for frames in chosen for pixels in frames], axis=0)
            return [[_padded(pixels, height, width) for pixels in frames] for frames in chosen]
    raise ValueError("a day needs four clips of three distinct frames")


def _morning(clips, random, has_twins):
    *clips, reserve = _distinct_clips(clips, random)
    if has_twins:
        clips[1] = [art_edits.recolour(pixels, random) for pixels in clips[0]]
    day = Day(random.choice(LAYOUTS), [], reserve)
    for stem, frames in zip(random.sample(("idle", "run", "jump"), 3), clips, strict=True):
        spare = [frames.pop(len(frames) // 2)] if len(frames) > 3 else []
        day.series.append(Series("", stem, _pictures(frames), spare))
    for series in day.series:
        pairs = zip(series.pictures, day.paths(series), strict=True)
        series.pictures = [Picture(picture.pixels, picture.first, path) for picture, path in pairs]
    return day


def _copy(day, series, random):
    stem = random.choice(("{}_old", "{} copy", "{}_v1", "{}2", "old_{}", "attack", "walk")).format(
        series.stem
    )
    day.series.append(Series("", stem, _pictures(picture.pixels for picture in series.pictures)))


def copied_and_retouched(day, series, _other, random):
    _copy(day, series, random)
    art_edits.retouch(series, random, RETOUCHES)


def copied_and_redrawn(day, series, _other, random):
    _copy(day, series, random)
    series.pictures = _pictures(day.reserve[: len(series.pictures)])


def swapped(day, series, other, _random):
    series.pictures, other.pictures = other.pictures, series.pictures
    day.swapped = [series, other]


def deleted_and_another_added(day, series, _other, random):
    """The deleted row is never the last, where the new one would be its repaint."""
    del day.series[day.row(series)]
    day.series.append(Series("", random.choice(("attack", "walk")), _pictures(day.reserve)))


def renamed(day, series, _other, random):
    """A row is named by its place, so it moves to the bottom."""
    series.stem = random.choice(("attack", "Take hit", f"{series.stem}_old", f"{series.stem}2"))
    day.series.append(day.series.pop(day.row(series)))


def twin_deleted(day, series, _other, _random):
    del day.series[day.row(series)]


def twins_recoloured(_day, series, other, random):
    """Twice, since once would give one twin the very pixels that the other had."""
    for twin in (series, other) * 2:
        art_edits.retouch(twin, random, [art_edits.recolour])


def only_rearranged(_day, _series, other, random):
    _rearrange(other, random)


CHANGES = (
    copied_and_retouched,
    copied_and_redrawn,
    swapped,
    deleted_and_another_added,
    renamed,
    twin_deleted,
    twins_recoloured,
    only_rearranged,
)


def _rearrange(series, random):
    """Once only, since a deletion and an insertion together can be a repaint."""
    ways = [art_edits.delete, art_edits.reorder, art_edits.reverse] + [art_edits.insert] * len(series.spare)
    random.choice(ways)(series, random)


@dataclass
class Authored:
    """What the author made of one series. Its animation is known by its `fps`, since names change."""

    series: Series
    row: int
    fps: int
    name: str | None
    held: str
    """The picture that has a duration and a value."""
    listed: list
    """The pictures of a second animation, which is a list, and has an fps that is one higher."""


def _start_project(day, folder, random):
    height, width = day.reserve[0].shape[:2]
    grid = {"type": "grid", "cell_width": width, "cell_height": height}
    source = {
        "loose": {"type": "folder", "path": "art"},
        "strips": {"type": "folder", "path": "art", "strips": grid},
        "rows": {"type": "image", "path": "art/sheet.png", "cut": grid, "animations": "rows"},
    }[day.layout]
    lists = [{"name": s.stem, "frames": day.paths(s)} for s in day.series if day.layout == "loose"]
    day.draw(folder / "art")
    project = save_project(folder, project_version=2, sources=[source], exports=[], animations=lists)
    sheet, authored, animations = sw.open_sheet(project), [], []
    for row, series in enumerate(day.series):
        paths, own = day.paths(series), sheet.annotations.animation(day.name(series))
        name = random.choice((None, None, f"mine{row}"))
        authored.append(made := Authored(series, row, 20 + 2 * row, name, random.choice(paths), paths[:0:-1]))
        held = sw.Frame(made.held, HELD_MS, (("on", made.held),))
        frames = tuple(held if frame.sprite == made.held else frame for frame in own.frames)
        animations.append(sw.replace(own, frames=frames, fps=made.fps, loop="once"))
        animations.append(sw.Animation(f"list{row}", tuple(map(sw.Frame, made.listed)), made.fps + 1))
        for path in paths:
            sheet = sw.set_marker(sheet, _tag(day, path), sprites=[path])
    sheet = sw.replace(sheet, annotations=sw.replace(sheet.annotations, animations=tuple(animations)))
    sw.save_sheet(sw.rename(sheet, animations={day.name(a.series): a.name for a in authored if a.name}))
    return project, authored


def _tag(day, path):
    height, width = day.reserve[0].shape[:2]
    return sw.Point("tag", width // 3, height // 2, (("on", path),))


class Evening:
    """Judges what the project shows. Only the history of each picture is trusted."""

    def __init__(self, day, project):
        self.day, self.sheet = day, sw.open_sheet(project)
        self.flags = [problem for problem in sw.check_path(project) if problem.code in FLAGS]
        places = [pair for s in day.series for pair in zip(day.paths(s), s.pictures, strict=True)]
        assert set(self.sheet.atlas.sprites) == {path for path, _ in places}
        self.homes = {picture.origin: path for path, picture in places if picture.origin}

    def shown(self, key):
        return key if key in self.sheet.atlas.sprites else None

    def is_flagged(self, key, origin):
        """What waits may be reported by any of its names, but what is on a sprite only by that sprite's."""
        if self.shown(key):
            return any(flag.sprite == key for flag in self.flags)
        names = {key, origin, self.homes.get(origin, key)}
        return any(f.sprite in names or any(f'"{name}"' in f.message for name in names) for f in self.flags)

    def marker(self, origin):
        tag = _tag(self.day, origin)
        notes = self.sheet.annotations.sprites
        found = [(key, m) for key in notes for m in notes[key].markers if m.values == tag.values]
        if len(found) != 1:
            return "wrong"
        (key, marker), home = found[0], self.homes.get(origin)
        if key == home and marker == tag:
            return "right"
        if not self.is_flagged(key, origin):
            return "wrong"
        return "flagged" if home or self.shown(key) else "right"

    def with_fps(self, fps):
        found = [animation for animation in self.sheet.annotations.animations if animation.fps == fps]
        return found[0] if len(found) == 1 else None

    def is_reported(self, animation):
        return any(flag.animation == animation.name for flag in self.flags)

    def animation(self, made):
        day, animation = self.day, self.with_fps(made.fps)
        if animation is None or animation.loop != "once":
            return "wrong"
        plays = [frame.sprite for frame in animation.frames]
        is_there = day.row(made.series) is not None
        if not is_there and not any(map(self.shown, plays)):
            return "right" if self.is_reported(animation) else "wrong"
        allowed = [made.series] * is_there
        if day.layout == "rows":
            # When rows shift, an animation may stay with its number or go with its pictures.
            allowed += day.series[made.row : made.row + 1]
        if any(self.plays(animation, made, series) for series in allowed):
            return "right"
        about = {*plays, *(path for series in allowed for path in day.paths(series))}
        is_unsure = any(flag.code == "unsure" and flag.sprite in about for flag in self.flags)
        return "flagged" if is_unsure or self.is_reported(animation) else "wrong"

    def plays(self, animation, made, series):
        """Whether it alone plays all of the series, by the right name, with what is on frames in place."""
        paths, animations = self.day.paths(series), self.sheet.annotations.animations
        players = [
            a for a in animations if [f.sprite for f in a.frames] == paths and not a.name.startswith("list")
        ]
        names = [self.day.name(series), *[f"sheet_row{made.row + 1}"] * (self.day.layout == "rows")]
        if players != [animation] or animation.name not in ([made.name] if made.name else names):
            return False
        held = [frame for frame in animation.frames if frame.duration_ms or frame.values]
        home = self.homes.get(made.held)
        own = [sw.Frame(home, HELD_MS, (("on", made.held),))] if home in paths else []
        # What another animation had on these pictures may have come with them.
        return [f for f in held if f in own or self.homes.get(dict(f.values).get("on")) != f.sprite] == own

    def listed(self, made):
        animation = self.with_fps(made.fps + 1)
        if animation is None or len(animation.frames) != len(made.listed):
            return "wrong"
        # After a swap, the author may have meant either the names or the pictures.
        must_ask = any(series is made.series for series in self.day.swapped)
        outcomes = set()
        for frame, origin in zip(animation.frames, made.listed, strict=True):
            home = None if must_ask else self.homes.get(origin)
            if frame.sprite == home:
                continue
            is_waiting = not self.shown(frame.sprite)
            if not (self.is_flagged(frame.sprite, origin) or (is_waiting and self.is_reported(animation))):
                return "wrong"
            outcomes.add("right" if is_waiting and not home else "flagged")
        return "flagged" if "flagged" in outcomes else "right"


def score_a_project_day(clips, random, folder):
    """Counts the markers and animations that end up `right`, `flagged` or `wrong`. `folder` is overwritten.

    `wrong` is wrong, or lost, with no `unsure`, `drift` or `orphan` problem about it. What ought to wait is
    `right` if it waits and is reported. Each is counted again under `(outcome, what, layout, change)`, where
    `what` is `marker`, `animation` or `list`.
    """
    change = random.choice(CHANGES)
    day = _morning(clips, random, change in (twin_deleted, twins_recoloured))
    origins = [picture.origin for series in day.series for picture in series.pictures]
    project, authored = _start_project(day, folder, random)
    (series, other), bystander = random.sample(day.series[:2], 2), day.series[2]
    for each in (series, bystander):
        if random.random() < 0.5:
            _rearrange(each, random)
    change(day, series, other, random)
    day.draw(folder / "art")
    if random.random() < 0.5:
        sw.save_sheet(sw.open_sheet(project))  # A save must not settle any question.
    evening = Evening(day, project)
    outcomes = [
        *((evening.marker(origin), "marker") for origin in origins),
        *((evening.animation(made), "animation") for made in authored),
        *((evening.listed(made), "list") for made in authored),
    ]
    return Counter(key for each in outcomes for key in (each[0], (*each, day.layout, change.__name__)))
