import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.model.packing import Constraints, Packing
from spritewright.core.packing.packer import pack_sheet
from tests.support.loose_art import framed, loose_sheet, noise

margins = st.tuples(*[st.integers(0, 3)] * 4)
images = st.builds(
    lambda width, height, seed, margin: framed(noise(width, height, seed), *margin),
    st.integers(0, 20),
    st.integers(0, 20),
    st.integers(0, 1),
    margins,
)
packings = st.builds(
    Packing,
    trim=st.booleans(),
    rotate=st.booleans(),
    dedup=st.booleans(),
    padding=st.integers(0, 3),
    extrude=st.integers(0, 3),
    bleed=st.sampled_from([False, "thin", True]),
    max_size=st.integers(32, 150),
    max_aspect=st.sampled_from([1, 1.5, 2, 100]),
    power_of_two=st.booleans(),
)
constraints = st.builds(
    Constraints,
    rotation=st.sampled_from([0, 90, 270]),
    trim=st.booleans(),
    whole=st.frozensets(st.sampled_from("0123")),
    one_page=st.booleans(),
    layers=st.booleans(),
)


def assert_apart_and_inside(atlas, packing):
    ring, gap = packing.extrude, packing.padding
    covered = [np.zeros((page.height + gap, page.width + gap), int) for page in atlas.pages]
    regions = [sprite.region for sprite in atlas.sprites.values() if sprite.region.w]
    rectangles = [(r.page, r.x, r.y, r.w, r.h) for r in regions]
    for number, x, y, w, h in set(rectangles) if packing.dedup else rectangles:
        page = atlas.pages[number]
        assert ring <= x <= page.width - w - ring
        assert ring <= y <= page.height - h - ring
        covered[number][y - ring : y + h + ring + gap, x - ring : x + w + ring + gap] += 1
    assert max(page.max() for page in covered) <= 1


def assert_same_art(unpacked, source, bleed):
    assert unpacked.shape == source.shape
    assert np.array_equal(unpacked[:, :, 3], source[:, :, 3])
    compared = source[:, :, 3] > 0 if bleed else ...
    assert np.array_equal(unpacked[compared], source[compared])


@settings(max_examples=150)
@given(st.lists(images, max_size=25), packings, constraints)
def test_any_settings_give_a_sound_atlas(art, packing, allowed):
    named = {str(number): pixels for number, pixels in enumerate(art + art[:2])}
    atlas = pack_sheet(loose_sheet(named), packing, allowed).atlas

    assert list(atlas.sprites) == list(named)
    assert_apart_and_inside(atlas, packing)
    assert len(atlas.pages) == 1 or not allowed.one_page
    for page in atlas.pages:
        short, long = sorted((page.width, page.height))
        assert page.picture.pixels().shape == (page.height, page.width, 4)
        assert long <= packing.max_size or allowed.one_page
        assert long <= short * packing.max_aspect
        assert not packing.power_of_two or short.bit_count() == long.bit_count() == 1
    for path, sprite in atlas.sprites.items():
        assert_same_art(sprite_pixels(atlas, sprite), named[path], packing.bleed)
        is_free = path not in allowed.whole
        assert sprite.region.rotation in (0, allowed.rotation if packing.rotate and is_free else 0)
        if named[path].size and not (is_free and packing.trim and allowed.trim):
            assert not sprite.is_trimmed


@settings(max_examples=25)
@given(st.lists(images, max_size=12), packings, packings, constraints)
def test_a_packed_sheet_repacks_as_its_loose_frames_would(art, first, second, allowed):
    loose = loose_sheet({str(number): pixels for number, pixels in enumerate(art)})
    packed = pack_sheet(loose, replace(first, bleed=False), Constraints(rotation=270))

    direct, again = (pack_sheet(sheet, second, allowed).atlas for sheet in (loose, packed))

    assert again.sprites == direct.sprites
    for page, twin in zip(direct.pages, again.pages, strict=True):
        assert np.array_equal(page.picture.pixels(), twin.picture.pixels())
