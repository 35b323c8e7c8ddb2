import json
import math

from spritewright.samples.art import poses
from tests.gui.screenshots import copy_the_strips, follow_the_tutorial


def test_the_tutorial_ends_in_a_phaser_atlas_and_a_rule(launch, tmp_path, cli):
    folder = copy_the_strips(tmp_path)
    editor = launch(folder)
    follow_the_tutorial(editor, show=lambda name: None)

    atlas = json.loads((folder / "export" / "swordsman.json").read_text())["frames"]
    markers = {path: {marker["name"]: marker for marker in frame["markers"]} for path, frame in atlas.items()}
    assert len(markers) == 24
    assert all({"hurtbox", "eye"} <= set(own) for own in markers.values())
    assert [path for path, own in markers.items() if "hitbox" in own] == ["Attack_2.png", "Attack_3.png"]
    assert markers["Attack_1.png"]["hurtbox"]["y"] == 18
    for number, pose in enumerate(poses.RUN):
        eye = markers[f"Run_{number}.png"]["eye"]
        assert math.dist((eye["x"], eye["y"]), pose.head) <= 5
    assert editor.ask("[a.name for a in session.annotations.animations if a.loop == 'once']") == [
        "Attack",
        "Hurt",
    ]
    assert cli("build", folder, "--check").code == cli("check", folder).code == 0

    editor.click("Frame")
    editor.click("Timeline")
    editor.click(editor.on_timeline(3, "hitbox"))
    editor.save()
    assert cli("check", folder).code == 1
