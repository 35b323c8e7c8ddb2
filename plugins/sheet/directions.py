"""A unit's frames come in sets, one for each action, of eight directions with so many poses each."""

from collections.abc import Sequence

from msgspec.structs import replace

from spritewright.core import (
    Animation,
    Annotations,
    Frame,
    Option,
    Options,
    Sheet,
    Sprite,
    SpritewrightError,
    game,
)

DIRECTIONS = ("nw", "n", "ne", "e", "se", "s", "sw", "w")
TURNING = len(DIRECTIONS)
TICKS_A_SECOND = 25


def unit_frame(first: int, poses: int, direction: int, progress: int) -> int:
    """The frame that the game draws at `progress`, 0 to 255, through an action."""
    if direction == TURNING:
        return first + progress // 32 * poses
    return first + direction * poses + progress * poses // 256


def with_all_sets(sheet: Sheet, poses: int) -> Sheet:
    sprites = list(sheet.atlas.sprites.values())
    size = poses * len(DIRECTIONS)
    if len(sprites) % size:
        raise SpritewrightError(
            f"{len(sprites):,} frames are not whole sets of 8 directions × {poses} poses", field="poses"
        )
    animations = [
        animation
        for number, first in enumerate(range(0, len(sprites), size))
        for animation in _animations(f"set{number}", sprites[first : first + size], poses, TICKS_A_SECOND)
    ]
    return replace(sheet, annotations=_centred(Annotations(animations=tuple(animations)), sprites))


def _split(sheet: Sheet, options: Options) -> Annotations:
    """Turns one set of frames into an animation for each direction, replacing any of the same name."""
    first, poses, directions = (int(options[key]) for key in ("first", "poses", "directions"))
    end = first + poses * directions
    sprites = list(sheet.atlas.sprites.values())
    if end > len(sprites):
        raise SpritewrightError(
            f"{directions} directions × {poses} poses from frame {first} end at frame {end - 1}, "
            f"but the last frame is {len(sprites) - 1}"
        )
    name = str(options["name"]).strip() or "set"
    new = _animations(name, sprites[first:end], poses, float(options["fps"]))
    names = {animation.name for animation in new}
    kept = [animation for animation in sheet.annotations.animations if animation.name not in names]
    annotations = replace(sheet.annotations, animations=(*kept, *new))
    return _centred(annotations, sprites[first:end]) if options["centre"] else annotations


def _animations(name: str, sprites: Sequence[Sprite], poses: int, fps: float) -> list[Animation]:
    count = len(sprites) // poses
    labels = DIRECTIONS if count == len(DIRECTIONS) else map(str, range(count))
    frames = tuple(Frame(sprite.path) for sprite in sprites)
    return [
        Animation(f"{name}_{label}", frames[at * poses : (at + 1) * poses], fps)
        for at, label in enumerate(labels)
    ]


def _centred(annotations: Annotations, sprites: Sequence[Sprite]) -> Annotations:
    """Gives each sprite without a pivot one at its centre, where the game holds a unit."""
    return annotations.with_notes(
        {
            sprite.path: replace(
                annotations.notes(sprite.path), pivot=(sprite.width // 2, sprite.height // 2)
            )
            for sprite in sprites
            if annotations.stated_pivot(sprite.path) is None
        }
    )


SPLIT = game.Command(
    "Split frames into directions × poses",
    (
        Option("name", "walk", "The animations are named after this and their direction."),
        Option("first", 0, "The number of the first frame.", minimum=0),
        Option("directions", 8, "Eight run clockwise from north-west.", minimum=1),
        Option("poses", 8, "Frames in each direction.", minimum=1),
        Option("fps", float(TICKS_A_SECOND), "Frames a second.", minimum=0.1, maximum=1000),
        Option("centre", True, "Give frames without a pivot one at their centre, where the game holds them."),
    ),
    _split,
)
