"""Pairing pictures whose pixels are the same."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from difflib import SequenceMatcher

from spritewright.core.assist.art_changes.pairing import Pairing
from spritewright.core.assist.art_changes.placement import Group, by_placement
from spritewright.core.assist.art_changes.record import Content
from spritewright.core.assist.art_changes.series import looks_like_backup
from spritewright.core.model.atlas import sprite_name

_MOST_VOTES = 16
"""A picture that occurs in more series than this is no evidence of where a series went."""


def pair_equal_pictures(pairing: Pairing) -> None:
    """Looks for each picture in its own series first, then where its series went, and then anywhere."""
    wanted, known = _wanted(pairing), set(pairing.old_content.values())
    targets = _targets(pairing, wanted)
    old_series, new_series = pairing.old.series, pairing.new.series
    taken_over = {new for old, new in targets.items() if old != new}

    def target(path: str) -> str | None:
        return targets.get(old_series[path])

    def known_target(path: str) -> str | None:
        """The series to search first. An unrecorded target may be a backup, so it waits for round two."""
        is_certain = target(path) in pairing.old.members or old_series[path] in taken_over
        return target(path) if is_certain else old_series[path]

    def take(old: str, new: str) -> None:
        """Pairs the two, unless the new one may be a backup of a frame that was repainted in place."""
        has_left = new_series[new] != old_series[old] and new not in pairing.records
        is_replaced = pairing.is_free(old) and pairing.shown.get(old) not in known
        if has_left and (
            is_replaced or (old_series[old] in pairing.new.members and looks_like_backup(old, new))
        ):
            pairing.twins[old] = new
            wanted.pop(old, None)
        else:
            pairing.pair(old, new)

    _pair_groups(pairing, _groups(pairing, wanted, known_target, new_series.get), take)
    _pair_groups(pairing, _groups(pairing, wanted, target, new_series.get), take)
    # A blank frame has nothing by which it could be known in another series.
    drawn = {path: content for path, content in wanted.items() if content[0]}
    _pair_groups(pairing, _groups(pairing, drawn, lambda _: None, lambda _: None), take)


def _wanted(pairing: Pairing) -> dict[str, Content]:
    """The pixels to look for, by old path: those of a saved guess if they still exist, or else its own."""
    waiting = {path: doubt for path, doubt in pairing.doubts.items() if path not in pairing.were_gone}
    present = set(pairing.shown.values())
    return pairing.old_content | {path: doubt for path, doubt in waiting.items() if doubt in present}


def _targets(pairing: Pairing, wanted: dict[str, Content]) -> dict[str, str]:
    """For each old series, the new one that has most of its pictures."""
    homes: defaultdict[Content, set[str]] = defaultdict(set)
    for path, content in pairing.shown.items():
        homes[content].add(pairing.new.series[path])
    pictures = {
        series: {wanted[path] for path in members if path in wanted and wanted[path][0]}
        for series, members in pairing.old.members.items()
    }
    targets = {}
    for series, contents in pictures.items():
        votes: Counter[str] = Counter()
        for content in contents:
            if len(found := homes.get(content, set())) <= _MOST_VOTES:
                votes.update(found)
        if votes:
            most = max(votes.values())
            targets[series] = _closest_name(series, [name for name in votes if votes[name] == most], pairing)

    def only_shares_frames(series: str, target: str) -> bool:
        """Whether the target is a series that has stayed, and had all of those pictures already."""
        return (
            target != series
            and targets.get(target) == target
            and not any(target in homes.get(content, ()) for content in pictures[series] - pictures[target])
        )

    return {series: target for series, target in targets.items() if not only_shares_frames(series, target)}


def _closest_name(series: str, names: list[str], pairing: Pairing) -> str:
    """Of several series with equal votes, the one that `series` was most likely renamed to."""

    def closeness(name: str) -> tuple[bool, bool, float, str]:
        is_new, is_backup = name not in pairing.old.members, looks_like_backup(series, name)
        return is_new, not is_backup, SequenceMatcher(None, series, name).ratio(), name

    return series if series in names else names[0] if len(names) == 1 else max(names, key=closeness)


def _groups(
    pairing: Pairing,
    wanted: dict[str, Content],
    old_scope: Callable[[str], Hashable],
    new_scope: Callable[[str], Hashable],
) -> list[Group]:
    """The pictures without a pair that are equal and in the same scope."""
    groups: dict[Hashable, Group] = {}
    for path in pairing.waiting():
        if path in wanted:
            groups.setdefault((wanted[path], old_scope(path)), ([], []))[0].append(path)
    for path in pairing.new.position if groups else ():
        if path not in pairing.owners and (group := groups.get((pairing.shown.get(path), new_scope(path)))):
            group[1].append(path)
    return by_placement(pairing, [group for group in groups.values() if group[1]])


def _pair_groups(pairing: Pairing, groups: list[Group], take: Callable[[str, str], None]) -> None:
    """Equal pictures are told apart as a diff tells equal lines apart: by order, and by their neighbours."""
    uneven = []
    for olds, news in groups:
        if len(olds) == len(news) == 1:
            take(olds[0], news[0])
            continue
        present = [path for path in olds if path not in pairing.were_gone]
        olds = present if len(present) >= len(news) else olds
        if set(olds) == set(news):
            for path in olds:
                take(path, path)
        elif len(olds) == len(news):
            for old, new in zip(olds, news, strict=True):
                take(old, new)
        else:
            uneven.append((olds, news))
    choices = {old: allowed for olds, news in uneven for allowed in [set(news)] for old in olds}
    ordered = [path for path in pairing.waiting() if path in choices] if choices else []
    for path in ordered:
        # The start of a series is a neighbour that never moves.
        if path in choices[path] and pairing.old.position[path] == pairing.new.position[path] == 0:
            take(path, path)
    for step, paths in ((1, ordered), (-1, reversed(ordered))):
        for old in paths:
            neighbour = pairing.pairs.get(pairing.old.beside(old, -step) or "")
            place = neighbour and pairing.new.beside(neighbour, step)
            if place and place in choices[old] and pairing.is_free(place) and old not in pairing.pairs:
                take(old, place)
    for olds, news in uneven:
        for path in olds:
            if path in choices[path] and path not in pairing.pairs and pairing.is_free(path):
                take(path, path)
        _pair_rest(pairing, olds, news, take)


def _pair_rest(
    pairing: Pairing, olds: Iterable[str], news: list[str], take: Callable[[str, str], None]
) -> None:
    """Pairs what is left of a group: by file name where that was kept, else in order, with backups last."""
    waiting = [path for path in olds if path not in pairing.pairs and path not in pairing.twins]
    free = sorted(filter(pairing.is_free, news), key=lambda path: looks_like_backup("", path))
    by_name = {sprite_name(path): path for path in reversed(free)}
    unnamed = []
    for old in waiting:
        if new := by_name.pop(sprite_name(old), None):
            take(old, new)
        else:
            unnamed.append(old)
    for old, new in zip(unnamed, filter(pairing.is_free, free), strict=False):
        take(old, new)
