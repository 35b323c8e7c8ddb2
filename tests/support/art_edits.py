"""Random days of an artist's work on real frames, with the truth of which picture became which."""

import json
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

from spritewright.core.assist.art_changes.matching import match_art
from spritewright.core.assist.art_changes.reading import Pictures, Reading
from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.samples.hero import hero_sheet
from tests.support.projects import load_image
from tests.support.tracking import atlas_of


def reading_of(images):
    return Reading(Pictures(atlas_of(images)))


def cells(pixels, width, height):
    """The rows of a grid, without their empty cells."""
    rows = (
        [pixels[y : y + height, x : x + width] for x in range(0, pixels.shape[1], width)]
        for y in range(0, len(pixels), height)
    )
    return [[cell for cell in row if cell[..., 3].any()] for row in rows]


def sample_clips(_corpus=None):
    sheet = hero_sheet()
    clips = ([frame.sprite for frame in each.frames] for each in sheet.annotations.animations)
    return [[sprite_pixels(sheet.atlas, sheet.atlas.sprites[p]) for p in clip] for clip in clips if clip]


def warrior_clips(corpus):
    return [cells(load_image(f), 162, 162)[0] for f in sorted((corpus / "art/warrior-strips").glob("*.png"))]


def glob2_clips(corpus):
    frames = [load_image(corpus / f"glob2/frames/unit{number}r.png") for number in range(448)]
    return [frames[at : at + 8] for at in range(0, len(frames), 8)]


def pet_clips(corpus):
    pages = (load_image(corpus / "pets" / pet / "spritesheet.webp") for pet in ("bandit-v1", "kavana-v2"))
    return [row for page in pages for row in cells(page, 192, 208)]


def labelled_clips(corpus):
    """Clips from four more sources, many of them with held frames."""
    truths = sorted((corpus / "labelled").glob("*/*/truth.json"))
    return [
        cells(load_image(t.with_name("strip.png")), *json.loads(t.read_text())["size"])[0] for t in truths
    ]


@dataclass(frozen=True, eq=False)
class Picture:
    """`first` are its pixels before any retouch, and `origin` its path in the morning unless it is new."""

    pixels: np.ndarray
    first: np.ndarray
    origin: str | None = None


@dataclass
class Series:
    folder: str
    stem: str
    pictures: list
    spare: list = field(default_factory=list)
    first: int = 0
    digits: int = 1

    def files(self):
        return {
            f"{self.folder}{self.stem}_{self.first + at:0{self.digits}}.png": picture
            for at, picture in enumerate(self.pictures)
        }


def files_of(all_series):
    return {path: picture for series in all_series for path, picture in series.files().items()}


