"""The actions of an `.air`, each with the text that states it, so that a save can keep what was not edited.

The game's words are used here. An *action* is an animation, and an *element* one of its frames.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core import Flip, Limits, SpritewrightError
from spritewright.plugins.mugen.syntax import BOM, code_of, integer
from spritewright.plugins.shared.animations import flip_of

Key = tuple[int, int]
"""A sprite's group and number."""
Box = tuple[int, int, int, int]
"""Left, top, right and bottom, from where the character stands. An element's flip and offset move no box."""
Boxes = tuple[Box, ...]

FOR_EVER = -1
NO_GROUP = 0xFFFF
"""The group -1, which stands for no picture."""
FARTHEST = Limits.coordinate // 4
"""Boxes are cut off here, so that their sizes and their places on a sprite are within the limit."""
INTERPOLATIONS = ("offset", "blend", "scale", "angle")
BLEND = re.compile(r"[AS][A-Z0-9]*")

_MOST_IN_A_LIST = 1000
_HEADER = re.compile(r"\[begin action ([^\]]*)\](?:.*\])?")
_COPY = re.compile(r"copy action +([-+]?[0-9]+)")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+)(?:e-[0-9]{1,3})?")


class Element(Struct, frozen=True, gc=False):
    """What the game makes of one frame. The picture is mirrored about its axis, and then shifted."""

    sprite: Key | None = None
    offset: tuple[int, int] = (0, 0)
    ticks: int = FOR_EVER
    flip: Flip = ""
    blend: str = ""
    scale_x: float = 1
    scale_y: float = 1
    angle: float = 0
    interpolate: tuple[str, ...] = ()
    """What changes smoothly on the way to this element."""
    boxes: tuple[Boxes, Boxes] = ((), ())
    """Clsn1 and Clsn2."""


class Sequenced(Struct, frozen=True):
    """The elements that an action shows, and the one that it loops to. The last may last `FOR_EVER`."""

    elements: tuple[Element, ...] = ()
    loop_from: int = 0


class BoxList(Struct, frozen=True):
    """A line such as `Clsn2Default: 2`, and the boxes under it.

    `kind` indexes `Element.boxes`. `rows` has, for each box, the comments above it and its own line.
    `surplus` is the text of further boxes, which the game ignores.
    """

    kind: int
    is_default: bool
    header: str
    rows: tuple[tuple[str, str], ...] = ()
    boxes: Boxes = ()
    surplus: str = ""

    def __str__(self) -> str:
        return self.header + "".join(above + line for above, line in self.rows) + self.surplus


Part = str | BoxList


class Entry(Struct, frozen=True):
    """An element's line, and all that stands between it and the line of the element before."""

    above: tuple[Part, ...]
    line: str
    element: Element
    line_number: int = 0

    def __str__(self) -> str:
        return "".join(map(str, self.above)) + self.line


class Action(Struct, frozen=True):
    """One `[Begin Action]`. Its text is the `comments` directly above it, its header, entries and `tail`.

    `shown` indexes the entries that the game shows, and `sequence` is what they amount to.
    `copies` is the number after Ikemen's `Copy Action`, which replaces any entries.
    """

    number: int
    comments: str
    header: str
    entries: tuple[Entry, ...] = ()
    tail: tuple[str, ...] = ()
    shown: tuple[int, ...] = ()
    sequence: Sequenced = Sequenced()
    copies: int | None = None
    line_number: int = 0


class Air(Struct, frozen=True):
    """A whole file. Every line has its end here, even the last one of a file that `lacks_last_end`.

    `faults` has the numbers of the lines that the game reads otherwise than they were probably meant.
    """

    preamble: str
    actions: tuple[Action, ...]
    line_end: str
    lacks_last_end: bool
    faults: dict[str, list[int]]

    def first_actions(self) -> dict[int, Action]:
        """Where a number is given twice, the game keeps the first."""
        first: dict[int, Action] = {}
        for action in self.actions:
            first.setdefault(action.number, action)
        return first


