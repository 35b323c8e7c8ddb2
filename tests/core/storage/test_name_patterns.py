import pytest

from spritewright.core.storage.name_patterns import is_selected, matches


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*.png", True),
        ("RUN_?.*", True),
        ("hero", True),
        ("hero/", True),
        ("art/hero", True),
        ("art\\hero\\*", True),
        ("./art/**/*.png", True),
        ("**/art/hero/run_[0-3].png", True),
        ("art/*.png", False),
        ("hero/*", False),
        ("her", False),
        ("", False),
    ],
)
def test_a_pattern_matches_a_path_or_one_of_its_folders(pattern, expected):
    assert matches("art/hero/run_1.png", pattern) is expected


def test_a_name_with_brackets_matches_itself():
    assert matches("ui/box [old].png", "box [old].png")


def test_excluding_wins_and_no_include_means_all():
    names = ["ui/a.png", "ui/old/a.png", "hero/a.png"]
    assert [name for name in names if is_selected(name, ["ui"], ["old"])] == names[:1]
    assert [name for name in names if is_selected(name, [], ["ui"])] == names[2:]
