"""Default names, and animations guessed from the names of sprites."""

import re
from collections import Counter
from collections.abc import Container, Iterable

from spritewright.core.model.animation import Animation, Frame
from spritewright.core.text import natural_order

_SEPARATORS = " _-.(#"
_EXTENSION = re.compile(r"(?<=.)(\.9)?\.[A-Za-z]+$")
_DIGITS = "0123456789"
# Adobe Animate writes a symbol's name and then four digits, so `Attack20003` is frame 3 of `Attack2`.
_ANIMATE_DIGITS = 4


def fresh_name(wanted: str, taken: Container[str]) -> str:
    """`wanted`, or else the first of `wanted2`, `wanted3`... that is free."""
    stem = wanted.rstrip("0123456789") or wanted
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{stem}{number}"
    return name


def folder_of(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[0]


def series_name(path: str) -> str:
    """The name without its last number: `run` for `run_01.png` and `run/01.png`, `Hit2` for `Hit2_0`."""
    return _series_name(path, _split(path)[0])


def _split(path: str) -> tuple[str, str]:
    """The text before the number at the end of the name, and that number, which may be empty."""
    name = _EXTENSION.sub("", path.replace("\\", "/").rpartition("/")[2])
    bare = name.rstrip(" )")
    stem = bare.rstrip(_DIGITS)
    return (stem, bare[len(stem) :]) if stem != bare else (name, "")


def _series_name(path: str, stem: str) -> str:
    folder, name = folder_of(path).rpartition("/")[2], stem.rstrip(_SEPARATORS)
    return f"{folder}_{name}" if folder and name.isdecimal() else name or folder


def _numbered_series(paths: Iterable[str]) -> dict[tuple[str, str], list[str]]:
    """The members of each series, by its folder and its name."""
    parts = {path: _split(path) for path in natural_order(paths)}
    # A long number is Animate's only if some sprite is that symbol's first frame. Others are dates or ids.
    symbols = {
        (folder_of(path), stem + number[:-_ANIMATE_DIGITS])
        for path, (stem, number) in parts.items()
        if number[-_ANIMATE_DIGITS:] in ("0000", "0001") and number[:-_ANIMATE_DIGITS].strip("0")
    }
    series: dict[tuple[str, str], list[str]] = {}
    for path, (stem, number) in parts.items():
        folder, symbol = folder_of(path), stem + number[:-_ANIMATE_DIGITS]
        if name := _series_name(path, symbol if (folder, symbol) in symbols else stem):
            series.setdefault((folder, name), []).append(path)
    return {
        key: members
        for key, members in series.items()
        if len(members) > 1 and any(parts[path][1] for path in members)
    }


def animations_from_names(paths: Iterable[str]) -> tuple[Animation, ...]:
    """One animation for each numbered series of two sprites or more, with its frames in natural order.

    Series of the same name in different folders are told apart by their folder, as in `hero/run`.
    """
    series = _numbered_series(paths)
    uses = Counter(name for _, name in series)

    def full_name(folder: str, name: str) -> str:
        if uses[name] == 1 or not folder:
            return name
        return folder if folder.rpartition("/")[2] == name else f"{folder}/{name}"

    taken: set[str] = set()
    animations = []
    for key, members in series.items():
        name = fresh_name(full_name(*key), taken)
        taken.add(name)
        animations.append(Animation(name, tuple(Frame(path) for path in members)))
    return tuple(animations)