def parse(text: str, path: Path) -> Air:
    bom = BOM if text.startswith(BOM) else ""
    line_end = "\r\n" if 2 * text.count("\r\n") >= text.count("\n") else "\n"
    lacks_last_end = not text.endswith("\n")
    ended = text[len(bom) :] + line_end * lacks_last_end
    parser = _Parser([f"{line}\n" for line in ended.split("\n")[:-1]], path)
    preamble, actions = parser.actions()
    return Air(bom + preamble, actions, line_end, lacks_last_end, dict(parser.faults))


def is_loop_start(part: Part) -> bool:
    return isinstance(part, str) and code_of(part).startswith("loopstart")


def interpolation_of(part: Part) -> str | None:
    if not isinstance(part, str) or not (code := code_of(part)).startswith("interpolate "):
        return None
    return next((what for what in INTERPOLATIONS if code.startswith(f"interpolate {what}")), None)


def is_copy(line: str) -> bool:
    return bool(_COPY.fullmatch(code_of(line)))


def loop_entry(entries: Sequence[Entry]) -> int:
    """The index of the entry after the last `Loopstart`, or 0."""
    return max((at for at, entry in enumerate(entries) if any(map(is_loop_start, entry.above))), default=0)


def corners_in(code: str) -> list[int] | None:
    """The four numbers of a line such as `clsn2[0] = 1, 2, 3, 4`. Its label is of no account."""
    numbers = code.partition("=")[2].split(",")
    return [integer(n) for n in numbers[:4]] if code.startswith("clsn") and len(numbers) >= 4 else None


def box_of(corners: Sequence[int]) -> Box:
    x1, y1, x2, y2 = (min(max(number, -FARTHEST), FARTHEST) for number in corners)
    return min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)


class _Parser:
    def __init__(self, lines: list[str], path: Path) -> None:
        self._lines, self._path = lines, path
        self._codes = [code_of(line) for line in lines]
        self._frame_count = 0
        self.faults: defaultdict[str, list[int]] = defaultdict(list)

    def actions(self) -> tuple[str, tuple[Action, ...]]:
        """The text before the first action, and the actions."""
        headers = {at: _HEADER.fullmatch(code) for at, code in enumerate(self._codes) if code[:1] == "["}
        self.faults["unknown-section"] = [at + 1 for at, found in headers.items() if not found]
        numbers = {at: integer(found[1]) for at, found in headers.items() if found}
        self._count(frames=len(numbers))
        starts = [*map(self._start_of_comments, numbers), len(self._lines)]
        spans = zip(numbers.items(), starts, starts[1:], strict=False)
        actions = tuple(self._action(number, start, at, end) for (at, number), start, end in spans)
        return "".join(self._lines[: starts[0]]), actions

    def _start_of_comments(self, at: int) -> int:
        while at and self._lines[at - 1].lstrip().startswith(";"):
            at -= 1
        return at

    def _action(self, number: int, start: int, header: int, end: int) -> Action:
        lines, codes = self._lines, self._codes
        action = Action(number, "".join(lines[start:header]), lines[header], line_number=header + 1)
        stop = next((at for at in range(header + 1, end) if codes[at][:1] == "["), end)
        if copy := next(filter(None, map(_COPY.fullmatch, codes[header + 1 : stop])), None):
            return replace(action, tail=tuple(lines[header + 1 : end]), copies=integer(copy[1]))
        entries = self._entries(header + 1, stop)
        tail = lines[entries[-1].line_number if entries else header + 1 : end]
        shown, sequence = _as_played(entries)
        self.faults["skipped-frame"] += (entries[at].line_number for at in _others(shown, len(entries)))
        return replace(action, entries=tuple(entries), tail=tuple(tail), shown=shown, sequence=sequence)

    def _entries(self, at: int, stop: int) -> list[Entry]:
        entries: list[Entry] = []
        above: list[Part] = []
        defaults: list[Boxes] = [(), ()]
        boxes = list(defaults)
        while at < stop:
            line, code = self._lines[at], self._codes[at]
            at += 1
            if code.startswith(("clsn1", "clsn2")) and ":" in code and _count_in(code) >= 0:
                box_list, at = self._box_list(at - 1, stop)
                above.append(box_list)
                boxes[box_list.kind] = box_list.boxes
                if box_list.is_default:
                    defaults[box_list.kind] = box_list.boxes
            elif element := _element(code):
                stated = set(map(interpolation_of, above))
                interpolate = tuple(what for what in INTERPOLATIONS if what in stated)
                element = replace(element, interpolate=interpolate, boxes=(boxes[0], boxes[1]))
                entries.append(Entry(tuple(above), line, element, at))
                self._count(frames=1)
                above, boxes = [], list(defaults)
            else:
                above.append(line)
                if code and not is_loop_start(line) and not interpolation_of(line):
                    self.faults["ignored-line"].append(at)
        return entries

    def _box_list(self, header: int, stop: int) -> tuple[BoxList, int]:
        """Also returns the index of the line after it."""
        code, end = self._codes[header], header + 1
        rows, boxes = [], []
        for at in range(end, stop):
            if self._codes[at]:
                if not (corners := corners_in(self._codes[at])):
                    break
                rows.append(("".join(self._lines[end:at]), self._lines[at]))
                boxes.append(box_of(corners))
                end = at + 1
        if len(rows) > _MOST_IN_A_LIST:
            message = f"{len(rows):,} boxes in one list are above the limit of {_MOST_IN_A_LIST:,}"
            raise SpritewrightError(message, self._path, line=header + 1)
        if (count := _count_in(code)) != len(rows):
            self.faults["box-count"].append(header + 1)
        surplus = "".join(above + line for above, line in rows[count:])
        label = int(code[4]) - 1, code[5:12] == "default", self._lines[header]
        return BoxList(*label, tuple(rows[:count]), tuple(boxes[:count]), surplus), end

    def _count(self, frames: int) -> None:
        self._frame_count += frames
        if self._frame_count > Limits.frames:
            Limits.require(self._path, frames=self._frame_count)


