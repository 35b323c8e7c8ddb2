from pathlib import Path

from spritewright.core.storage.paths import FileSet, is_same_file
from tests.support.needs import make_link


def test_it_agrees_with_comparing_every_pair_of_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "art/a.png", "art/b.png", "other/a.png":
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).touch()
    make_link(tmp_path / "linked", tmp_path / "art")
    make_link(tmp_path / "other/alias.png", tmp_path / "art/b.png")
    names = "art art/a.png art/A.png art/b.png art/none.png linked linked/a.png other/a.png other/alias.png"
    paths = [*map(Path, f"{names} other/.. other/../art . gone/a.png".split()), tmp_path, tmp_path / "art"]
    for member in paths:
        files = FileSet([member])
        assert [path in files for path in paths] == [is_same_file(path, member) for path in paths], member


def test_names_that_differ_in_case_are_one_file_on_some_system(tmp_path):
    files = FileSet([tmp_path / "art" / "Héro.png"])
    assert files.has_on_some_system(tmp_path / "ART" / "he\u0301ro.PNG")
    assert not files.has_on_some_system(tmp_path / "Héro.png")
