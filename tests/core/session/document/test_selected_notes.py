from collections import Counter
from random import Random

import pytest

from spritewright.core.model.annotations import Annotations, NineSlice, Notes
from spritewright.core.model.markers import Circle, Point, keyed
from spritewright.core.session.document.selected_notes import SelectedNotes


def random_notes(random):
    def marker():
        name, x = random.choice("ab"), random.randint(0, 1)
        values = random.choice([(), (("hard", 1),), (("hard", True),)])
        return Point(name, x, 0, values) if name == "a" else Circle(name, x, 0, 2, values)

    markers = tuple(marker() for _ in range(random.randint(0, 3)))
    return Notes(random.choice([None, (1, 1)]), markers, random.choice([None, NineSlice(1, 1, 1, 1)]))


@pytest.mark.parametrize("seed", range(30))
def test_the_summary_is_that_of_looking_at_each_sprite(seed):
    random = Random(seed)
    annotations = Annotations(
        {f"{number}.png": random_notes(random) for number in range(6)},
        global_markers=(Point("pivot", 3, 3),) * (seed % 2),
    )
    paths = random.sample([f"{number}.png" for number in range(8)], random.randint(0, 6))
    keys = ("a", 0), ("b", 1)
    summary, own = SelectedNotes(annotations, paths), [keyed(annotations.notes(p).markers) for p in paths]
    chosen = [markers[key] for markers in own for key in keys if key in markers]

    assert set(summary.pivots) == set(map(annotations.stated_pivot, paths))
    assert set(summary.slices) == {annotations.notes(path).slice for path in paths}
    assert summary.census == {
        key: (marker.type, sum(key not in other for other in own))
        for markers in own
        for key, marker in markers.items()
    }
    assert Counter(summary.markers(keys)) == Counter(chosen)
    for field in "x", "radius", "type":
        found = [getattr(marker, field, None) for marker in chosen]
        assert summary.common(keys, field) == (found[0] if len(set(found)) == 1 else None)
    assert set(map(repr, summary.values(keys))) == {repr(marker.values) for marker in chosen}
