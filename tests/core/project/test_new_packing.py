import json

from spritewright.core.session.document.snapshot import read_document
from spritewright.core.workflows.init import init_project
from spritewright.core.workflows.open import open_path
from tests.support.projects import save_frames, save_project


def page_area(asset):
    return sum(page.width * page.height for page in asset.sheet.atlas.pages)


def test_only_a_new_project_packs_with_padding(tmp_path):
    frames = save_frames(tmp_path / "frames", "a.png", "b.png", "c.png")
    tight = page_area(open_path(save_project(tmp_path, packing={"padding": 0})))
    assert page_area(open_path(save_project(tmp_path))) == page_area(open_path(frames)) == tight
    assert page_area(read_document(frames).asset) > tight
    assert json.loads(init_project(frames).path.read_text())["packing"] == {"padding": 2}
