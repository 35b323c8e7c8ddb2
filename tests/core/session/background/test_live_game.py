import pytest
from msgspec.structs import replace

from spritewright.core.model.packing import Packing
from spritewright.core.model.project import SheetSource
from spritewright.core.session.background.live_game import LiveGame, change_setting
from spritewright.core.session.commands.project import set_packing, set_prefix
from spritewright.core.session.document.document import Document
from spritewright.core.session.document.new_project import start_project
from spritewright.core.session.document.session import Session
from spritewright.samples.catalogue import copy_sample, samples
from tests.support.project_editing import reload, saved_and_reopened, session_on, step


@pytest.fixture
def sample(tmp_path):
    return lambda name: copy_sample(next(each for each in samples() if each.name == name), tmp_path)


def figure(game, session, elapsed_ms=0, keys=()):
    return game.advance(session.document, elapsed_ms, keys).items[-1]


def test_a_format_without_a_game_offers_none(sample):
    game, document = LiveGame(), session_on(sample("hero")).document
    assert not game.is_offered(document)
    assert game.advance(document, 16).items == ()


def test_a_setting_shows_at_once_is_undone_and_is_saved_into_the_script(sample):
    script = sample("ichiloto")
    game, session, before = LiveGame(), session_on(script), script.read_bytes()
    change_setting(session, "Set width", "width", 20)
    assert figure(game, session).w == 20
    step(session, -1)
    assert figure(game, session).w == 64

    change_setting(session, "Set duration", "frameDurationMs", 50)
    session.select_animation("east")
    assert set(session.clip.durations_ms) == {50}
    saved_and_reopened(session)
    assert script.read_bytes() == before.replace(b"'frameDurationMs' => 80", b"'frameDurationMs' => 50")


def test_settings_that_the_engine_would_refuse_do_not_stop_the_walk(sample):
    game, session = LiveGame(), session_on(sample("ichiloto"))
    settings = {"displayName": "Mochi", "frameDurationMs": 0, "width": "wide"}
    session.edit("Settings", replace(session.annotations, settings=settings))
    figure(game, session, keys=("right",))
    walking = figure(game, session, 90)
    assert (walking.sprite, walking.w) == ("east/east_1.png", 64)


def test_a_chosen_animation_plays_and_outlasts_an_edit(sample):
    game, session = LiveGame(), session_on(sample("pet"))
    game.play(session.document, "waving")
    game.play(session.document, "look")
    change_setting(session, "Set name", "displayName", "Daifuku")
    assert figure(game, session).sprite == "waving/waving_0.png"


@pytest.mark.parametrize("name", ["glob2", "pet", "ichiloto"])
def test_a_project_that_repacks_and_renames_its_source_moves_as_the_source_does(sample, name):
    path = sample(name)
    plain, project = session_on(path), Session(Document(start_project(SheetSource, path)))
    set_prefix(project, 0, "own/")
    set_packing(project, Packing(rotate=True))
    reload(project)
    plain_game, project_game = LiveGame(), LiveGame()
    for keys in ((), ("left",), ("left",), ("up",)):
        expected, found = figure(plain_game, plain, 130, keys), figure(project_game, project, 130, keys)
        assert replace(found, picture=None) == replace(
            expected, sprite=f"own/{expected.sprite}", picture=None
        )
        if expected.picture:
            before, after = expected.picture.pixels(), found.picture.pixels()
            assert (before == after)[before[:, :, 3] > 0].all()
