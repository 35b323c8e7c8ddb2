"""Moves in Phaser and PixiJS themselves: the helpers' generated fights, and a real character's attacks."""

import shutil
from itertools import product
from pathlib import Path

import pytest

from spritewright.core.collisions.hit_table import has_marker, hit_table, track_of
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.model.rules import Party
from spritewright.core.model.transform import Placement
from spritewright.core.playback.clip import clips_of
from tests.engines import fights, games
from tests.engines.runtimes import cases
from tests.support.awkward_sheets import export

# None merely touches, which the engine's single precision might not count.
DISTANCES = (20.4, 45.4, 60.4, 70.4, 80.4, 90.4, 100.4, 130.4)


def output_of(site, engine, sheet, script):
    folder = site / "game"
    if engine == "pixi":
        export(sheet, folder / "hero.json", "pixi", runtime=True)
    else:
        export(sheet, folder / "hero.json", "phaser", runtime=True, multiatlas=True)
    games.web_game(folder, engine, (games.WEB / "commands.js").read_text(encoding="utf-8"))
    shutil.copy(Path(cases.__file__).with_name("commands.mjs"), folder)
    (folder / "commands.txt").write_text(cases.as_text(script))
    result = games.run_web_games(site, ["game"])["game"]
    assert "error" not in result, result["error"]
    assert result["complaints"] == []
    return result["output"]


@pytest.mark.parametrize("engine", games.WEB_ENGINES)
def test_the_engines_actors_answer_as_the_core_does(engine, tmp_path):
    script = cases.engine_script(engine.rstrip("34"))
    output = output_of(tmp_path, engine, cases.sheet(), script)
    cases.assert_answered(script, output, tmp_path / "game/commands.txt", tolerance=0.01)


@pytest.mark.parametrize("engine", ["phaser4", "phaser3"])
def test_kung_fu_man_hits_in_phaser_as_the_hit_table_says(engine, corpus, tmp_path):
    sheet = read_sheet(corpus / "mugen/kfm-sff2/kfm.def")
    annotations, script, expected = sheet.annotations, [], {}
    attacks = [clip for clip in clips_of(annotations) if has_marker(annotations, clip, "hitbox")]
    for clip, distance, is_left in product(attacks, DISTANCES, (False, True)):
        attacker = Placement(flip="h" * is_left)
        target = Placement(-distance if is_left else distance, 0.3, flip="h" * (not is_left))
        parties = Party(clip.name, "hitbox", attacker), Party("0", "hurtbox", target)
        hits = fights.swings_that_hit(hit_table(*(track_of(annotations, party) for party in parties)))
        # The first pass, in one update, in five, and in one for each tick. Then come updates without time.
        for updates in (1, 5, round(clip.seconds * 60)):
            expected[clip.name, target.x, updates] = hits
            script += [
                ("actor a", clip.name, "1 0 0 1 1 0", int(is_left), 0),
                ("actor b 0 1", target.x, target.y, "1 1 0", int(not is_left), 0),
                ("fight a hitbox b hurtbox", (clip.seconds - 0.001) / updates, updates),
                ("fight a hitbox b hurtbox 0 3",),
            ]
    counts = map(int, output_of(tmp_path, engine, sheet, [(words, None) for words in script]).split())
    assert dict(zip(expected, map(sum, zip(counts, counts, strict=True)), strict=True)) == expected
    assert len(attacks) > 20
    assert 0.25 < sum(map(bool, expected.values())) / len(expected) < 0.75
