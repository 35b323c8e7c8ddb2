from io import BytesIO

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from spritewright.core.errors import SpritewrightError, UsageError
from spritewright.core.formats.export import plan_export, plan_save
from spritewright.core.formats.features import Feature
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.atlas import Atlas, Page, Region, Sprite
from spritewright.core.model.markers import Polygon
from spritewright.core.model.packing import Packing
from spritewright.core.model.picture import DrawnPicture, FilePicture
from spritewright.core.model.sheet import Sheet
from tests.support.fake_format import FakeFormat, all_but
from tests.support.loose_art import loose_sheet, noise
from tests.support.needs import make_link, needs_oxipng


def on_disk(folder, page_name="art.png"):
    """Its image is stored as no encoder of ours would store it, so that re-encoding shows."""
    folder.mkdir(exist_ok=True)
    Image.fromarray(noise(8, 8)).save(folder / "art.png", compress_level=0)
    (folder / "art.fake").write_text("old")
    page = Page(page_name, 8, 8, FilePicture(folder / "art.png"))
    sprites = {"a": Sprite("a", 6, 6, Region(0, 0, 0, 4, 4, left=1, top=1))}
    return Sheet(Atlas((page,), sprites), format="fake", path=folder / "art.fake")


@pytest.fixture
def sheet(tmp_path):
    return on_disk(tmp_path / "source")


def names(plan):
    return [path.name for path in plan.files]


def test_planning_writes_nothing_and_images_come_first(sheet, tmp_path):
    plan = plan_export(sheet, tmp_path / "out" / "b.fake", FakeFormat(extra_files={"b.txt": b""}))
    assert names(plan) == ["art.png", "b.txt", "b.fake"]
    assert names(plan.without_images()) == ["b.txt", "b.fake"]
    assert not (tmp_path / "out").exists()


def test_an_image_that_needs_no_repacking_is_copied_and_then_left_alone(sheet, tmp_path):
    plan = plan_export(sheet, tmp_path / "out" / "b.fake", FakeFormat())
    assert len(plan.write()) == 2
    assert (tmp_path / "out" / "art.png").read_bytes() == (tmp_path / "source" / "art.png").read_bytes()
    assert plan.write() == []
    assert plan.packed is None


def test_an_image_already_beside_the_destination_is_not_written(sheet):
    assert names(plan_export(sheet, sheet.path.with_name("b.fake"), FakeFormat())) == ["b.fake"]


def test_saving_in_place_never_repacks(sheet):
    plugin = FakeFormat(all_but(Feature.TRIM))
    assert names(plan_export(sheet, sheet.path, plugin)) == ["art.fake"]
    assert plugin.target.in_place
    assert plugin.sheet.atlas is sheet.atlas


@pytest.mark.parametrize("folder", ["source", "link", "source/../source"])
def test_a_repacked_page_steps_aside_for_the_source_image(sheet, tmp_path, folder):
    make_link(tmp_path / "link", "source")
    plan = plan_export(sheet, tmp_path / folder / "art.other", FakeFormat(all_but(Feature.TRIM)))
    assert names(plan) == ["art-fake.png", "art.other"]


def test_a_source_read_through_a_link_is_protected_too(tmp_path):
    (tmp_path / "source").mkdir()
    make_link(tmp_path / "link", "source")
    plan = plan_export(
        on_disk(tmp_path / "link"), tmp_path / "source" / "art.x", FakeFormat(), None, Packing()
    )
    assert names(plan) == ["art-fake.png", "art.x"]


def test_a_format_may_not_draw_over_a_source_image(sheet):
    plugin = FakeFormat(extra_files={"art.png": DrawnPicture(1, 1, lambda: noise(1, 1))})
    with pytest.raises(SpritewrightError, match="would replace this source image"):
        plan_export(sheet, sheet.path.with_name("b.fake"), plugin)


@pytest.mark.parametrize("name", ["../art.png", "/art.png", "..\\art.png", "C:/art.png"])
def test_nothing_lands_outside_the_destination(tmp_path, name):
    destination = tmp_path / "out" / "deep" / "b.fake"
    sheet = on_disk(tmp_path / "source", name)
    assert list(plan_export(sheet, destination, FakeFormat()).files) == [
        destination.with_name("art.png"),
        destination,
    ]
    with pytest.raises(SpritewrightError, match="outside this folder"):
        plan_export(sheet, destination, FakeFormat(extra_files={name: b""}))


def test_a_missing_image_fails_before_anything_is_written(sheet, tmp_path):
    (tmp_path / "source" / "art.png").unlink()
    with pytest.raises(SpritewrightError, match=r"art\.png"):
        plan_export(sheet, tmp_path / "out" / "b.fake", FakeFormat()).write()
    assert not (tmp_path / "out").exists()


def test_several_pages_are_numbered_and_all_named(tmp_path):
    sheet = loose_sheet({"a": noise(8, 8), "b": noise(8, 8, 1)})
    plan = plan_export(sheet, tmp_path / "b.fake", FakeFormat(), packing=Packing(max_size=8))
    assert plan.files[plan.path] == b"b-0.png\nb-1.png"
    assert [page.name for page in plan.packed.pages] == names(plan)[:2] == ["b-0.png", "b-1.png"]


@needs_oxipng
def test_optimizing_is_smaller_and_lossless_even_under_clear_pixels(tmp_path):
    art = noise(2, 2).repeat(20, axis=0).repeat(20, axis=1)
    art[5:30, 5:30, 3] = 0
    plans = (
        plan_export(
            loose_sheet({"a": art}), tmp_path / "b.fake", FakeFormat(), packing=Packing(optimize=optimize)
        )
        for optimize in (False, True)
    )
    plain, optimized = (plan.contents()[tmp_path / "b.png"] for plan in plans)
    assert len(optimized) < len(plain)
    assert np.array_equal(Image.open(BytesIO(optimized)).convert("RGBA"), art)


def test_a_format_that_arranges_its_images_gets_them_scaled_but_not_packed(sheet, tmp_path):
    plugin = FakeFormat()
    plugin.arranges_images = True
    plan = plan_export(sheet, tmp_path / "b.fake", plugin, packing=Packing(scale=2))
    assert plugin.sheet.atlas.sprites["a"] == Sprite("a", 12, 12, Region(0, 0, 0, 12, 12))
    assert (names(plan), plan.packed) == (["b.fake"], None)


def test_the_convex_option_splits_polygons(sheet, tmp_path):
    dart = Polygon("hit", ((0, 0), (4, 2), (0, 4), (2, 2)))
    plugin = FakeFormat()
    sheet = replace(sheet, annotations=Annotations({"a": Notes(markers=(dart,))}))
    plan_export(sheet, tmp_path / "b.fake", plugin, {"convex": "true"})
    assert [len(piece.vertices) for piece in plugin.sheet.annotations.notes("a").markers] == [3, 3]


def test_settings_of_another_format_are_reported(sheet, tmp_path):
    sheet = replace(sheet, annotations=Annotations(settings={"speed": 2}))
    losses = plan_export(sheet, tmp_path / "b.fake", FakeFormat()).losses
    assert losses == ('settings of another format are left out: "speed"',)


def test_wrong_calls(sheet, tmp_path):
    with pytest.raises(UsageError, match='did you mean "convex"'):
        plan_export(sheet, tmp_path / "b.fake", FakeFormat(), {"convx": "true"})
    with pytest.raises(SpritewrightError, match="needs a destination"):
        plan_save(loose_sheet({}))
