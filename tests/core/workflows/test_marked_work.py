"""Commands and scripts that write onto files which someone has marked."""

import json

import pytest

import spritewright.core as sw
from spritewright.core.workflows import open as opening
from tests.support.poses import draw, series, tag, tagged_project, tags, tags_along
from tests.support.projects import files_in


def with_notes(sheet, notes):
    return sw.replace(sheet, annotations=sheet.annotations.with_notes(notes))


@pytest.fixture(params=["hero.json", "hero.sprat"])
def marked(request, tmp_path, cli):
    """A packed sheet of the frames ABC, with a point on each at the number of its picture."""
    draw(tmp_path, "ABC")
    path = tmp_path / request.param
    assert cli("pack", tmp_path / "frames", path).code == 0
    sheet = sw.open_sheet(path)
    notes = {name: sw.Notes((1, 2), (sw.Point("eye", at, 0),)) for at, name in enumerate(series("ABC"))}
    run = sw.Animation("run", tuple(map(sw.Frame, notes)), fps=7)
    sw.save_sheet(sw.replace(sheet, annotations=sw.Annotations(notes, (run,))))
    return path


def eyes(path):
    annotations = sw.open_sheet(path).annotations
    found = (annotations.notes(frame.sprite).marker("eye") for frame in annotations.animation("run").frames)
    return [eye and eye.x for eye in found]


def test_packing_again_keeps_the_marks_on_their_pictures(marked, tmp_path, cli):
    draw(tmp_path, "XAbYC")
    assert cli("pack", tmp_path / "frames", marked).code == 0
    assert (eyes(marked), sw.open_sheet(marked).annotations.animation("run").fps) == (
        [None, 0, 1, None, 2],
        7,
    )


def test_packing_stops_rather_than_lose_the_marks_of_a_missing_picture(marked, tmp_path, cli):
    draw(tmp_path, "AC")
    before = files_in(tmp_path)
    stopped = cli("pack", tmp_path / "frames", marked)
    assert (stopped.code, files_in(tmp_path), "--force" in stopped.err) == (1, before, True)
    assert cli("pack", tmp_path / "frames", marked, "--force").code == 0
    assert eyes(marked) == [0, 2]


def test_tracing_replaces_its_own_earlier_result_but_not_a_sheet_that_was_marked(marked, tmp_path, cli):
    before, frames = marked.read_bytes(), tmp_path / "frames"
    assert (cli("trace", frames, marked, "--name", "outline").code, marked.read_bytes()) == (1, before)
    assert cli("trace", frames, marked, "--name", "outline", "--force").code == 0
    assert cli("trace", frames, marked, "--name", "hull").code == 0
    assert [marker.name for marker in sw.open_sheet(marked).annotations.notes("run_0.png").markers] == [
        "hull"
    ]


def test_no_command_replaces_a_project_that_it_did_not_read(tmp_path, cli):
    project = tagged_project(tmp_path)
    before, arguments = project.read_bytes(), ("trace", tmp_path / "frames", project, "--name", "outline")
    assert (cli(*arguments).code, project.read_bytes()) == (1, before)
    assert cli(*arguments, "--force").code == 0
    assert tags(sw.open_sheet(project).annotations) == {}


@pytest.fixture(params=["project", "sheet"])
def shared(request, tmp_path):
    project = tagged_project(tmp_path, "ABC")
    if request.param == "project":
        return project
    sw.export_sheet(sw.open_sheet(project), tmp_path / "hero.json")
    return tmp_path / "hero.json"


def test_a_save_keeps_what_someone_else_saved_meanwhile(shared):
    first, second = sw.open_sheet(shared), sw.open_sheet(shared)
    sw.save_sheet(with_notes(first, {"run_0.png": tag("a")}))
    second = with_notes(second, {"run_1.png": tag("b")})
    sw.save_sheet(second)
    sw.save_sheet(with_notes(second, {"run_2.png": tag("c")}))
    assert tags_along(sw.open_sheet(shared).annotations, "run") == "abc"


def test_a_save_does_not_choose_between_two_edits_of_one_thing(shared):
    first, second = sw.open_sheet(shared), sw.open_sheet(shared)
    sw.save_sheet(with_notes(first, {"run_0.png": tag("a")}))
    before = shared.read_bytes()
    with pytest.raises(sw.SpritewrightError, match=r'another program.*"tag" of "run_0\.png"'):
        sw.save_sheet(with_notes(second, {"run_0.png": tag("x")}))
    assert shared.read_bytes() == before


def test_a_save_finds_its_pictures_in_art_that_changed_meanwhile(tmp_path):
    project = tagged_project(tmp_path, "ABC")
    sheet = with_notes(sw.open_sheet(project), {"run_1.png": tag("b")})
    draw(tmp_path, "XABC")
    sw.save_sheet(sheet)
    assert tags_along(sw.open_sheet(project).annotations, "run") == ".AbC"
    assert json.loads(project.read_bytes())["animations"][0]["follows"] == "run_#"


def test_a_setting_that_a_script_changes_from_true_to_1_is_saved(tmp_path):
    project = tagged_project(tmp_path, settings={"layer": True})
    sheet = sw.open_sheet(project)
    sw.save_sheet(sw.replace(sheet, annotations=sw.replace(sheet.annotations, settings={"layer": 1})))
    assert repr(json.loads(project.read_bytes())["settings"]) == "{'layer': 1}"


def test_a_save_keeps_what_someone_else_saved_while_the_sheet_was_being_read(tmp_path, monkeypatch):
    path = tmp_path / "hero.json"
    sw.export_sheet(sw.open_sheet(tagged_project(tmp_path, "ABC")), path)
    other, read_sheet = with_notes(sw.open_sheet(path), {"run_0.png": tag("a")}), opening.read_sheet

    def overtaken(*arguments):
        monkeypatch.setattr(opening, "read_sheet", read_sheet)
        sheet = read_sheet(*arguments)
        sw.save_sheet(other)
        return sheet

    monkeypatch.setattr(opening, "read_sheet", overtaken)
    sw.save_sheet(with_notes(sw.open_sheet(path), {"run_1.png": tag("b")}))
    assert tags_along(sw.open_sheet(path).annotations, "run") == "abC"