def morning(clips, random):
    """Up to three series. Some frames are held back, to be inserted later as in-betweens would be."""
    all_series = []
    for number in random.sample(range(len(clips)), 3):
        frames = list(clips[number][:12])
        spare = [frames.pop(random.randrange(len(frames))) for _ in range(len(frames) // 4)]
        if random.random() < 0.3:
            at = random.randrange(len(frames))
            frames.insert(at, frames[at])
        for _ in range(random.choice((0, 0, 0, 1, 2))):
            frames.insert(random.randrange(len(frames) + 1), np.zeros_like(frames[0]))
        series = Series("", f"clip{number}", frames, spare)
        series.pictures = [Picture(pixels, pixels, path) for path, pixels in series.files().items()]
        all_series.append(series)
    return all_series


def insert(series, random):
    pixels = series.spare.pop() if series.spare else random.choice(series.pictures).pixels[:, ::-1]
    series.pictures.insert(random.randrange(len(series.pictures) + 1), Picture(pixels, pixels))


def duplicate(series, random):
    at = random.randrange(len(series.pictures))
    series.pictures.insert(at + 1, replace(series.pictures[at], origin=None))


def delete(series, random):
    if len(series.pictures) > 2:
        del series.pictures[random.randrange(len(series.pictures))]


def reorder(series, random):
    picture = series.pictures.pop(random.randrange(len(series.pictures)))
    series.pictures.insert(random.randrange(len(series.pictures) + 1), picture)


def reverse(series, _random):
    series.pictures.reverse()


def renumber(series, random):
    series.first, series.digits = random.choice((0, 1, 10)), random.choice((1, 3))


def rename(series, random):
    series.stem = f"{random.choice(('slash', 'Take hit', 'é'))}{random.randrange(10**6)}"


def move_to_folder(series, random):
    series.folder = random.choice(("hero/", "art/final/"))


REARRANGEMENTS = (
    insert,
    insert,
    insert,
    duplicate,
    delete,
    delete,
    reorder,
    reverse,
    renumber,
    rename,
    move_to_folder,
)


def _extent(pixels):
    rows, columns = np.nonzero(pixels[..., 3])
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def dab(pixels, random):
    """A patch of paint, a sixth of the art's size each way, that may stick out of the silhouette."""
    left, top, right, bottom = _extent(pixels)
    rows, columns = np.nonzero(pixels[..., 3])
    at = random.randrange(len(rows))
    width, height = max((right - left) // 6, 2), max((bottom - top) // 6, 2)
    x, y = max(columns[at] - width // 2, 0), max(rows[at] - height // 2, 0)
    result = pixels.copy()
    result[y : y + height, x : x + width] = (*random.randbytes(3), 255) if random.random() < 0.8 else 0
    return result


def speckle(pixels, random):
    rows, columns = np.nonzero(pixels[..., 3])
    chosen = random.sample(range(len(rows)), max(len(rows) // 50, 1))
    result = pixels.copy()
    result[rows[chosen], columns[chosen], :3] = tuple(random.randbytes(3))
    return result


def recolour(pixels, _random):
    """Turns the hue and darkens."""
    hsv = np.array(Image.fromarray(pixels[..., :3]).convert("HSV"))
    hsv[..., 0] += 90
    hsv[..., 2] = hsv[..., 2] * 0.85
    return np.dstack((np.array(Image.fromarray(hsv, "HSV").convert("RGB")), pixels[..., 3]))


def shift(pixels, _random):
    return np.pad(pixels, ((3, 0), (2, 1), (0, 0)))


def outline(pixels, _random):
    result = np.pad(pixels, ((1, 1), (1, 1), (0, 0)))
    solid = result[..., 3] > 127
    grown = np.any([np.roll(solid, step, axis) for step in (1, -1) for axis in (0, 1)], axis=0)
    result[grown & ~solid] = 20, 10, 30, 255
    return result


RETOUCHES = (dab, dab, speckle, recolour, shift, outline)


def retouch(series, random, ways=RETOUCHES):
    """Recolouring and shifting apply to the whole series, and the rest to some or all of its frames."""
    way = random.choice(ways)
    share = 1 if way in (recolour, shift, outline) else random.choice((0.3, 1))
    series.pictures = [
        replace(picture, pixels=way(picture.pixels, random))
        if picture.pixels[..., 3].any() and random.random() < share
        else picture
        for picture in series.pictures
    ]
    return way


def work(all_series, random, retouches=()):
    """Changes the series in place, and returns the names of what was done."""
    done = []
    for _ in range(random.randint(1, 6)):
        change = random.choice(REARRANGEMENTS)
        change(random.choice(all_series), random)
        done.append(change.__name__)
    for _ in range(random.randint(1, 4) if retouches else 0):
        done.append(retouch(random.choice(all_series), random, retouches).__name__)
    return done


def _trimmed(pixels):
    rows, columns = (np.flatnonzero(pixels[..., 3].any(axis=axis)) for axis in (1, 0))
    return pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] if len(rows) else pixels[:0, :0]


def score_a_day(clips, random, retouches):
    """Counts where the morning's pictures are said to be in the evening.

    Only the history of each picture is trusted here, and nothing that matching measures. A deleted picture
    counts as `replaced` if it is taken for a newly drawn frame, with the warning for a repaint, or for a
    new frame of the very same drawing. An unsure one is `guessed` if the author is offered the right picture,
    and otherwise `flagged`.
    """
    all_series = morning(clips, random)
    before = files_of(all_series)
    work(all_series, random, retouches)
    after = files_of(all_series)
    found = match_art(
        *(reading_of({path: it.pixels for path, it in side.items()}) for side in (before, after))
    )
    places = {path: place for path in before if (place := found.place(path))}

    def is_same(path, picture):
        return np.array_equal(before[path].first, picture.first)

    def outcome(path):
        there = after[places[path]] if path in places else None
        if there and is_same(path, there):
            return "right"
        if there:
            drift = found.changed.get(path)
            is_warned = drift and drift.kind in ("redrawn", "resized")
            is_same_drawing = np.array_equal(_trimmed(before[path].first), _trimmed(there.first))
            return "replaced" if there.origin is None and (is_warned or is_same_drawing) else "wrong"
        if (guess := found.missing.get(path)) and is_same(path, after[guess]):
            return "guessed"
        # Of several equal frames, nobody can tell which one was deleted.
        placed = sum(
            is_same(path, after[place]) and is_same(old, after[place]) for old, place in places.items()
        )
        return (
            "flagged"
            if placed < sum(is_same(path, p) and bool(p.origin) for p in after.values())
            else "deleted"
        )

    return Counter(map(outcome, before))
