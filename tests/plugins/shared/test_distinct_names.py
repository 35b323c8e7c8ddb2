import re

from spritewright.core.formats.report import Report
from spritewright.plugins.shared.distinct_names import DistinctNames, spellable_names, with_repeats_numbered


def test_repeats_are_numbered_around_names_that_are_taken():
    names = DistinctNames(["run-2"])
    assert [names.take("run") for _ in range(3)] == ["run", "run-3", "run-4"]


def test_a_repeat_does_not_take_the_name_of_a_later_entry():
    assert with_repeats_numbered(["run", "run", "run-2"]) == ["run", "run-3", "run-2"]


def test_a_repaired_name_gives_way_to_one_that_was_fine():
    report = Report()
    names = spellable_names(["a:b", "a_b", "", "a_b", "root"], re.compile(":"), "nodes", report, ["root"])
    assert names == ["a_b-2", "a_b", "_", "a_b-3", "root-2"]
    assert len(report.changes) == 1
