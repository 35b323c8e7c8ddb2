from spritewright.editor.timeline.track import Track

TRACK = Track([100, 1, 200], start=10, per_ms=0.5, narrowest=12)


def test_frames_are_as_wide_as_they_last_but_never_too_narrow_to_click():
    assert TRACK.edges == [10, 60, 72, 172]
    assert [TRACK.position_at(x) for x in (9, 10, 60, 171, 172)] == [None, 0, 1, 2, None]


def test_a_drop_goes_to_the_nearest_gap():
    assert [TRACK.nearest_gap(x) for x in (0, 34, 36, 70, 999)] == [0, 0, 1, 2, 3]
