"""Frames that are inserted, renamed and deleted, in the real window."""

import numpy as np

from spritewright.core.workflows.open import open_path
from tests.support.poses import draw, picture, series, tagged_project, tags_along
from tests.support.projects import save_image

NOTICE = "app.notices.current and app.notices.current.text"


def saved_tags(editor, project):
    editor.save()
    return tags_along(open_path(project).sheet.annotations, "run")


def test_inserted_and_renamed_frames_are_announced_and_offered_markers(launch, tmp_path):
    project, frames = tagged_project(tmp_path, "ABC"), tmp_path / "frames"
    editor = launch(project)
    for path, pixels in reversed(series("AXYBC").items()):
        save_image(tmp_path / "next" / path, pixels)
    frames.rename(tmp_path / "before")
    (tmp_path / "next").rename(frames)
    editor.until(f"({NOTICE}) == '2 frames inserted in run; markers kept'")
    assert saved_tags(editor, project) == "A..BC"

    editor.click("Copy from neighbours")
    for at in range(5):
        (frames / f"run_{at}.png").rename(frames / f"dash_{at}.png")
    editor.until(f"list(session.atlas.sprites) == {list(series('AXYBC', 'dash'))}")
    assert editor.ask(NOTICE).endswith("renamed; markers kept")
    assert editor.ask("session.selection.sprite") == "dash_0.png"
    assert saved_tags(editor, project) == "AAABC"


def test_an_unsure_match_and_orphans_are_reviewed_as_pictures(launch, tmp_path):
    project = tagged_project(tmp_path, "ABCDEF")
    editor = launch(project)
    editor.idle()
    editor.kill()
    draw(tmp_path, "YAXCD")
    editor = launch(project)
    assert editor.ask(NOTICE).endswith("3 pictures to review.")
    editor.click("Review art")
    editor.until("app.dialogs.top")
    editor.frames(6)

    left, top, width, height = editor.until("box('Old and new')")
    shown = np.array(editor.screenshot().crop((left, top, left + width // 2 * 2, top + height)))
    red = picture("B")[4, 4, :3]
    areas = [(pane == red).all(axis=2).sum() for pane in np.hsplit(shown, 2)]
    drawn = [(picture(letter)[..., :3] == red).all(axis=2).sum() for letter in "BX"]
    assert abs(areas[0] / areas[1] - drawn[0] / drawn[1]) < 0.05 < abs(1 - drawn[0] / drawn[1]), "B beside X"

    editor.click("Relink")
    editor.click(editor.within("Choices", (50, 40)))
    assert editor.ask("app.dialogs.top.chosen") == "run_0.png"
    editor.click("Relink")
    editor.click("Discard")
    editor.until("not app.dialogs.is_open")
    assert editor.ask("app.document.history.labels") == ["Open", "Relink", "Relink", "Discard"]
    assert saved_tags(editor, project) == "EABCD"
    assert len(open_path(project).sheet.annotations.sprites) == 5
