"""Other people's formats, installed as separate packages."""

import json
from pathlib import Path

import pytest

from spritewright.core.formats.registry import format_for_destination
from tests.support.hero import copy_hero
from tests.support.installing import pip, spritewright
from tests.support.pages import blocks_of
from tests.support.projects import load_image

FAULTY = {
    "missing": ("import a_library_that_is_absent", "a_library_that_is_absent"),
    "quitter": ("raise SystemExit(3)", "SystemExit(3)"),
    "stranger": ("class Plugin: pass", "not a subclass of Format"),
    "sloppy": ("from spritewright.core import Format\nclass Plugin(Format): suffixes = '.x'", "`suffixes`"),
}


@pytest.fixture
def hero(tmp_path):
    return copy_hero(tmp_path)


def test_the_manuals_plugin_installs_and_converts(cli, hero, tmp_path):
    package, target, tiny = tmp_path / "package", tmp_path / "target", tmp_path / "game" / "hero.tiny"
    blocks = dict(blocks_of("docs/plugins.md"))
    assert "spritewright.core." not in blocks["python"]
    package.mkdir()
    (package / "tiny_format.py").write_text(blocks["python"])
    (package / "pyproject.toml").write_text(blocks["toml"])
    pip("install", "--target", target, package)

    assert "tiny: Tiny atlas (.tiny), read and write" in spritewright("formats", path=target).stdout
    assert "lost: " in spritewright("convert", hero, tiny, path=target).stderr
    before = json.loads(cli("info", hero, "--json").out)["sprites"]
    after = json.loads(spritewright("info", tiny, "--json", path=target).stdout)["sprites"]
    assert [(s["path"], s["size"], s["pivot"]) for s in after] == [
        (s["path"], s["size"], s["pivot"]) for s in before
    ]
    cli("unpack", hero, tmp_path / "before")
    spritewright("unpack", tiny, tmp_path / "after", path=target)
    for sprite in before:
        old, new = (load_image(tmp_path / side / sprite["path"]) for side in ("before", "after"))
        # Packing bleeds colours into transparent pixels.
        assert (old[..., 3] == new[..., 3]).all()
        assert (old == new)[old[..., 3] > 0].all()

    tiny.write_text(tiny.read_text() + "1 2 three\n")
    assert "hero.tiny:44: expected six numbers" in spritewright("info", tiny, path=target).stderr


def test_plugins_that_fail_to_load_are_reported_and_stop_no_others(hero, tmp_path):
    record = tmp_path / "faulty-1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: faulty\nVersion: 1\n")
    entries = "".join(f"{name} = {name}:Plugin\n" for name in FAULTY) + "sprat = quitter:Plugin\n"
    (record / "entry_points.txt").write_text(f"[spritewright.formats]\n{entries}")
    for name, (source, _) in FAULTY.items():
        (tmp_path / f"{name}.py").write_text(source)

    listing = spritewright("formats", path=tmp_path)
    assert (listing.returncode, "sprat: sprat sheet" in listing.stdout) == (0, True)
    for line, (name, (_, cause)) in zip(listing.stderr.splitlines(), sorted(FAULTY.items()), strict=True):
        assert line.startswith(f"warning: the {name} plugin")
        assert cause in line
    assert spritewright("convert", hero, tmp_path / "out/hero.lua", path=tmp_path).returncode == 0
    asked = spritewright("convert", hero, tmp_path / "out/hero.x", "--to", "missing", path=tmp_path)
    assert (asked.returncode, "a_library_that_is_absent" in asked.stderr) == (1, True)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("a.SPRAT", "sprat"),
        ("a.json", "json"),
        ("love.json", "json"),
        ("pet.json", "pet"),
        ("a.pet.json", "json"),
        ("layout.txt", "layout"),
        ("a.atlas.txt", "libgdx"),
        ("sprat.lua", "love"),
    ],
)
def test_the_longest_suffix_chooses_the_format(name, expected):
    assert format_for_destination(Path(name)).name == expected
