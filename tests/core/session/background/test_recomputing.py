import threading

import pytest

from spritewright.core.errors import SpritewrightError
from spritewright.core.session.background.recomputing import Recomputed, or_its_error
from tests.support.background import run_out, strict_jobs, wait_for_result


class Doubler:
    """Doubles `number`, once `gate` is open."""

    def __init__(self, reports_progress=False, **options):
        self.number, self.started, self.taken = 1, [], []
        self.gate, self.jobs, self._reports_progress = threading.Event(), strict_jobs(), reports_progress
        self.result = Recomputed(
            self.jobs, "lane", lambda: (self.number,), self.prepare, self.taken.append, **options
        )

    def prepare(self):
        number = self.number
        self.started.append(number)

        def compute(progress):
            self.gate.wait()
            if self._reports_progress:
                progress("Doubling", 0, 1)
            return number * 2

        return compute

    def finish(self):
        self.gate.set()
        run_out(self.jobs, self.result.update)


@pytest.mark.parametrize(("reports_progress", "taken"), [(False, [2, 8]), (True, [8])])
def test_inputs_that_change_during_a_job_start_only_one_more(reports_progress, taken):
    doubler = Doubler(reports_progress)
    for doubler.number in (1, 2, 3, 4):
        doubler.result.update()
    assert not doubler.result.is_current
    doubler.finish()
    assert (doubler.started, doubler.taken) == ([1, 4], taken)
    assert (doubler.result.value, doubler.result.is_current) == (8, True)


def test_nothing_starts_while_it_may_not_or_before_the_inputs_have_rested():
    held, resting = Doubler(), Doubler(quiet_seconds=3600)
    held.result.update(may_start=False)
    resting.result.update()
    assert held.started == resting.started == []


def test_a_failure_is_reported_once_and_new_inputs_are_tried():
    doubler = Doubler()
    doubler.number = None
    with pytest.raises(TypeError):
        doubler.finish()
    doubler.finish()
    doubler.number = 5
    doubler.finish()
    assert (doubler.started, doubler.result.value) == ([None, 5], 10)


def test_bad_input_can_be_the_value():
    def refuse(_):
        raise SpritewrightError("too small")

    assert str(or_its_error(refuse)(None)) == "too small"


def test_a_job_that_is_held_back_begins_afterwards():
    jobs, results = strict_jobs(), []
    with jobs.held_back():
        jobs.start("held", lambda _: "done", results.append)
        assert jobs.is_busy("held")
        assert "held" not in [thread.name for thread in threading.enumerate()]
        assert not jobs.run_pending()
    run_out(jobs)
    assert results == ["done"]


@pytest.mark.parametrize(("keeps_result", "expected"), [(False, []), (True, ["done"])])
def test_a_job_that_is_cancelled_after_its_work_has_ended_gives_no_result(keeps_result, expected):
    jobs, results = strict_jobs(), []
    jobs.start("lane", lambda _: "done", results.append, keeps_result=keeps_result)
    wait_for_result(jobs)
    jobs.cancel("lane")
    run_out(jobs)
    assert results == expected


@pytest.mark.parametrize("when", ["before it begins", "after its work has ended"])
def test_a_cancelled_value_waits_to_be_resumed(when):
    doubler = Doubler()
    doubler.gate.set()
    with doubler.jobs.held_back():
        doubler.result.update()
        if when == "before it begins":
            doubler.jobs.cancel("lane")
    wait_for_result(doubler.jobs)
    doubler.jobs.cancel("lane")
    doubler.finish()
    assert (doubler.started, doubler.taken, doubler.result.is_cancelled) == ([1], [], True)
    doubler.result.resume()
    doubler.finish()
    assert doubler.taken == [2]
