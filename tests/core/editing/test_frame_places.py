"""Which frame is which in two versions of an animation."""

import random

import pytest

import spritewright.core as sw
from spritewright.core.editing.frame_places import places_of


def test_frames_are_found_again_after_any_one_edit():
    """Each frame has a duration that says which it is, and is rebuilt so that its identity does not."""
    generator = random.Random(1)
    for _ in range(500):
        before = [sw.Frame(generator.choice(["a", "b", ""]), at + 1) for at in range(generator.randint(2, 7))]
        order = generator.sample(range(len(before)), len(before)) if generator.random() < 0.3 else None
        tracked = [(at, sw.replace(before[at])) for at in order or range(len(before))]
        at = generator.randrange(len(tracked))
        match None if order else generator.choice(["add", "remove", "change"]):
            case "add":
                tracked.insert(at, (None, sw.Frame(generator.choice(["a", "c"]))))
            case "remove":
                del tracked[at]
            case "change":
                tracked[at] = at, sw.replace(generator.choice(before), sprite=before[at].sprite)
        expected = {old: new for new, (old, _) in enumerate(tracked) if old is not None}
        assert places_of(before, [frame for _, frame in tracked]) == expected


@pytest.mark.parametrize(
    ("before", "after", "place"),
    [
        ("a b50 c", "a b80 c b50", 1),
        ("a b50 c b100", "a b100 c b200 d", 1),
        ("a b50 c", "a b80 b50 c", 2),
        ("a b c b a", "a c b b a", 2),
        ("a b50 c", "a b80 c a b50 c", 4),
    ],
)
def test_a_frame_is_known_by_its_neighbours_before_its_duration(before, after, place):
    old, new = ([sw.Frame(it[0], int(it[1:] or 1)) for it in text.split()] for text in (before, after))
    assert places_of(old, new)[1] == place
