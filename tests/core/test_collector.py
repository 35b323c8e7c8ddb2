import gc

from spritewright.core.collector import collector_paused


def test_a_pause_that_ends_just_as_another_starts_leaves_the_collector_on(monkeypatch):
    """The second thread sees the collector off, and the first turns it on before the second goes on."""
    first = collector_paused()
    first.__enter__()

    def seen_off_as_the_first_ends():
        first.__exit__(None, None, None)
        return False

    with monkeypatch.context() as patch:
        patch.setattr(gc, "isenabled", seen_off_as_the_first_ends)
        with collector_paused():
            pass
    was_left_on = gc.isenabled()
    gc.enable()
    assert was_left_on


def test_a_collector_that_the_host_turned_off_stays_off():
    gc.disable()
    with collector_paused():
        pass
    was_turned_on = gc.isenabled()
    gc.enable()
    assert not was_turned_on
