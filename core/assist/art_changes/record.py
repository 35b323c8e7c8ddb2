"""The line that a project's `art` holds for a sprite: its fingerprint, and flags that were set at the save.

    64x64 4,18,50,60 9f3a61c2d07b 12,20:a3f1 30,41:1b07c ~AAEk… &3fa2c1.4 ! ?46,42,77d0c3a1e9b2 @5e01c9aa

The size, the opaque bounds (`-` for none) and a hash of the pixels come first. The rest is optional:

    x,y:hash    a landmark, from which a shift is measured
    ~text       a sketch, by which a repainted picture is recognised
    #hash       the sprite was a whole image file, whose bytes had this hash
    &hash.N     the source's own animation, whose name has this hash, shows the sprite at position N
    !           the sprite was gone
    ?w,h,hash   it may have become the picture with this extent and hash, which nobody has confirmed
    @hash       the annotations that the source gave it

The flags are `&`, `!` and `?`. Projects store these lines, so words may be added, but none may change
its meaning.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

from msgspec import Struct

from spritewright.core.assist.follow.guesses import shapes_digest
from spritewright.core.model.animation import Animation
from spritewright.core.model.annotations import NO_NOTES, Notes

Bounds = tuple[int, int, int, int]
"""Left, top, right, bottom."""
Landmark = tuple[int, int, int]
"""x, y, and the hash of the pattern there."""
Content = tuple[int, int, str]
"""The width, height and hash of the trimmed pixels: equal for one picture, wherever it is on its canvas."""

MOST_LANDMARKS = 6
_SOURCE = " @"

_N = "([0-9]{1,5})"
_HEAD = re.compile(f"{_N}x{_N} (?:{_N},{_N},{_N},{_N}|-) ([0-9a-f]+)")
_LANDMARK = re.compile(f" {_N},{_N}:([0-9a-f]{{1,8}})")
_SKETCH = re.compile(r" ~([\w+/]*)", re.ASCII)
_POSITION = re.compile(r" &([0-9a-f]+)\.([0-9]{1,7})")
_CANDIDATE = re.compile(rf" \?{_N},{_N},([0-9a-f]+)")
_FILE = re.compile(" #[0-9a-f]+")
_FLAG = re.compile(r" [&!?]\S*")


class Outline(Struct, frozen=True, gc=False):
    """A sprite's size, opaque bounds and pixel hash. Colours that hide under clear pixels do not count."""

    size: tuple[int, int]
    bounds: Bounds | None
    digest: str

    @property
    def content(self) -> Content:
        left, top, right, bottom = self.bounds or (0, 0, 0, 0)
        return right - left, bottom - top, self.digest

    def __str__(self) -> str:
        return "{}x{} {} {}".format(*self.size, ",".join(map(str, self.bounds or "-")), self.digest)


@lru_cache(maxsize=2**15)
def recorded_outline(record: str) -> Outline | None:
    """The outline at the start of a record, or None if the record is empty or damaged."""
    if not (head := _HEAD.match(record)):
        return None
    bounds = (int(head[3]), int(head[4]), int(head[5]), int(head[6])) if head[3] else None
    return Outline((int(head[1]), int(head[2])), bounds, head[7])


def recorded_landmarks(record: str) -> list[Landmark]:
    found = _LANDMARK.findall(record)[:MOST_LANDMARKS]
    return [(int(x), int(y), int(pattern, 16)) for x, y, pattern in found]


def recorded_sketch(record: str) -> str | None:
    """The record's sketch, or None if it is from version 0.1, which only recorded annotated sprites."""
    return found[1] if (found := _SKETCH.search(record)) else None


def was_gone(record: str) -> bool:
    return " !" in record


def recorded_candidate(record: str) -> Content | None:
    """The picture that the sprite may have become, if the match is unsure."""
    found = _CANDIDATE.search(record) if " ?" in record else None
    return (int(found[1]), int(found[2]), found[3]) if found else None


def is_gone_or_unsure(record: str) -> bool:
    return was_gone(record) or recorded_candidate(record) is not None


def without_flags(record: str) -> str:
    return _FLAG.sub("", record)


def with_flags(
    record: str, *, positions: str = "", is_gone: bool = False, candidate: Content | None = None
) -> str:
    """The record with these flags in place of those that it had. `positions` are from `position_words`."""
    bare, mark, source = without_flags(record).partition(_SOURCE)
    doubt = " ?{},{},{}".format(*candidate) if candidate else ""
    return f"{bare}{positions}{' !' if is_gone else ''}{doubt}{mark}{source}"


def with_file(record: str, word: str) -> str:
    """The record with this `file_word` in place of the one that it had."""
    bare, mark, source = _FILE.sub("", record).partition(_SOURCE)
    return f"{bare}{word}{mark}{source}"


def with_source(record: str, stated: Notes) -> str:
    """The record with a hash of the annotations that the art's source gives it, if any."""
    return record.partition(_SOURCE)[0] + word_for_source(stated)


def word_for_source(stated: Notes) -> str:
    """The `@` word for the annotations that a source gives a sprite. It is empty if there are none."""
    if stated == NO_NOTES:
        return ""
    numbers = (*(stated.pivot or ()), *(stated.slice.sides if stated.slice else ()))
    text = f"{[number + 0.0 for number in numbers]} {shapes_digest(stated.markers)}"
    return _SOURCE + hashlib.blake2b(text.encode(), digest_size=4).hexdigest()


def source_word(record: str) -> str:
    """The `@` word that a record has, if any."""
    return "".join(record.partition(_SOURCE)[1:])


def is_restated(record: str, stated: Notes) -> bool:
    """Whether the source gave the sprite other annotations when the record was taken."""
    return source_word(record) not in ("", word_for_source(stated))


def position_words(stated: Iterable[Animation]) -> dict[str, str]:
    """For each sprite, the words that say where a source's own animations show it."""
    words: defaultdict[str, str] = defaultdict(str)
    for animation in stated:
        name = name_hash(animation.name)
        for position, frame in enumerate(animation.frames):
            words[frame.sprite] += f" &{name}.{position}"
    return dict(words)


def recorded_animations(records: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    """The sprites of the sources' own animations as they were, by the `name_hash` of each."""
    frames: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for path, record in records.items():
        for name, position in _POSITION.findall(record) if " &" in record else ():
            frames[name][int(position)] = path
    return {name: tuple(paths[at] for at in sorted(paths)) for name, paths in frames.items()}


def name_hash(name: str) -> str:
    return hashlib.blake2b(name.encode(errors="replace"), digest_size=3).hexdigest()
