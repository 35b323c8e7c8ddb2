import json
from pathlib import Path

import pytest

from spritewright.editor.state.preferences import Preferences, load_preferences, save_preferences
from tests.support.specimens import FIXTURES

FIRST_RELEASE = (FIXTURES / "preferences-v1" / "preferences.json").read_bytes()
"""Never regenerate it. No value in it is a default."""


@pytest.fixture
def file(private_home):
    (private_home / "config").mkdir()
    return private_home / "config" / "preferences.json"


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
def test_the_file_of_the_first_release_is_read_and_written_back(file, start):
    file.write_bytes(start + FIRST_RELEASE)
    preferences = load_preferences()
    assert (preferences.background_colour, preferences.snap) == ((0x10, 0xA0, 0xFF), 0.5)
    file.unlink()
    save_preferences(preferences)
    assert json.loads(FIRST_RELEASE).items() <= json.loads(file.read_bytes()).items()


def test_a_bad_value_falls_back_alone(file):
    bad = '"left_width": -5, "scale": NaN, "background": "#ffffff\\n", "recent": [1], "grid": "no", "new": 1'
    file.write_text(f'{{{bad}, "onion": true}}')
    assert load_preferences() == Preferences(onion=True)


@pytest.mark.parametrize("content", [b"", b"[]", b"\xff\xfe{", b"[" * 100_000], ids=len)
def test_a_broken_file_gives_the_defaults(file, content):
    file.write_bytes(content)
    assert load_preferences() == Preferences()


def test_preferences_that_cannot_be_saved_are_only_logged(file, caplog):
    file.mkdir()
    save_preferences(Preferences())
    assert "not saved" in caplog.text


def test_recent_files_are_the_last_ten_without_repeats():
    preferences = Preferences()
    for number in (*range(12), 5):
        preferences.remember(Path(str(number)))
    assert preferences.recent == ("5", "11", "10", "9", "8", "7", "6", "4", "3", "2")
