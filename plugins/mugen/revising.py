"""The text of an `.air` with other actions, in which all that has not changed is as it was typed."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core import Report
from spritewright.plugins.mugen.air import (
    FOR_EVER,
    Action,
    Air,
    Box,
    Boxes,
    BoxList,
    Element,
    Entry,
    Part,
    Sequenced,
    corners_in,
    interpolation_of,
    is_copy,
    is_loop_start,
    loop_entry,
)
from spritewright.plugins.mugen.syntax import code_of, integer
from spritewright.plugins.shared.pairing import pair_up

_NOTHING = Sequenced((Element(),))
_REQUIRED_FIELDS = 5
_FIRST_DECIMAL = 7
"""The field at which the two scales and the angle begin."""


class Wanted(Struct, frozen=True):
    """An action as it should be. `source` is the number of the one that it is an alias of."""

    number: int
    sequence: Sequenced
    source: int | None = None


class _Slot(Struct):
    """An element on its way into the text. `origin` is the index of the entry that it was, if any."""

    element: Element
    origin: int | None
    above: list[Part]
    is_shown: bool = True


class _Section(Struct, frozen=True):
    """An action to write under `number`: what it was, and what it becomes unless it is a duplicate."""

    number: int
    old: Action
    new: Wanted | None = None


def revised(air: Air, wanted: Sequence[Wanted], report: Report) -> str:
    sections, numbers = _sections(air, wanted, report), {new.number for new in wanted}
    end, texts = air.line_end, [air.preamble]
    for at, section in enumerate(sections):
        old, new = section.old, section.new
        is_added = not old.line_number
        if is_added and texts[-1][:-1].rpartition("\n")[2].strip():
            texts.append(end)
        header = old.header if old.number == section.number else _renumbered(old.header, section.number)
        following = sections[at + 1].number if at + 1 < len(sections) else None
        body = _body(old, new, following, numbers, end, report) if new else _as_typed(old)
        texts.append(old.comments + header + body + (end if is_added and following is not None else ""))
    text = "".join(texts)
    # A file of no bytes would pass for one that is still being written.
    return (text.removesuffix(end) if air.lacks_last_end else text) or end


def _sections(air: Air, wanted: Sequence[Wanted], report: Report) -> list[_Section]:
    """Each action to write, with the one that it was.

    A duplicate, which the game ignores, must stay behind the action that hides it, and go when that does.
    """
    first = air.first_actions()
    olds = list(first.values())
    pairs = pair_up(
        [Wanted(old.number, old.sequence) for old in olds],
        [new if new.source is None else replace(new, sequence=Sequenced()) for new in wanted],
        (
            lambda it: (it.number, _pictures(it)),
            lambda it: it.sequence if it.sequence.elements else it.number,
            lambda it: it.number,
            _pictures,
        ),
    )
    places = {olds[old].number: new for old, new in pairs.items()}
    duplicates, place = defaultdict(list), -1
    for action in air.actions:
        if first[action.number] is action:
            place = places.get(action.number, place)
        elif action.number in places:
            duplicates[max(place, places[action.number])].append(action)
        else:
            report.change("the ignored duplicates of removed actions are removed too", str(action.number))
    were = {new: olds[old] for old, new in pairs.items()}
    sections = []
    for at, new in enumerate(wanted):
        old = were.get(at) or Action(new.number, "", f"[Begin Action {new.number}]{air.line_end}")
        sections.append(_Section(new.number, old, new))
        sections += (_Section(wanted[places[action.number]].number, action) for action in duplicates[at])
    return sections


def _pictures(action: Wanted) -> Hashable:
    return tuple(element.sprite for element in action.sequence.elements)


def _as_typed(action: Action) -> str:
    return "".join(map(str, (*action.entries, *action.tail)))


def _renumbered(line: str, number: int) -> str:
    return re.sub(r"(?i)(action )( *)[^\]\s;]*", rf"\g<1>\g<2>{number}", line, count=1)


def _body(
    old: Action, new: Wanted, following: int | None, numbers: set[int], end: str, report: Report
) -> str:
    """The text under a header. Without elements, an action would play the `following` one."""
    sequence = new.sequence
    if old.copies is not None and new.source is not None:
        is_same = old.copies == new.source
        return "".join(_renumbered(it, new.source) if is_copy(it) and not is_same else it for it in old.tail)
    if old.copies is not None:
        if not sequence.elements and (old.copies == new.number or old.copies not in numbers):
            return _as_typed(old)
        # What stood beside the copy was ignored, and must not come to life.
        old = replace(old, tail=tuple(f";{it}" if code_of(it) else it for it in old.tail if not is_copy(it)))
    if new.source is not None and new.source == following and not old.entries:
        return _as_typed(old)
    if new.source is not None:
        report.change("aliases are written as actions of their own", str(new.number))
    if not sequence.elements and following not in (None, new.number):
        report.change("an empty action would play the next one, so it gets a blank frame", str(new.number))
        sequence = _NOTHING
    if sequence == old.sequence:
        return _as_typed(old)
    slots = _slots(old, sequence.elements)
    if sum(not slot.is_shown for slot in slots) < len(old.entries) - len(old.shown):
        report.change("frames that the game passed over are removed with those beside them", str(new.number))
    _place_loop_start(old, slots, sequence.loop_from, end)
    for kind in range(2):
        _place_defaults(old, slots, kind)
        _state_boxes(slots, kind, end)
    return "".join(_entry_text(old, slot, end) for slot in slots) + "".join(old.tail)


def _origins(olds: Sequence[Element], news: Sequence[Element]) -> dict[int, int]:
    """Indexes of `olds` by those of `news`. Equal ends pair first, since elements often repeat."""
    shorter = min(len(olds), len(news))
    head = next((at for at in range(shorter) if olds[at] != news[at]), shorter)
    tail = next((at for at in range(shorter - head) if olds[-1 - at] != news[-1 - at]), shorter - head)
    likenesses: tuple[Callable[[tuple[int, Element]], Hashable], ...] = (
        lambda it: it,
        lambda it: it[1],
        lambda it: (it[0], it[1].sprite),
        lambda it: it[1].sprite,
        lambda it: it[0],
    )
    new_middle, old_middle = (list(enumerate(it[head : len(it) - tail])) for it in (news, olds))
    origins = {head + new: head + old for new, old in pair_up(new_middle, old_middle, likenesses).items()}
    origins |= {at: at for at in range(head)}
    return origins | {len(news) - 1 - at: len(olds) - 1 - at for at in range(tail)}


def _slots(old: Action, elements: Sequence[Element]) -> list[_Slot]:
    """The elements to write. One that the game passes over stays before the element that it came before."""

    def passed_over(start: int, stop: int) -> Iterator[_Slot]:
        for at in range(start, stop):
            yield _Slot(old.entries[at].element, at, list(old.entries[at].above), is_shown=False)

    origins, slots = _origins(old.sequence.elements, elements), list[_Slot]()
    for at, element in enumerate(elements):
        if (position := origins.get(at)) is None:
            slots.append(_Slot(element, None, []))
        else:
            origin = old.shown[position]
            slots += passed_over(old.shown[position - 1] + 1 if position else 0, origin)
            slots.append(_Slot(element, origin, list(old.entries[origin].above)))
    if old.shown and elements and elements[-1].ticks != FOR_EVER:
        slots += passed_over(old.shown[-1] + 1, len(old.entries))
    return slots


def _place_loop_start(old: Action, slots: Sequence[_Slot], loop_from: int, end: str) -> None:
    stated = loop_entry([Entry(tuple(slot.above), "", slot.element) for slot in slots])
    if sum(slot.is_shown for slot in slots[:stated]) == loop_from:
        return
    for slot in slots:
        slot.above = [part for part in slot.above if not is_loop_start(part)]
    if loop_from:
        typed = (part for entry in old.entries for part in entry.above if is_loop_start(part))
        [slot for slot in slots if slot.is_shown][loop_from].above.insert(0, next(typed, f"Loopstart{end}"))


def _lists(parts: Sequence[Part], kind: int) -> dict[int, BoxList]:
    """The lists of boxes of one kind, by their indexes."""
    return {at: part for at, part in enumerate(parts) if isinstance(part, BoxList) and part.kind == kind}


def _place_defaults(old: Action, slots: Sequence[_Slot], kind: int) -> None:
    """Keeps each default above the elements that it applied to, with the boxes that most now have."""
    places = {slot.origin: at for at, slot in enumerate(slots)}
    scopes: list[tuple[BoxList, list[int]]] = []
    for origin, entry in enumerate(old.entries):
        scopes += ((it, []) for it in _lists(entry.above, kind).values() if it.is_default)
        if scopes:
            scopes[-1][1].append(origin)
    for default, origins in scopes:
        if not (kept := [origin for origin in origins if origin in places]):
            continue
        users = (
            it for it in kept if all(own.is_default for own in _lists(old.entries[it].above, kind).values())
        )
        votes = Counter(slots[places[origin]].element.boxes[kind] for origin in users)
        boxes = max([default.boxes, *votes], key=lambda boxes: votes[boxes])
        home, place = places.get(origins[0]), min(places[origin] for origin in kept) if origins[0] else 0
        index = 0
        if home is not None:
            index = next(at for at, part in enumerate(slots[home].above) if part is default)
            del slots[home].above[index]
        slots[place].above.insert(index if home == place else 0, _with_boxes(default, boxes))


def _state_boxes(slots: Sequence[_Slot], kind: int, end: str) -> None:
    """Changes, adds or removes each element's own list of boxes, where it would get others than it should."""
    default: Boxes = ()
    for slot in slots:
        lists, boxes = _lists(slot.above, kind), slot.element.boxes[kind]
        default = next((it.boxes for it in reversed(lists.values()) if it.is_default), default)
        at, last = next(reversed(lists.items()), (0, None))
        if boxes == (last.boxes if last else default):
            continue
        if last is None or last.is_default:
            slot.above.append(_with_boxes(BoxList(kind, False, f"Clsn{kind + 1}: 0{end}"), boxes))
        elif not boxes and not default and len(lists) == 1:
            del slot.above[at]
        else:
            slot.above[at] = _with_boxes(last, boxes)


