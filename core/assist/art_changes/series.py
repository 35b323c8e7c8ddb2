"""Series of sprites: numbered names such as `run_1.png` and `run_2.png`, and the animations of a source."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache

from spritewright.core.model.animation import Animation, Frame

_LAST_NUMBER = re.compile(r"(.*[^0-9]|)([0-9]{1,18})([^0-9/\\]*)", re.DOTALL)
# Adobe Animate writes a symbol's name and then four digits, so `Attack20003` is frame 3 of `Attack2`.
_ANIMATE_NUMBER = re.compile(r"(.*[A-Za-z ][1-9][0-9]*)(0[0-9]{3})()", re.DOTALL)
_EXTENSION = re.compile(r"(?:\.9)?\.[A-Za-z][A-Za-z0-9]{0,8}$")
_SET_ASIDE = re.compile(r" \(orphan(?: [0-9]+)?\)$")


@lru_cache(maxsize=2**15)
def place_in_series(path: str) -> tuple[str, int | None]:
    """The name of the sprite's series, such as `hero/run_#`, and its number. Without one it stands alone."""
    stem = "" if path != former_path(path) else _EXTENSION.sub("", path)
    found = _ANIMATE_NUMBER.fullmatch(stem) or _LAST_NUMBER.fullmatch(stem)
    return (f"{found[1]}#{found[3]}", int(found[2])) if found else (path, None)


def numbered_series(paths: Iterable[str]) -> dict[str, list[str]]:
    """The members of each numbered series, in the order of their numbers."""
    groups: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for path in paths:
        name, number = place_in_series(path)
        if number is not None:
            groups[name].append((number, path))
    return {name: [path for _, path in sorted(group)] for name, group in groups.items()}


def pictures_of(frames: Iterable[Frame]) -> list[str]:
    """The sprites that the frames show, each once. A blank frame shows none."""
    return list(dict.fromkeys(frame.sprite for frame in frames if frame.sprite))


def stated_series(animations: Sequence[Animation]) -> dict[str, Animation]:
    """The animations of a source that others can follow: those with frames, and a name of their own."""
    uses = Counter(animation.name for animation in animations)
    return {a.name: a for a in animations if uses[a.name] == 1 and a.frames and a.alias_of is None}


def all_series(paths: Iterable[str], stated: Sequence[Animation]) -> dict[str, Animation]:
    """Every series as the animation that it would play, with the stated ones first."""
    series = stated_series(stated)
    for name, members in numbered_series(paths).items():
        series.setdefault(name, Animation(name, tuple(map(Frame, members))))
    return series


class SeriesIndex:
    """Some sprites, each in the one series in which matching looks for its neighbours.

    That is the shortest `stated` animation that plays an unbroken run of its numbered series, as a tag or a
    row does. Without one it is the numbered series, and a sprite without a number stands alone.
    """

    def __init__(self, paths: Iterable[str], stated: Sequence[Animation] = ()) -> None:
        paths = list(paths)
        numbered = numbered_series(paths)
        place = {path: (name, at) for name, members in numbered.items() for at, path in enumerate(members)}
        self.series = {path: place[path][0] if path in place else path for path in paths}
        for animation in sorted(stated_series(stated).values(), key=lambda each: -len(each.frames)):
            run = {frame.sprite: place[frame.sprite] for frame in animation.frames if frame.sprite in place}
            (first_name, first), (last_name, last) = (
                min(run.values(), default=("", 0)),
                max(run.values(), default=("", 0)),
            )
            if first_name == last_name and last - first + 1 == len(run):
                self.series |= dict.fromkeys(run, animation.name)
        self.members: dict[str, list[str]] = {}
        self.position: dict[str, int] = {}
        for path in (*place, *(path for path in paths if path not in place)):
            members = self.members.setdefault(self.series[path], [])
            self.position[path] = len(members)
            members.append(path)

    def without(self, paths: Container[str]) -> "SeriesIndex":
        """The index without the series of these sprites, which must be whole ones."""
        index = SeriesIndex(())
        index.members = {name: members for name, members in self.members.items() if members[0] not in paths}
        index.series = {path: name for path, name in self.series.items() if path not in paths}
        index.position = {path: at for path, at in self.position.items() if path not in paths}
        return index

    def beside(self, path: str, steps: int) -> str | None:
        """The sprite so many places later in the same series."""
        members, at = self.members[self.series[path]], self.position[path] + steps
        return members[at] if 0 <= at < len(members) else None


def set_aside(path: str, taken: Container[str]) -> str:
    """A free name for the work on a picture that is missing, when another picture has its path."""
    path = former_path(path)
    name, number = f"{path} (orphan)", 1
    while name in taken:
        number += 1
        name = f"{path} (orphan {number})"
    return name


def former_path(path: str) -> str:
    return _SET_ASIDE.sub("", path) if path.endswith(")") else path
