"""What version 0.2 stores in a new way within files whose version number has not changed.

Never regenerate the fixtures. The project was saved after its frames went from ABCD to YAXC, so its records
have every flag. Each marker says which picture it was made for.
"""

import json
import os
import shutil
from base64 import b64encode

import msgspec
import pytest

from spritewright.core.session.document.recovery import find_abandoned
from spritewright.core.workflows.open import open_path
from spritewright.editor.state.preferences import Preferences, load_preferences
from tests.support.poses import aseprite_export, draw, tags, tags_along
from tests.support.specimens import FIXTURES

STORED = FIXTURES / "stored-by-0.2"
PROJECT = "game.spritewright.json"


@pytest.fixture
def art(tmp_path):
    return shutil.copytree(STORED / "art", tmp_path / "art")


def test_an_unanswered_guess_can_still_be_accepted(art, cli):
    assert open_path(art / PROJECT).project.waiting["run_1.png (orphan)"].guess == "run_2.png"
    assert cli("relink", art, "--accept-unsure").code == 0
    assert tags_along(open_path(art / PROJECT).sheet.annotations, "run") == ".ABC"


def test_orphans_return_with_their_pictures(art):
    draw(art, "ABCD")
    assert tags_along(open_path(art / PROJECT).sheet.annotations, "run") == "ABCD"


def test_the_boxes_that_a_source_leaves_behind_follow_their_pictures(art):
    aseprite_export(art, "FE", {"idle": (0, 1)}, [(0, 2), (1, 9)])
    annotations = open_path(art / PROJECT).sheet.annotations
    assert tags_along(annotations, "idle") == ".E"
    assert annotations.notes("hero 0.aseprite").marker("box").x == 9


def test_the_list_of_pages_still_names_a_stale_page(art, cli):
    stored = json.loads((art / PROJECT).read_bytes())
    (art / PROJECT).write_text(json.dumps(stored | {"packing": {"max_size": 32}}))
    assert cli("build", art, "--draft").code == 0
    assert not (art / "export/game.png").exists()


@pytest.mark.parametrize(("kind", "name"), [("project", PROJECT), ("sheet", "hero.json")])
def test_recovered_work_finds_its_picture_in_art_that_has_changed_since(art, private_home, kind, name):
    stored = json.loads((STORED / f"recovery-{kind}.json").read_bytes())
    file = private_home / "data/recovery/0.json"
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps(stored | {"path": b64encode(os.fsencode(art / name)).decode()}))
    draw(art, "AXCY")
    aseprite_export(art, "FE", {"idle": (0, 1)})
    [work] = find_abandoned()
    found = tags(work.restore().committed.annotations)
    work.release()
    assert found.items() >= ({"run_3.png": "Y"} if kind == "project" else {"hero 0.aseprite": "F"}).items()


def test_every_preference_is_read(private_home):
    (private_home / "config").mkdir()
    shutil.copy(STORED / "preferences.json", private_home / "config")
    stored = json.loads((STORED / "preferences.json").read_bytes())
    read, defaults = (
        json.loads(json.dumps(msgspec.structs.asdict(each))) for each in (load_preferences(), Preferences())
    )
    assert read.items() >= stored.items()
    assert [name for name in stored if stored[name] == defaults[name]] == []
