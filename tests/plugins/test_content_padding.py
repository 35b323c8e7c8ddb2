"""Content padding, from where it is read to every format that is written."""

import json

import numpy as np
import pytest
from msgspec.structs import replace

from spritewright.core import Feature, NineSlice, Notes, SpritewrightError, open_sheet, save_sheet
from spritewright.core.formats.read_sheet import read_sheet
from tests.support.awkward_sheets import export
from tests.support.format_table import built_in_formats
from tests.support.loose_art import noise
from tests.support.projects import save_image, save_project

PANEL = "panel.9.png"


def project_with_patch(folder, across=slice(2, 10), down=slice(3, 8), **fields):
    """The art is 12 by 10, and its insets are all 3. `across` and `down` are where the content goes."""
    patch = np.pad(noise(12, 10), ((1, 1), (1, 1), (0, 0)))
    for marks in (patch[0, 4:10], patch[4:8, 0], patch[-1, across], patch[down, -1]):
        marks[:] = (0, 0, 0, 255)
    save_image(folder / "frames" / PANEL, patch)
    return save_project(folder, **fields)


def slice_in(path):
    return open_sheet(path).annotations.notes(PANEL).slice


@pytest.mark.parametrize(
    ("marks", "padding"),
    [
        ({}, (1, 2, 3, 3)),
        ({"across": slice(0)}, (3, 2, 3, 3)),
        ({"across": slice(0), "down": slice(0)}, None),
        ({"across": slice(4, 10), "down": slice(4, 8)}, None),
    ],
)
def test_a_nine_patch_states_its_padding_on_the_bottom_and_right(tmp_path, marks, padding):
    assert slice_in(project_with_patch(tmp_path, **marks)) == NineSlice(3, 3, 3, 3, padding=padding)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("libgdx", "split:3,3,3,3\npad:1,3,2,3\n"),
        ("godot", "content_margin_left = 1.0\ncontent_margin_top = 2.0\ncontent_margin_right = 3.0\n"),
        ("love", "padding = {left = 1, top = 2, right = 3, bottom = 3}"),
        ("json", '"padding": {"left": 1, "top": 2, "right": 3, "bottom": 3}'),
    ],
)
def test_formats_that_have_padding_get_it_and_have_no_word_of_it_otherwise(tmp_path, name, text):
    [plugin] = (plugin for plugin in built_in_formats() if plugin.name == name)
    sheet, out = open_sheet(project_with_patch(tmp_path)), tmp_path / f"out{plugin.suffixes[0]}"
    assert not export(sheet, out, name).losses
    assert text in out.read_text()
    plain = sheet.annotations.with_notes({PANEL: Notes(slice=NineSlice(3, 3, 3, 3))})
    export(replace(sheet, annotations=plain), out, name)
    assert "pad" not in out.read_text()
    assert "content_margin" not in out.read_text()


def test_other_formats_with_nine_slices_list_it_as_lost(tmp_path):
    sheet = open_sheet(project_with_patch(tmp_path))
    others = [
        plugin
        for plugin in built_in_formats()
        if plugin.can_write
        and Feature.NINE_SLICES in plugin.holds
        and Feature.CONTENT_PADDING not in plugin.holds
    ]
    assert others
    for plugin in others:
        losses = export(sheet, tmp_path / plugin.name / f"out{plugin.suffixes[0]}", plugin.name).losses
        assert any("content padding" in loss for loss in losses), plugin.name


def test_spritewright_json_reads_it_back_and_refuses_a_negative_side(tmp_path):
    out = export(open_sheet(project_with_patch(tmp_path)), tmp_path / "out.json", "json").path
    assert read_sheet(out).annotations.notes(PANEL).slice.padding == (1, 2, 3, 3)
    out.write_text(out.read_text().replace('{"left": 1', '{"left": -1'))
    with pytest.raises(SpritewrightError, match="padding"):
        read_sheet(out)


@pytest.mark.parametrize(
    ("padding", "stored"),
    [((1, 2, 3, 3), "absent"), (None, None), ((0, 9, 0, 0), {"left": 0, "top": 9, "right": 0, "bottom": 0})],
)
def test_a_project_stores_only_padding_that_differs_from_the_source(tmp_path, padding, stored):
    path, insets = project_with_patch(tmp_path), NineSlice(2, 2, 2, 2, padding=padding)
    sheet = open_sheet(path)
    save_sheet(replace(sheet, annotations=sheet.annotations.with_notes({PANEL: Notes(slice=insets)})))
    assert json.loads(path.read_text())["sprites"][PANEL]["slice"].get("padding", "absent") == stored
    assert slice_in(path) == insets
