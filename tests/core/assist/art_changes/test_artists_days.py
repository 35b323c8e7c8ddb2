"""Random days of work on real frames. Whatever is done, no marker is on a wrong picture without a flag."""

from collections import Counter
from random import Random

import pytest

from spritewright.core.assist.art_changes import matching
from tests.support import art_edits
from tests.support.project_days import score_a_project_day

DAYS = {"sample": 40, "warrior": 30, "glob2": 40, "pet": 15}


@pytest.fixture(scope="module", params=DAYS)
def art(request):
    corpus = None if request.param == "sample" else request.getfixturevalue("corpus")
    return getattr(art_edits, f"{request.param}_clips")(corpus), DAYS[request.param]


def outcomes(clips, days, retouches):
    return sum((art_edits.score_a_day(clips, Random(day), retouches) for day in range(days)), Counter())


def test_with_unchanged_pixels_every_marker_is_on_its_own_picture(art):
    counts = outcomes(*art, ())
    assert counts["right"] > 200
    assert (counts["guessed"], counts["flagged"], counts["wrong"]) == (0, 0, 0)


def test_with_retouching_nearly_all_are_and_none_is_wrong_without_a_flag(art):
    counts = outcomes(*art, art_edits.RETOUCHES)
    found = counts["right"] + counts["guessed"]
    assert found >= 0.95 * (found + counts["flagged"])
    assert counts["right"] >= 0.9 * found
    assert counts["wrong"] == 0


def test_frames_that_were_reworked_almost_beyond_recognition_and_swapped_are_flagged(corpus):
    """On this day an outline is drawn through the soft edges of a series, and two of its frames swap."""
    counts = art_edits.score_a_day(art_edits.glob2_clips(corpus), Random(3193), art_edits.RETOUCHES)
    assert (counts["guessed"] + counts["flagged"], counts["wrong"]) == (2, 0)


def test_whole_series_that_are_copied_swapped_or_replaced_leave_nothing_wrong_without_a_flag(art, tmp_path):
    days = (score_a_project_day(art[0], Random(day), tmp_path / str(day)) for day in range(10))
    counts = sum(days, Counter())
    assert (counts["wrong"], counts["right"] > 100) == (0, True)


def test_leaving_out_the_series_that_are_intact_changes_no_match(monkeypatch):
    clips, left_out = art_edits.sample_clips(), []
    for random in map(Random, range(25)):
        all_series = art_edits.morning(clips, random)
        before = art_edits.files_of(all_series)
        art_edits.work(all_series[:2], random, art_edits.RETOUCHES)
        old, new = (
            {path: picture.pixels for path, picture in side.items()}
            for side in (before, art_edits.files_of(all_series))
        )
        real = matching._intact_sprites
        with monkeypatch.context() as patch:
            patch.setattr(
                matching, "_intact_sprites", lambda *given, real=real: left_out.extend(real(*given)) or set()
            )
            of_everything = matching.match_art(art_edits.reading_of(old), art_edits.reading_of(new))
        assert matching.match_art(art_edits.reading_of(old), art_edits.reading_of(new)) == of_everything
    assert len(left_out) > 50
