"""Names that were probably meant to be one name."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from spritewright.core.model.markers import Marker
from spritewright.core.model.problem import Problem
from spritewright.core.model.sheet import Sheet
from spritewright.core.storage.paths import folded
from spritewright.core.text import quoted

_SEPARATORS = re.compile(r"(?<!\d)[\s_.-]+|[\s_.-]+(?!\d)")
_LONG_WORD = re.compile(r"[A-Z]?[a-z]{4,}")
_LONGEST_TYPO = 40
_TYPO_RARITY = 3
"""A name is only taken for a slip if the other is used at least this many times as often."""


def lint_names(sheet: Sheet) -> Iterator[Problem]:
    yield from _marker_names(sheet)
    animations = Counter(animation.name for animation in sheet.annotations.animations)
    for name, count in animations.items():
        if count > 1:
            message = (
                f"{count:,} animations are named {quoted(name)}, and only the first can be played by name"
            )
            yield Problem(message, code="similar-names", animation=name)
    for name, other in _alike(animations, _spelling):
        message = f"animation {quoted(name)} is named almost like {quoted(other)}"
        yield Problem(message, code="similar-names", animation=name)
    for path, other in _alike(sheet.atlas.sprites, folded):
        message = f"{quoted(path)} and {quoted(other)} are one file name on Windows or macOS"
        yield Problem(message, code="similar-names", sprite=path)


class _Holder(NamedTuple):
    """A sprite with its markers, or a frame with its own."""

    markers: tuple[Marker, ...]
    sprite: str | None
    animation: str | None = None
    frame: int | None = None


def _holders(sheet: Sheet) -> Iterator[_Holder]:
    for path, notes in sheet.annotations.sprites.items():
        if path in sheet.atlas.sprites:
            yield _Holder(notes.markers, path)
    for animation in sheet.annotations.animations:
        for position, frame in enumerate(animation.frames):
            if frame.markers:
                yield _Holder(frame.markers, frame.sprite or None, animation.name, position)


def _marker_names(sheet: Sheet) -> Iterator[Problem]:
    users: defaultdict[str, list[_Holder]] = defaultdict(list)
    for holder in _holders(sheet):
        for name in dict.fromkeys(marker.name for marker in holder.markers):
            users[name].append(holder)
    names = sorted(users, key=lambda name: -len(users[name]))
    alike = dict(_alike(names, _spelling))
    common = [name for name in names if len(users[name]) >= _TYPO_RARITY]
    originals = {slip: name for name in reversed(common) for slip in _slips(name)}
    for name in names:
        for other in filter(None, map(originals.get, _slips(name))):
            is_rare = len(users[name]) * _TYPO_RARITY <= len(users[other])
            if is_rare and all(marker.name != other for marker in users[name][0].markers):
                alike.setdefault(name, other)
    for name, other in alike.items():
        _, path, animation, frame = users[name][0]
        where = quoted(path or "") if animation is None else f"frame {frame} of {quoted(animation)}"
        message = f"marker {quoted(name)} on {where} is named almost like {quoted(other)}"
        yield Problem(
            message, code="similar-names", sprite=path, marker=name, animation=animation, frame=frame
        )


def _alike(names: Iterable[str], key: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    """Pairs of names that have the same key, each name with the earlier one that it resembles."""
    firsts: dict[str, str] = {}
    for name in names:
        if (first := firsts.setdefault(key(name), name)) != name:
            yield name, first


def _spelling(name: str) -> str:
    """The name without case and separators, except separators between two numbers."""
    return _SEPARATORS.sub("", folded(name))


def _slips(name: str) -> Iterator[str]:
    """The name, and each spelling of it with one letter left out.

    Two names that differ by a typo share one of these. Short words and the last letters of words are kept,
    since `handl` is no typo for `handr`.
    """
    if len(name) <= _LONGEST_TYPO:
        yield name
        for word in _LONG_WORD.finditer(name):
            for index in range(word.start() + 1, word.end() - 1):
                yield name[:index] + name[index + 1 :]
