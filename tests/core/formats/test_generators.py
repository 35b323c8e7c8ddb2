import pytest

import spritewright.core as sw
from spritewright.core.formats.generators import generator_of
from tests.support.hero import copy_hero


def test_real_exports_name_their_tools(corpus):
    files = [*corpus.glob("engines/**/*.json"), *corpus.glob("engines/**/*.xml")]
    assert {generator_of(file) for file in files} >= {"Aseprite", "TexturePacker", "Free Texture Packer"}
    assert {generator_of(file) for file in files if "tp-same-sprites" in str(file)} == {"TexturePacker"}


@pytest.mark.parametrize("name", ["aseprite", "phaser", "pixi", "sparrow"])
def test_our_own_exports_name_none(tmp_path, name):
    sheet = sw.open_sheet(copy_hero(tmp_path))
    sw.export_sheet(sheet, tmp_path / "out/texturepacker.data", format=name)
    assert generator_of(tmp_path / "out/texturepacker.data") == ""
