"""Real PHP loads what the Ichiloto plugin writes, and agrees with how it reads."""

import json
import subprocess

import pytest

from spritewright.core.formats.export import plan_export
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.formats.registry import get_format
from spritewright.plugins.ichiloto.php_reading import Script
from tests.support.games import walkers
from tests.support.needs import program

WALKS = {"north": 2, "east": 3, "south": 4, "west": 3}


def run_php(path):
    command = [program("php"), "-n", "-r", "echo json_encode(require $argv[1]);", str(path)]
    return json.loads(subprocess.run(command, capture_output=True, check=True, timeout=30).stdout)


@pytest.mark.parametrize("form", ["sheet", "still", "character"])
def test_php_loads_awkward_asset_names(tmp_path, form):
    folder = "it's {$x} \"é\" 勇者 ?> #/', exit(3), '"
    plan = plan_export(walkers(WALKS), tmp_path, get_format("ichiloto"), {"form": form, "folder": folder})
    *images, script = plan.write()
    value = run_php(script)["sprites2d"]
    assets = (
        [value["sheet"]]
        if form == "character"
        else [d["asset"] for d in value.get("directions", value).values()]
    )
    assert [tmp_path / "assets" / asset for asset in assets] == images
    assert all(asset.startswith(folder) for asset in assets)
    assert read_sheet(script).extras.value == value


@pytest.mark.parametrize(
    "text",
    [
        "<?php return [];",
        "<?php return array('a' => 1 /* no comma */) ?>",
        "<?php\r\nreturn [\r\n\t'a' => 1 // no comma\r\n];\r\n",
        "<?php\nreturn [\n  'a' => 1, // a comma\n  'b' => 2, ];",
        "<?php declare(strict_types=1);\nfunction f() { return ['sprites2d' => 1]; }"
        "\n$p = ['a' => f()];\nreturn $p;",
        "<?php return ['a' => <<<'T'\n  ], 'sprites2d' => '\n  T,"
        " 'sprites2d' => 1, 'sprites2d' => strlen('x'), 'z' => 2];",
    ],
)
def test_an_export_leaves_the_rest_of_a_script_as_php_saw_it(tmp_path, text):
    path = tmp_path / "player.php"
    path.write_bytes(text.encode())
    before = dict(run_php(path))
    plan_export(walkers(WALKS), path, get_format("ichiloto")).write()
    assert run_php(path) == before | {"sprites2d": read_sheet(path).extras.value}


def test_literals_mean_what_they_mean_to_php(tmp_path):
    literals = r"""
        0, 017, 0o17, 0x1F, 0b11, 1_000, -5, + 5, 1.5, 1e3, .5, TRUE, null, 9223372036854775808,
        'a\'b\\c\n', "\x41\101\u{e9}\xc3\xa9\t\$x\q\"", "5 $ {a}", '//', "#"
    """
    path = tmp_path / "literals.php"
    path.write_text(f"<?php return [{literals}];")
    items = Script(path.read_bytes(), path).returned.items
    assert not any(item.value.is_code for item in items)
    assert [item.value.value for item in items] == run_php(path)
