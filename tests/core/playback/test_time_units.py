from spritewright.core.collisions.frame_data import FrameData
from spritewright.core.playback.time_units import MILLISECONDS, TICKS


def test_whole_ticks_read_back_whole_and_other_durations_show_their_fraction():
    assert [TICKS.number(TICKS.to_ms(count)) for count in range(1, 200)] == [str(n) for n in range(1, 200)]
    assert [TICKS.text(ms) for ms in (1000 / 60, 100, 125)] == ["1 tick", "6 ticks", "7.5 ticks"]


def test_a_drag_snaps_to_steps_and_never_to_nothing():
    assert [TICKS.snapped(ms) for ms in (-40, 55)] == [1000 / 60, 50]
    assert [MILLISECONDS.snapped(ms) for ms in (0, 53)] == [5, 55]


def test_frame_data_is_told_in_either_unit():
    timing = FrameData(66.667, 50, 0, 16.667, ((66.667, 116.667),))
    assert timing.text(TICKS) == "start-up 4 ticks, active 3 ticks, recovery 1 tick"
    assert timing.text() == "start-up 66.7 ms, active 50 ms, recovery 16.7 ms"