def _count_in(code: str) -> int:
    return integer(code.partition(":")[2])


def _others(shown: Sequence[int], count: int) -> list[int]:
    return sorted(set(range(count)).difference(shown))


def _element(code: str) -> Element | None:
    if not code or code[0] not in "-0123456789" or len(fields := code.split(",")) < 5:
        return None
    group, number, x, y, ticks = map(integer, fields[:5])
    flips, blend, scale_x, scale_y, angle = [*fields[5:], *[""] * 5][:5]
    # The game keeps these four in 16 bits.
    sprite = None if group & 0xFFFF == NO_GROUP else (group & 0xFFFF, number & 0xFFFF)
    offset = (x + 0x8000 & 0xFFFF) - 0x8000, (y + 0x8000 & 0xFFFF) - 0x8000
    flip = flip_of(flips.count("h") % 2 == 1, flips.count("v") % 2 == 1)
    mode = found[0] if (found := BLEND.search(blend.upper())) else ""
    return Element(
        sprite, offset, ticks, flip, mode, _decimal(scale_x, 1), _decimal(scale_y, 1), _decimal(angle, 0)
    )


def _decimal(text: str, default: float) -> float:
    if not text or not _DECIMAL.fullmatch(text.strip()):
        return default
    return int(number) if (number := float(text)).is_integer() else number


def _as_played(entries: Sequence[Entry]) -> tuple[tuple[int, ...], Sequenced]:
    """The game passes over elements of no ticks, and over those of -1 unless they are the last."""
    if not entries:
        return (), Sequenced()
    loop, last = loop_entry(entries), len(entries) - 1
    is_held = entries[last].element.ticks == FOR_EVER
    shown = tuple(
        at for at, entry in enumerate(entries) if entry.element.ticks > 0 or (is_held and at == last)
    )
    if not shown:
        return (loop,), Sequenced((replace(entries[loop].element, ticks=1),))
    elements, loop_from = [entries[at].element for at in shown], sum(at < loop for at in shown)
    if loop_from == len(shown):
        # There is nothing to loop over, so the last picture stays.
        elements[-1], loop_from = replace(elements[-1], ticks=FOR_EVER), 0
    return shown, Sequenced(tuple(elements), loop_from)
