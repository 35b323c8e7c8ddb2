"""Where pictures are found again. Each letter stands for a picture, and `_` for a blank one."""

import numpy as np
import pytest

from spritewright.core.assist.art_changes.landmarks import landmark_shift
from spritewright.core.assist.art_changes.looks import look_of
from spritewright.core.assist.art_changes.matching import match_art
from spritewright.core.assist.art_changes.recording import record_of
from spritewright.core.assist.art_changes.series import place_in_series
from tests.support.art_edits import reading_of
from tests.support.loose_art import framed, noise, solid
from tests.support.poses import picture, series


def matched(before, after):
    return match_art(reading_of(before), reading_of(after))


def places(before, after):
    """For each old frame its new number, `-` if it is gone, and the guess's number with `?` if unsure."""
    match = matched(series(before), series(after))

    def place(path):
        if guess := match.missing.get(path):
            return f"{place_in_series(guess)[1]}?"
        return "-" if path in match.missing else str(place_in_series(match.place(path))[1])

    return " ".join(map(place, series(before)))


def recoloured(images, order=(2, 0, 1, 3)):
    return {path: pixels[..., order] for path, pixels in images.items()}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("ABC", "ABC", "0 1 2"),
        ("ABC", "AXYBC", "0 3 4"),
        ("ABC", "AC", "0 - 1"),
        ("ABC", "CAB", "1 2 0"),
        ("AAB", "XAAB", "1 2 3"),
        ("ABAC", "XYABAC", "2 3 4 5"),
        ("ABAC", "BAC", "- 0 1 2"),
        ("AB", "AAB", "0 2"),
        ("A_B_C", "AB_C", "0 - 1 2 3"),
        ("__A", "X__A", "1 2 3"),
        ("AAB", "AXB", "0 1 2"),
    ],
)
def test_equal_pixels_are_sure_and_equal_pictures_keep_their_order(before, after, expected):
    assert places(before, after) == expected


def test_retouched_pictures_are_found_in_any_order():
    assert places("ABC", "abc") == "0 1 2"
    assert places("ABCD", "dcab") == "2 3 1 0"
    assert places("AABC", "Xaac") == "1 2 - 3"


def test_a_redrawn_frame_keeps_its_path_and_is_only_unsure_among_frames_that_moved():
    assert places("ABC", "AXC") == "0 1 2"
    assert places("ABC", "AXCY") == "0 1 2"
    assert places("ABC", "YAXC") == "1 2? 3"
    assert places("ABC", "AAC") == "0 1? 2", "B may have been deleted, and A held"


@pytest.mark.parametrize("copy", ["old/run_1.png", "run_1_backup.png", "run_1 (1).png", "sword.png"])
@pytest.mark.parametrize(("repaint", "missing"), [("b", {}), ("X", {"run_1.png": "run_1.png"})])
def test_a_copy_by_any_name_does_not_take_the_place_of_a_repainted_frame(copy, repaint, missing):
    match = matched(series("ABC"), series(f"A{repaint}C") | {copy: picture("B")})
    assert (match.moved, match.missing) == ({}, missing)


def test_a_series_that_was_copied_and_redrawn_shorter_leaves_nothing_on_the_copy():
    match = matched(series("ABCD"), series("XY") | series("ABCD", "keep"))
    assert (match.moved, len(match.missing), all(match.missing.values())) == ({}, 4, True)


def test_a_series_that_is_gone_is_not_found_in_one_that_shares_a_frame_with_it():
    match = matched(series("ABCD"), series("AXYZ", "attack"))
    assert (match.moved, match.missing) == ({}, dict.fromkeys(series("ABCD"), ""))


def test_a_series_that_is_gone_is_unsure_between_two_copies():
    match = matched(series("AB"), series("AB", "dash") | series("AB", "spare"))
    assert (match.moved, len(match.missing), all(match.missing.values())) == ({}, 2, True)


def test_twins_that_are_both_recoloured_each_stay_where_they_are():
    red, blue = series("ABC", "red"), recoloured(series("ABC", "blue"))
    match = matched(red | blue, recoloured(red, (2, 1, 0, 3)) | recoloured(blue, (1, 0, 2, 3)))
    assert (match.moved, match.missing) == ({}, {})


def test_a_series_that_was_enlarged_and_mirrored_is_found_in_any_order():
    after = {path: pixels[:, ::-1].repeat(3, 0).repeat(3, 1) for path, pixels in series("CAB").items()}
    match = matched(series("ABC"), after)
    assert [match.place(path) for path in series("ABC")] == ["run_1.png", "run_2.png", "run_0.png"]
    assert {(drift.scale, drift.flip) for drift in match.changed.values()} == {(3, "h")}


def test_nor_does_a_backup_of_the_whole_series_while_a_frame_is_inserted():
    match = matched(series("ABC"), series("Xabc") | series("ABC", "old/run"))
    assert match.moved == {f"run_{at}.png": f"run_{at + 1}.png" for at in range(3)}


def test_series_that_change_names_take_their_shared_and_blank_frames_along():
    before = series("AB_", "one") | series("AC_", "two")
    match = matched(before, series("XYZ", "one") | series("AB_", "two") | series("AC_", "three"))
    names = {"one": "two", "two": "three"}
    assert match.moved == {path: names[path[:3]] + path[3:] for path in before}


def test_a_deleted_blank_frame_does_not_turn_up_in_another_series():
    assert matched(series("AB_"), series("AB") | series("X_", "jump")).missing == {"run_2.png": ""}


def test_a_ball_is_known_by_its_place_also_when_all_of_it_moved():
    def balls(*lefts):
        return {f"b_{at}": framed(solid(3, 3, 255), left, 0, 9 - left, 0) for at, left in enumerate(lefts)}

    assert matched(balls(1, 2, 3), balls(3, 1, 2)).moved == {"b_0": "b_1", "b_1": "b_2", "b_2": "b_0"}
    assert matched(balls(1, 2, 3), balls(2, 3, 4)).moved == {}
    assert matched(balls(1, 2, 5), balls(7, 3, 4)).moved == {"b_0": "b_1", "b_1": "b_2", "b_2": "b_0"}


def test_landmarks_from_a_window_of_large_art_are_found_in_the_whole():
    art = np.kron(noise(60, 60) // 128 * 255, np.ones((3, 3, 1), np.uint8))
    look = look_of(framed(art[7:], 5, 0, 0, 0))
    assert landmark_shift(record_of(look_of(art)), record_of(look), look[1]) == (5, -7)


def test_a_retouched_series_does_not_move_into_another_that_shares_a_frame_with_it():
    before = series("ABC", "attack") | series("DAE", "idle")
    match = matched(before, series("abc", "attack") | series("XdAe", "idle"))
    assert match.moved == {f"idle_{at}.png": f"idle_{at + 1}.png" for at in range(3)}


def test_a_retouched_frame_is_not_taken_for_a_new_one_with_its_pose_elsewhere_on_the_canvas():
    jumping = np.roll(picture("B"), -3, axis=0)
    match = matched(series("ABC"), series("AbC") | {"run_3.png": jumping})
    assert (match.moved, match.missing, match.added) == ({}, {}, ("run_3.png",))


def test_but_one_that_was_moved_by_hand_is_not_taken_for_a_similar_one_inserted_beside_it():
    moved = np.roll(picture("B"), -3, axis=0)
    match = matched(series("ABC"), series("Ab_C") | {"run_2.png": moved})
    assert match.moved == {"run_1.png": "run_2.png", "run_2.png": "run_3.png"}
