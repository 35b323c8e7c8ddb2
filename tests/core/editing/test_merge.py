"""The three-way merge, against a merge of flat tables with one cell for each field."""

import random

import pytest
from msgspec.structs import replace

from spritewright.core.editing.merge import Merge
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import Annotations, NineSlice, Notes
from spritewright.core.model.markers import Point

SPRITES, MARKERS, ANIMATIONS = "ab", ("hand", "foot"), ("run", "jump")
CELLS = {
    **{(path, "pivot"): (None, (0, 0), (1, 2)) for path in SPRITES},
    **{(path, "slice"): (None, NineSlice(0, 0, 0, 0), NineSlice(1, 1, 1, 1)) for path in SPRITES},
    **{(p, name): (None, Point(name, 0, 0), Point(name, 1, 1)) for p in (*SPRITES, "") for name in MARKERS},
    **{(name, "fps"): (5, 10, 20) for name in ANIMATIONS},
    **{(name, "loop"): ("loop", "once", "pingpong") for name in ANIMATIONS},
    **{(name, "frames"): ((), (Frame("a"),), (Frame("a", 50),)) for name in ANIMATIONS},
    ("", "layer"): (None, 0, 2),
}


def annotations_of(table):
    def markers(owner):
        return tuple(table[owner, name] for name in MARKERS if table[owner, name])

    animations = (Animation(n, table[n, "frames"], table[n, "fps"], table[n, "loop"]) for n in ANIMATIONS)
    settings = {} if table["", "layer"] is None else {"layer": table["", "layer"]}
    notes = {path: Notes(table[path, "pivot"], markers(path), table[path, "slice"]) for path in SPRITES}
    return Annotations({}, tuple(animations), markers(""), settings).with_notes(notes)


def in_order(annotations):
    def ordered(markers):
        return tuple(sorted(markers, key=lambda marker: MARKERS.index(marker.name)))

    sprites = {p: replace(notes, markers=ordered(notes.markers)) for p, notes in annotations.sprites.items()}
    return replace(annotations, sprites=sprites, global_markers=ordered(annotations.global_markers))


def merged(base, disk, mine):
    conflicts = []
    return Merge(base, disk).apply(mine, conflicts), conflicts


def test_each_field_is_merged_by_itself_and_each_clash_is_reported_once():
    chance = random.Random(1)
    for _ in range(400):
        base = {cell: chance.choice(values) for cell, values in CELLS.items()}
        disk, mine = (
            base | {cell: chance.choice(CELLS[cell]) for cell in chance.sample(list(CELLS), count)}
            for count in chance.choices((0, 2, 8, len(CELLS)), k=2)
        )
        expected = {cell: disk[cell] if mine[cell] == base[cell] else mine[cell] for cell in CELLS}
        clashes = [owner for owner, f in CELLS if len({side[owner, f] for side in (base, disk, mine)}) == 3]
        result, conflicts = merged(*map(annotations_of, (base, disk, mine)))
        assert in_order(result) == annotations_of(expected)
        assert sorted(c.sprite or c.animation or "" for c in conflicts) == sorted(clashes)


def animated(*names):
    return Annotations(animations=tuple(map(Animation, names)))


def test_animations_come_and_go_on_both_sides_and_follow_whoever_reordered_them():
    for disk, mine in (("acd", "bce"), ("bce", "acd")):
        assert merged(animated(*"abc"), animated(*disk), animated(*mine)) == (animated(*"cde"), [])
    assert merged(animated(*"abc"), animated(*"cba"), animated(*"abc")) == (animated(*"cba"), [])
    assert merged(animated(*"abc"), animated(*"abcd"), animated(*"cba")) == (animated(*"cbad"), [])


def test_an_animation_that_was_edited_here_and_deleted_on_disk_stays():
    mine = Annotations(animations=(Animation("a", fps=3),))
    result, [conflict] = merged(animated("a"), animated(), mine)
    assert (result, conflict.animation) == (mine, "a")


def hands(*xs):
    return Annotations({"a": Notes(markers=tuple(Point("hand", x, 0) for x in xs))})


def test_markers_that_share_a_name_are_merged_one_by_one():
    assert merged(hands(1, 2), hands(5, 2), hands(1, 6)) == (hands(5, 6), [])


@pytest.mark.parametrize(
    ("base", "disk", "mine"), [((1, 2), (2,), (1, 6)), ((1, 2, 3), (1, 2), (2, 3)), ((1, 2), (5, 2), (2,))]
)
def test_markers_that_share_a_name_clash_as_a_whole_once_their_number_changes(base, disk, mine):
    result, [conflict] = merged(hands(*base), hands(*disk), hands(*mine))
    assert (result, conflict.marker) == (hands(*mine), "hand")
