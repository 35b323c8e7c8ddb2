"""Series: sprites whose paths differ only in their last number, such as `run_1.png` and `run_2.png`."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from functools import lru_cache

_LAST_NUMBER = re.compile(r"(.*[^0-9]|)([0-9]{1,18})([^0-9/\\]*)", re.DOTALL)
_EXTENSION = re.compile(r"(?:\.9)?\.[A-Za-z][A-Za-z0-9]{0,8}$")
_SET_ASIDE = re.compile(r" \(orphan(?: [0-9]+)?\)$")
_BACKUP_WORD = re.compile(
    r"(?<![a-z])(?:old|older|bak|bk|backups?|copy|orig|originals?|prev|previous|archived?|unused|trash)(?![a-z])|~"
)
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")


@lru_cache(maxsize=2**15)
def place_in_series(path: str) -> tuple[str, int | None]:
    """The name of the sprite's series, such as `hero/run_#`, and its number. Without one it stands alone."""
    found = None if is_set_aside(path) else _LAST_NUMBER.fullmatch(_EXTENSION.sub("", path))
    return (f"{found[1]}#{found[3]}", int(found[2])) if found else (path, None)


class SeriesIndex:
    """Some sprites, grouped into their series. `members` are in the order of their numbers."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.series: dict[str, str] = {}
        self.number: dict[str, int | None] = {}
        groups: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        for path in paths:
            name, number = place_in_series(path)
            self.series[path], self.number[path] = name, number
            groups[name].append((number or 0, path))
        self.members = {name: [path for _, path in sorted(group)] for name, group in groups.items()}
        self.position = {path: at for members in self.members.values() for at, path in enumerate(members)}

    def beside(self, path: str, steps: int) -> str | None:
        """The sprite so many places later in the same series."""
        members, at = self.members[self.series[path]], self.position[path] + steps
        return members[at] if 0 <= at < len(members) else None


def set_aside(path: str, taken: Container[str]) -> str:
    """A free name for the annotations of a picture that is gone, when another picture has its path."""
    path = former_path(path)
    name, number = f"{path} (orphan)", 1
    while name in taken:
        number += 1
        name = f"{path} (orphan {number})"
    return name


def is_set_aside(path: str) -> bool:
    return path.endswith(")") and _SET_ASIDE.search(path) is not None


def former_path(path: str) -> str:
    return _SET_ASIDE.sub("", path)


def looks_like_backup(old: str, new: str) -> bool:
    """Whether the new name has gained a word such as `old` or `backup`."""

    def count(name: str) -> int:
        return len(_BACKUP_WORD.findall(_WORD_START.sub(" ", name).lower()))

    return count(new) > count(old)
