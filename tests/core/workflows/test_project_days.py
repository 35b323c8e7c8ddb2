"""Whatever is done to whole series of real frames, no marker or animation is wrong without a flag."""

from collections import Counter
from random import Random

import pytest

from tests.support import art_edits
from tests.support.project_days import score_a_project_day

DAYS = {"sample": 48, "warrior": 12, "glob2": 24, "pet": 6, "labelled": 12}


@pytest.mark.parametrize("art", DAYS)
def test_nothing_is_wrong_without_a_flag_and_most_is_right(art, request, tmp_path):
    corpus = None if art == "sample" else request.getfixturevalue("corpus")
    clips, counts, wrong = getattr(art_edits, f"{art}_clips")(corpus), Counter(), {}
    for day in range(DAYS[art]):
        scores = score_a_project_day(clips, Random(f"{art} {day}"), tmp_path / str(day))
        counts += scores
        if scores["wrong"]:
            wrong[day] = [key[1:] for key in scores if key[0] == "wrong"]
    assert not wrong
    assert counts["right"] >= 0.8 * (counts["right"] + counts["flagged"])
