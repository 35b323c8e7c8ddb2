import random

import numpy as np
import pytest

from spritewright.core.model.packing import Packing
from spritewright.core.packing.arranging import arrange


def random_boxes(count, seed, may_turn=False):
    chance = random.Random(seed)
    return [(chance.randint(8, 96), chance.randint(8, 96), may_turn) for _ in range(count)]


def checked_occupancy(boxes, pages):
    assert sorted(index for page in pages for index, *_ in page.spots) == list(range(len(boxes)))
    covered = 0
    for page in pages:
        taken = np.zeros((page.height, page.width), bool)
        for index, x, y, is_turned in page.spots:
            width, height = boxes[index][1::-1] if is_turned else boxes[index][:2]
            taken[y : y + height, x : x + width] = True
        covered += taken.sum()
    # An overlap, or a box over the edge, would cover less.
    assert covered == sum(width * height for width, height, _ in boxes)
    return covered / sum(page.width * page.height for page in pages)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("count", "least"), [(500, 0.98), (3000, 0.993)])
def test_random_sprites_fill_one_page(count, least, seed):
    boxes = random_boxes(count, seed)
    (page,) = arrange(boxes, Packing(padding=0))
    assert checked_occupancy(boxes, [page]) >= least


def test_frames_of_a_few_sizes_fill_one_page():
    boxes = [(40, 40, False)] * 320 + [(38, 38, False)] * 320 + [(32, 32, False)] * 64
    assert checked_occupancy(boxes, arrange(boxes, Packing(padding=0))) >= 0.99


@pytest.mark.parametrize("may_turn", [False, True])
def test_several_pages_are_well_filled(may_turn):
    boxes = random_boxes(1000, 0, may_turn)
    pages = arrange(boxes, Packing(padding=0, max_size=1024))
    assert len(pages) == 3
    assert checked_occupancy(boxes, pages) >= 0.97


def test_equal_frames_lie_in_reading_order():
    (page,) = arrange([(8, 8, False)] * 16, Packing(padding=0, max_aspect=1))
    first_row = [index for index, _, y, _ in page.spots if y == 0]
    assert (page.width, page.height, first_row) == (32, 32, [0, 1, 2, 3])


def test_power_of_two_pages_are_no_larger_than_they_need_be():
    (page,) = arrange([(30, 30, False)] * 32, Packing(power_of_two=True, padding=2))
    assert sorted((page.width, page.height)) == [128, 256]


def test_small_boxes_gather_beside_a_large_one():
    boxes = [(200, 200, False)] + [(20, 20, False)] * 10
    assert checked_occupancy(boxes, arrange(boxes, Packing(padding=0))) == 1
