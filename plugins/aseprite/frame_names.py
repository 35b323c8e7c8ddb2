"""What the names of an export's frames tell about the document, layer, tag and frame that each came from.

The exporter writes one run of frames for each document, or for each of its tags and layers where it was
asked to split those. By default it calls a frame `title (layer) #tag number.aseprite`, numbers each run from
0, and leaves a gap for a frame that it skips. A user's own pattern may have those parts in any order.
"""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from msgspec import Struct

_EXTENSION = re.compile(r"\.(aseprite|ase|png|gif|bmp|jpe?g|webp|tga)\Z", re.IGNORECASE)
_STANDARD = re.compile(r"[^#]*(?: #.*)? [0-9]{1,6}\.ase(?:prite)?|[^#]* #.*\.ase(?:prite)?", re.IGNORECASE)
_LAST_NUMBER = re.compile(r"(?<![0-9])([0-9]{1,6})([^0-9]*)\Z")
_PUNCTUATION = " _-:/\\#.|"


class Run(Struct):
    """Frames that follow one another in the file, from the position `start`.

    `numbers` count from 0. `label` is their name without the number, and the rest are its parts.
    `is_standard` if the names follow the exporter's default pattern.
    """

    start: int
    numbers: list[int]
    label: str
    is_standard: bool
    title: str = ""
    layer: str = ""
    tag: str | None = None


def find_runs(names: Sequence[str], tags: Collection[str], layers: Collection[str], last: int) -> list[Run]:
    """The runs that these frame names form.

    `last` is the highest frame that a tag names, which can tell whether the numbers start at 0 or 1.
    """
    is_standard = any(map(_STANDARD.fullmatch, names))
    parts = [_label_and_number(name, is_standard, tags) for name in names]
    numbers = [number for _, number in parts if number is not None]
    first = int(not is_standard and min(numbers, default=0) > 0 and last < max(numbers))
    if not is_standard and len(numbers) == len(names) and all(a < b for a, b in pairwise(numbers)):
        return [Run(0, [number - first for number in numbers], "", is_standard)]
    runs: list[Run] = []
    for position, (label, number) in enumerate(parts):
        run = runs[-1] if runs and runs[-1].label == label else None
        if number is None:
            counted = run.numbers[-1] + 1 if run and not is_standard else 0
        else:
            counted = number - first
        # A frame that was cut up by the grid is listed once for each cell, under one name.
        if run and counted >= run.numbers[-1]:
            run.numbers.append(counted)
        else:
            runs.append(Run(position, [counted], label, is_standard))
    for run in runs:
        _take_apart(run, tags, layers)
    return runs


def _label_and_number(name: str, is_standard: bool, tags: Collection[str]) -> tuple[str, int | None]:
    stem = _EXTENSION.sub("", name)
    found = _LAST_NUMBER.search(stem)
    # A run of one frame has no number, but its title or tag may end in digits.
    if not found or stem.rpartition(" #")[2] in tags:
        return stem, None
    if is_standard and (found[2] or not stem[: found.start()].endswith(" ")):
        return stem, None
    return (stem[: found.start()] + found[2]).strip(_PUNCTUATION), int(found[1])


def _take_apart(run: Run, tags: Collection[str], layers: Collection[str]) -> None:
    rest, mark, tag = run.label.partition(" #")
    if mark:
        run.tag = tag
    elif (tag := _longest_within(rest, tags)) and not run.is_standard:
        run.tag, rest = tag, rest.replace(tag, "", 1)
    title, bracket, layer = rest.removesuffix(")").partition(" (")
    if bracket and rest.endswith(")") and not layers:
        run.layer, rest = layer, title
    elif layer := _longest_within(rest, [f"({name})" for name in layers]):
        run.layer, rest = layer[1:-1], rest.replace(layer, "", 1)
    elif (layer := _longest_within(rest, layers)) and not run.is_standard:
        run.layer, rest = layer, rest.replace(layer, "", 1)
    run.title = rest.strip(_PUNCTUATION)


def has_word(text: str, word: str) -> bool:
    """Whether `word` is in `text` with no letter or digit directly before or after it."""
    at = text.find(word) if word else -1
    while at >= 0 and (text[:at][-1:].isalnum() or text[at + len(word) :][:1].isalnum()):
        at = text.find(word, at + 1)
    return at >= 0


def _longest_within(text: str, words: Collection[str]) -> str:
    return max((word for word in words if has_word(text, word)), key=len, default="")
