import pytest

from spritewright.editor.state.outline import Outline

PATHS = ["run/10.png", "run/2.png", "idle/1.png", "logo.png"]


@pytest.mark.parametrize(
    ("words", "rows"),
    [("", ["logo.png", "idle", "idle/1.png", "run"]), ("RUN png", ["run", "run/2.png", "run/10.png"])],
)
def test_a_collapsed_folder_hides_its_sprites_unless_a_filter_finds_them(words, rows):
    outline = Outline()
    outline.arrange(PATHS, words, collapsed={"run"})
    assert [row.path for row in outline.rows] == rows
    assert outline.order[-2:] == ["run/2.png", "run/10.png"]
