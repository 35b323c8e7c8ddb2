import pytest

from spritewright.core.errors import SpritewrightError
from spritewright.core.model import picture
from spritewright.core.model.picture import DrawnPicture, FilePicture
from spritewright.core.model.pixel_budget import PixelBudget
from tests.support.loose_art import noise
from tests.support.projects import save_image


def test_the_oldest_frames_make_room_and_pages_stay(monkeypatch):
    monkeypatch.setattr(picture, "FRAME_BUDGET", PixelBudget(4 * 8 * 8 * 4))
    drawn = []

    def counted(name):
        return DrawnPicture(8, 8, lambda: drawn.append(name) or noise(8, 8))

    page, frames = counted("page"), [counted(number).budgeted() for number in range(5)]
    for each in (page, *frames, page, *frames[1:], frames[0]):
        each.pixels()
    assert drawn == ["page", 0, 1, 2, 3, 4, 0]


def test_a_picture_without_its_bytes_never_shows_a_file_that_has_changed(tmp_path):
    path = tmp_path / "a.png"
    save_image(path, noise(4, 4, 1))
    file = FilePicture(path)
    file.drop_data()
    assert (file.pixels() == noise(4, 4, 1)).all()
    file.release()
    save_image(path, noise(4, 4, 2))
    with pytest.raises(SpritewrightError, match="changed while it was in use"):
        file.pixels()
