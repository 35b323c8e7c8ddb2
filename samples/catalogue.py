"""The samples and project templates that are installed, and copying one out to work on."""

from itertools import count
from os.path import lexists
from pathlib import Path

import msgspec

from spritewright.core.storage.read_files import read_bytes
from spritewright.core.storage.write_files import write_files

DATA = Path(__file__).parent / "data"
DESCRIPTION = "sample.json"


class Sample(msgspec.Struct, frozen=True):
    """`name` is its folder among the data, and `main_file` the path within it of what the editor opens."""

    name: str
    title: str
    is_template: bool
    main_file: str


class _Description(msgspec.Struct):
    title: str
    open: str
    order: int = 0
    template: bool = False


def samples() -> tuple[Sample, ...]:
    """In the order for a menu. The first is the one that the editor opens when given no path."""
    found = {
        path.parent.name: msgspec.json.decode(read_bytes(path), type=_Description)
        for path in DATA.glob(f"*/{DESCRIPTION}")
    }
    names = sorted(found, key=lambda name: (found[name].order, name))
    return tuple(Sample(name, found[name].title, found[name].template, found[name].open) for name in names)


def copy_sample(sample: Sample, folder: Path) -> Path:
    """Copies the sample's files into `folder`, and returns the one to open.

    Nothing is replaced or mixed with other files of the same names: if any name is taken, the copy goes
    into a new folder inside `folder`, named after the sample.
    """
    source = DATA / sample.name
    files = {
        path.relative_to(source): read_bytes(path)
        for path in sorted(source.rglob("*"))
        if path.is_file() and path != source / DESCRIPTION
    }
    if any(lexists(folder / name.parts[0]) for name in files):
        choices = (folder / (f"{sample.name}-{number}" if number > 1 else sample.name) for number in count(1))
        folder = next(choice for choice in choices if not lexists(choice))
    write_files({folder / name: data for name, data in files.items()})
    return folder / sample.main_file
