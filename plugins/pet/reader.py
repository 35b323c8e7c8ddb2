"""Opening a pet from its folder, its zip, one of its JSON files or its bare sheet."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core import (
    Atlas,
    FilePicture,
    Page,
    Problem,
    Region,
    Sheet,
    Sprite,
    SpritewrightError,
    read_metadata,
)
from spritewright.plugins.pet import layout
from spritewright.plugins.pet.documents import (
    IMAGE_KEY,
    NAMING_KEYS,
    VERSION_KEY,
    Document,
    parse_document,
)
from spritewright.plugins.pet.layout import CARD, CELL_H, CELL_W, IMAGE, MANIFEST
from spritewright.plugins.pet.package import Archive, Folder, Package, unreadable
from spritewright.plugins.pet.recognition import is_image, pet_folder
from spritewright.plugins.pet.voices import Voice, is_voiced, judge_voices


class Pet(Struct, frozen=True, dict=True):
    """A pet as it was read. `package` is None for a sheet that has nothing to do with the files beside it."""

    package: Package | None
    card: Document | None
    manifest: Document | None
    version: int
    atlas: Atlas

    @property
    def page(self) -> Page:
        return self.atlas.pages[0]

    @cached_property
    def voices(self) -> list[Voice]:
        return judge_voices(self.package.voice_files()) if self.package else []

    @property
    def naming(self) -> dict[str, str]:
        document = self.card or self.manifest
        return {key: document.text(key) for key in NAMING_KEYS if document.text(key)} if document else {}


def read_pet(path: Path) -> Sheet:
    try:
        if path.is_dir():
            folder = pet_folder(path) or path
            path = next(
                filter(Path.exists, (folder / name for name in (CARD, IMAGE, MANIFEST))), folder / CARD
            )
        return _read_file(path, read_metadata(path))
    except OSError as error:
        raise unreadable(path, error) from None


def describe_pet(sheet: Sheet) -> dict[str, object]:
    pet = sheet.extras
    if not isinstance(pet, Pet):
        return {}
    return {
        "version": pet.version,
        **full_naming(pet.naming, pet.package.name if pet.package else Path(pet.page.name).stem),
        "voiced": is_voiced(pet.voices),
        "subtitles": [voice.subtitle for voice in pet.voices if voice.plays],
    }


def full_naming(stated: dict[str, str], folder_name: str) -> dict[str, str]:
    """The pet's naming, with Codex's defaults in place of a blank id or name."""
    pet_id = stated.get("id", "").strip() or folder_name
    name = stated.get("displayName", "").strip() or pet_id
    return {"id": pet_id, "displayName": name, "description": stated.get("description", "")}


def find_documents(package: Package, card_name: str = CARD) -> tuple[Document | None, Document | None]:
    """The card and the manifest. A `manifest.json` that belongs to some other program is not one."""
    card, manifest = None, None
    if (data := package.find(card_name)) is not None:
        card = parse_document(card_name, data, package.root / card_name)
    if (data := package.find(MANIFEST)) is not None and (b'"schemaVersion"' in data or b'"hasVoice"' in data):
        manifest = parse_document(MANIFEST, data, package.root / MANIFEST)
    if card and card.is_manifest:
        return None, card
    return card, manifest


def _read_file(path: Path, data: bytes) -> Sheet:
    if data.startswith(b"PK") or path.suffix.lower() == ".zip":
        archive = Archive(path, data)
        return _sheet(path, archive, *find_documents(archive))
    folder = Folder(path.parent)
    if not is_image(data) and path.suffix.lower() not in (".webp", ".png"):
        return _sheet(path, folder, *find_documents(folder, CARD if path.name == MANIFEST else path.name))
    try:
        card, manifest = find_documents(folder)
    except SpritewrightError as error:
        bare = _sheet(path, None, None, None, FilePicture(path, data))
        return replace(bare, warnings=(Problem.from_error(error, "pet-card"),) if path.name == IMAGE else ())
    if _image_name(card) == path.name:
        return _sheet(folder.root / card.name if card else path, folder, card, manifest)
    return _sheet(path, None, None, None, FilePicture(path, data))


def _image_name(card: Document | None) -> str:
    stated = card.text(IMAGE_KEY).strip() if card else ""
    return PurePosixPath(stated.replace("\\", "/") or IMAGE).as_posix()


def _sheet(
    path: Path,
    package: Package | None,
    card: Document | None,
    manifest: Document | None,
    picture: FilePicture | None = None,
) -> Sheet:
    root = package.root if package else path.parent
    name = _image_name(card) if package else path.name
    data = package.find(name) if package else None
    problems = []
    if picture or data is not None:
        picture = picture or FilePicture(root / name, data)
        version = layout.version_of(picture.size(), picture.path)
    else:
        picture = FilePicture(root / name)
        version = 2 if any(d and d.values.get(VERSION_KEY) == 2 for d in (card, manifest)) else 1
        problems.append(
            Problem("cannot read: no such file or directory", "error", "missing-image", picture.path)
        )
    sprites = {
        sprite: Sprite(sprite, CELL_W, CELL_H, Region(0, *layout.cell_corner(cell), CELL_W, CELL_H))
        for cell, sprite in layout.used_cells(version).items()
    }
    atlas = Atlas((Page(name, *layout.SIZES[version], picture),), sprites)
    pet = Pet(package, card, manifest, version, atlas)
    if card:
        problems += _card_problems(card, version, root / card.name)
    inputs = package.inputs() if isinstance(package, Folder) else ()
    annotations = replace(layout.fixed_annotations(version), settings=pet.naming)
    return Sheet(atlas, annotations, tuple(problems), pet, inputs, path=path)


def _card_problems(card: Document, version: int, path: Path) -> Iterator[Problem]:
    if card.data.startswith(BOM_UTF8):
        yield Problem("Codex cannot load JSON that starts with a byte-order mark", "error", "pet-card", path)
    if card.values.get(VERSION_KEY, 1) != version:
        message = f"the image is a version {version} sheet, so {VERSION_KEY} should be {version}"
        yield Problem(message, "warning", "pet-version", path)
