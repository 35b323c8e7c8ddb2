import pytest

from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.registry import get_format
from spritewright.core.model.project import Export, Project
from spritewright.core.session.commands.exports import completed_path, preview_export, with_unused_path
from spritewright.core.session.commands.project import put_export
from tests.support.hero import copy_hero
from tests.support.project_editing import reload, saved_and_reopened, session_on, set_pivot
from tests.support.projects import files_in, save_frames


@pytest.fixture
def session(tmp_path):
    return session_on(save_frames(tmp_path / "hero", "run_1.png", "run_2.png"))


def test_a_preview_lists_losses_and_replaced_files_and_writes_nothing(tmp_path):
    session = session_on(copy_hero(tmp_path))
    export, before = Export("sparrow", "out/hero.xml"), files_in(tmp_path)
    preview = preview_export(session.document.as_asset(), export)
    assert any("hurtbox" in loss for loss in preview.plan.losses)
    assert files_in(tmp_path) == before
    assert [path.name for path in preview.build.write()] == ["hero.png", "hero.xml"]
    assert preview_export(session.document.as_asset(), export).replaced == ()
    set_pivot(session, "hero/idle_01.png", (1, 2))
    assert preview_export(session.document.as_asset(), export).replaced == (tmp_path / "out/hero.xml",)


def test_the_open_file_is_no_destination(tmp_path):
    session = session_on(copy_hero(tmp_path))
    with pytest.raises(SpritewrightError, match="this is the open file"):
        preview_export(session.document.as_asset(), Export("sprat", "hero.sprat"))


def test_an_export_leaves_the_images_of_the_others_and_equals_a_build(session, cli, tmp_path):
    folder = tmp_path / "hero/export"
    put_export(session, None, Export("json", "export/hero.json"))
    preview_export(session.document.as_asset(), session.project.exports[0], 0).build.write()
    first = files_in(folder)
    half = Export("libgdx", "export/hero.atlas", packing={"scale": 0.5})
    preview_export(session.document.as_asset(), half).build.write()
    assert all(files_in(folder)[folder / name] == first[folder / name] for name in ("hero.png", "hero.json"))

    reload(session)
    assert list(session.atlas.sprites) == ["run_1.png", "run_2.png"]
    put_export(session, None, half)
    assert cli("build", saved_and_reopened(session).document.path, "--check").code == 0


def test_only_the_previewed_export_is_written(session, tmp_path):
    put_export(session, None, Export("json", "export/hero.json"))
    preview_export(session.document.as_asset(), Export("love", "export/game.lua")).build.write()
    assert sorted(path.name for path in (tmp_path / "hero/export").glob("[!.]*")) == ["game.lua", "game.png"]


def test_a_file_that_another_export_writes_is_refused(session):
    put_export(session, None, Export("json", "export/hero.json"))
    with pytest.raises(SpritewrightError, match="another export already writes"):
        preview_export(session.document.as_asset(), Export("phaser", "export/HERO.json"))


@pytest.mark.parametrize(
    ("format_name", "taken", "unused"),
    [("json", "out/a.json", "out/a2.json"), ("pet", "out/a/pet.json", "out/a2/pet.json")],
)
def test_a_new_export_gets_a_path_of_its_own(format_name, taken, unused):
    export = Export(format_name, taken)
    assert with_unused_path(Project(), export) == export
    assert with_unused_path(Project(exports=(export,)), export).path == unused


@pytest.mark.parametrize(
    ("format_name", "typed", "meant"),
    [
        ("json", ".", "usual.json"),
        ("json", "new", "new.json"),
        ("json", "new.txt", "new.txt"),
        ("pet", "mochi", "mochi/pet.json"),
        ("pet", "mochi.zip", "mochi.zip"),
        ("ichiloto", "game", "game/assets/Data/Entities/player.php"),
    ],
)
def test_a_folder_or_a_bare_name_stands_for_a_file(tmp_path, format_name, typed, meant):
    assert completed_path(tmp_path / typed, get_format(format_name), "out/usual.json") == tmp_path / meant