def _with_boxes(old: BoxList, boxes: Boxes) -> BoxList:
    if boxes == old.boxes:
        return old
    end = "\r\n" if old.header.endswith("\r\n") else "\n"
    indent = old.rows[0][1].removesuffix(old.rows[0][1].lstrip()) if old.rows else "  "
    origins = pair_up(boxes, old.boxes, (lambda box: box, lambda box: None))
    rows = []
    for at, box in enumerate(boxes):
        if (origin := origins.get(at)) is None:
            rows.append(("", f"{indent}Clsn{old.kind + 1}[{at}] = {', '.join(map(str, box))}{end}"))
            continue
        above, line = old.rows[origin]
        line = line if origin == at else re.sub(r"^([^=\[]*\[)[0-9]+", rf"\g<1>{at}", line)
        rows.append((above, line if box == old.boxes[origin] else _box_line(line, box)))
    label, _, count = old.header.partition(":")
    header = (
        old.header if len(boxes) == integer(count) else f"{label}:{_with_fields(count, {0: str(len(boxes))})}"
    )
    return replace(old, header=header, rows=tuple(rows), boxes=boxes)


def _box_line(line: str, box: Box) -> str:
    """Any two opposite corners will do, so those that were typed are kept."""
    typed, (left, top, right, bottom) = corners_in(code_of(line)) or [0] * 4, box
    x1, x2 = (right, left) if typed[0] > typed[2] else (left, right)
    y1, y2 = (bottom, top) if typed[1] > typed[3] else (top, bottom)
    changes = {at: str(number) for at, number in enumerate((x1, y1, x2, y2)) if number != typed[at]}
    label, _, numbers = line.partition("=")
    return f"{label}={_with_fields(numbers, changes)}"


