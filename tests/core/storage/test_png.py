from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from spritewright.core.errors import SpritewrightError
from spritewright.core.storage.image_codec import decode, encode, optimize_png
from spritewright.core.storage.png import read_plain_png
from tests.support.loose_art import noise


def by_pillow(pixels, mode="RGBA"):
    file = BytesIO()
    Image.fromarray(pixels).convert(mode).save(file, "PNG")
    return file.getvalue()


@pytest.fixture(scope="module")
def mixed_page():
    """Bands that each suit another filter, over several strips."""
    page = noise(300, 520).repeat(4, axis=0).repeat(4, axis=1)
    page[400:900] = noise(1200, 1, 1) + np.arange(500, dtype=np.uint8)[:, None, None]
    page[900:1400] = noise(1, 500, 2) + np.arange(1200).astype(np.uint8)[None, :, None]
    return page


@pytest.mark.parametrize("view", [np.s_[:], np.s_[:300, ::-1], np.s_[:874]])
def test_pillow_and_oxipng_read_a_large_page_exactly(mixed_page, view):
    data = encode(mixed_page[view])
    assert np.array_equal(Image.open(BytesIO(data)), mixed_page[view])
    if len(mixed_page[view]) == 300:
        assert np.array_equal(decode(optimize_png(data), Path("a.png")), mixed_page[view])


def test_a_large_page_is_no_larger_than_pillow_makes_it(mixed_page):
    assert len(encode(mixed_page)) <= len(by_pillow(mixed_page))


@pytest.mark.parametrize("side", [1, 7, 300])
def test_the_quick_reader_agrees_with_pillow(side):
    assert np.array_equal(read_plain_png(by_pillow(noise(side, side + 1))), noise(side, side + 1))


@pytest.mark.parametrize("mode", ["RGB", "P", "LA"])
def test_other_kinds_are_left_to_pillow(mode):
    data = by_pillow(noise(4, 4), mode)
    assert read_plain_png(data) is None
    assert decode(data, Path("a.png")).shape == (4, 4, 4)


def test_a_file_cut_short_or_changed_anywhere_is_read_right_or_refused():
    art = noise(6, 6)
    data = by_pillow(art)
    cut = [data[:end] for end in range(len(data))]
    changed = [data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :] for at in range(len(data))]
    refused = 0
    for damaged in cut + changed:
        try:
            assert np.array_equal(decode(damaged, Path("a.png")), art)
        except SpritewrightError:
            refused += 1
    assert refused > 1.5 * len(data)
