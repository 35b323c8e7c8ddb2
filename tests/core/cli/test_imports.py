"""Commands import only what they use."""

import sys

import pytest

from tests.support.hero import copy_hero
from tests.support.installing import call, spritewright

IMAGING = {"numpy", "PIL"}
UNUSED_HEADLESS = {"dearpygui", "watchdog", "rich", "filelock"}


def plugins_among(modules):
    return {name.split(".")[2] for name in modules if name.startswith("spritewright.plugins.")} - {"shared"}


@pytest.mark.parametrize("arguments", [["--help"], ["pack", "--help"], ["--version"]])
def test_help_imports_no_library_but_the_parser(arguments):
    done = spritewright(*arguments)
    at_start = set(call(sys.executable, "-c", "import sys; print(*sys.modules)").split())
    packages = {name.partition(".")[0] for name in done.modules - at_start} - sys.stdlib_module_names
    assert done.returncode == 0
    assert packages <= {"click", "colorama", "spritewright"}
    assert not plugins_among(done.modules)


@pytest.mark.parametrize(
    ("arguments", "plugins", "unused"),
    [
        ("info hero.sprat", {"sprat"}, IMAGING | {"shapely"}),
        ("info hero.sprat --json", {"sprat"}, IMAGING | {"shapely"}),
        ("convert hero.sprat out/hero.sprat", {"sprat"}, IMAGING | {"shapely"}),
        ("convert hero.sprat out/hero.json", {"sprat", "plain_json"}, IMAGING | {"shapely"}),
        ("convert hero.sprat out/hero.lua --to love", {"sprat", "love"}, IMAGING | {"shapely"}),
        ("unpack hero.sprat out", {"sprat"}, {"shapely"}),
        ("check hero.sprat", {"sprat"}, set()),
    ],
)
def test_a_command_imports_only_its_formats_and_libraries(arguments, plugins, unused, tmp_path):
    copy_hero(tmp_path)
    done = spritewright(*arguments.split(), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert plugins_among(done.modules) == plugins
    assert not done.modules & (unused | UNUSED_HEADLESS)


def test_listing_formats_loads_no_imaging():
    assert not spritewright("formats").modules & (IMAGING | UNUSED_HEADLESS | {"shapely"})


def test_the_public_api_loads_no_imaging_and_no_plugin():
    script = "import sys; from spritewright.core import *; print(*sys.modules)"
    modules = set(call(sys.executable, "-P", "-c", script).split())
    assert not modules & (IMAGING | UNUSED_HEADLESS | {"shapely", "click", "spritewright.plugins"})