def _entry_text(old: Action, slot: _Slot, end: str) -> str:
    element, fields = slot.element, _fields(slot.element)
    if slot.origin is None:
        before, line = Element(), "{},{}, {},{}, {}".format(*fields) + end
        typed = [*fields[:_REQUIRED_FIELDS], *_fields(before)[_REQUIRED_FIELDS:]]
    else:
        before, line = old.entries[slot.origin].element, old.entries[slot.origin].line
        typed = _fields(before)
    above = [part for part in slot.above if interpolation_of(part) in (None, *element.interpolate)]
    above += (f"Interpolate {it.title()}{end}" for it in element.interpolate if it not in before.interpolate)
    changes = {at: field for at, field in enumerate(fields) if field != typed[at]}
    if element.sprite and not before.sprite and slot.origin is not None:
        changes[1] = fields[1]
    if changes and max(changes) >= _FIRST_DECIMAL:
        # MUGEN takes an empty scale for 0.
        present = code_of(line).split(",")
        gaps = (at for at in range(_FIRST_DECIMAL, max(changes)) if not "".join(present[at : at + 1]).strip())
        changes |= {at: fields[at] for at in gaps}
    return "".join(map(str, above)) + _with_fields(line, changes)


def _fields(element: Element) -> list[str]:
    """The fields of an element's line."""
    whole = (*(element.sprite or (-1, 0)), *element.offset, element.ticks)
    numbers = element.scale_x, element.scale_y, element.angle
    decimals = (f"{Decimal(repr(number)).normalize():f}" for number in numbers)
    return [*map(str, whole), element.flip.upper(), element.blend, *decimals]


def _with_fields(text: str, changes: dict[int, str]) -> str:
    """Replaces some of the fields between commas, and keeps the spaces round them and any comment."""
    if not changes:
        return text
    code = text.partition(";")[0].rstrip()
    fields = code.split(",")
    fields += [" "] * (max(changes) + 1 - len(fields))
    for at, new in changes.items():
        before, typed, after = fields[at].partition(fields[at].strip() or "\n")
        fields[at] = before + new + after if typed else fields[at] + new
    while not fields[-1].strip() and len(fields) > _REQUIRED_FIELDS:
        fields.pop()
    return ",".join(fields) + text[len(code) :]
