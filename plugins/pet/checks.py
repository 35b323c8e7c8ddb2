"""What the authoring checkers, Codex and Foxbell would hold against a pet."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from weakref import WeakKeyDictionary

from spritewright.core import FilePicture, Problem, Sheet, SpritewrightError, convert_json, counted, quoted
from spritewright.plugins.pet import layout
from spritewright.plugins.pet.documents import BYTES_KEY, VERSION_KEY, Manifest, TerminalKeys, id_faults
from spritewright.plugins.pet.layout import CELL_H, CELL_W, COLUMNS, IMAGE
from spritewright.plugins.pet.reader import Pet
from spritewright.plugins.pet.recognition import is_image
from spritewright.plugins.pet.voices import Voice, is_voiced, silent_groups

FEWEST_PIXELS = 50
MOST_PIXELS = CELL_W * CELL_H * 95 // 100
_MOST_TERMINAL_CELLS = 256
# The editor checks after every edit, and no edit changes a picture.
_IMAGE_PROBLEMS: WeakKeyDictionary[FilePicture, list[Problem]] = WeakKeyDictionary()


def check_pet(sheet: Sheet) -> Iterator[Problem]:
    pet = sheet.extras
    if not isinstance(pet, Pet) or not isinstance(picture := pet.page.picture, FilePicture):
        return
    root = pet.package.root if pet.package else picture.path.parent
    image_bytes = None
    if not any(problem.code == "missing-image" for problem in sheet.warnings):
        image_bytes = len(picture.data())
        if picture not in _IMAGE_PROBLEMS:
            _IMAGE_PROBLEMS[picture] = list(_guarded(_check_image(picture, pet.version), "broken-image"))
        yield from _IMAGE_PROBLEMS[picture]
    if pet.card:
        yield from _guarded(_check_terminal_keys(pet, root / pet.card.name), "pet-card")
    if pet.manifest:
        yield from _guarded(_check_manifest(pet, image_bytes, pet.voices, root), "pet-manifest")
    yield from _check_voices(pet.voices, root)


def _guarded(problems: Iterator[Problem], code: str) -> Iterator[Problem]:
    try:
        yield from problems
    except SpritewrightError as error:
        yield Problem.from_error(error, code)


def _check_image(picture: FilePicture, version: int) -> Iterator[Problem]:
    path = picture.path
    if not is_image(picture.data()):
        yield Problem("the image should be WebP or PNG, and is neither", code="pet-image", path=path)
    pixels = picture.pixels()
    visible = pixels[:, :, 3] > 0
    if visible.all():
        yield Problem("the image has no transparent background", code="pet-image", path=path)
        return
    counts = visible.reshape(-1, CELL_H, COLUMNS, CELL_W).sum(axis=(1, 3)).ravel().tolist()
    used = layout.used_cells(version)
    for cell, count in enumerate(counts):
        place = f"row {cell // COLUMNS}, column {cell % COLUMNS}"
        has = f"has {counted(count, 'visible pixel')}"
        sprite = used.get(cell)
        if sprite is None and count:
            yield Problem(f"the unused cell at {place} {has}", code="pet-unused-cell", path=path)
        elif sprite and count < FEWEST_PIXELS:
            message = f"{quoted(sprite)} ({place}) {has}, and needs {FEWEST_PIXELS}"
            yield Problem(message, code="pet-empty-cell", path=path, sprite=sprite)
        elif sprite and count > MOST_PIXELS:
            message = f"{quoted(sprite)} ({place}) is more than 95% covered, as if it had a background"
            yield Problem(message, code="pet-full-cell", path=path, sprite=sprite)
    if hidden := int(pixels[~visible].any(axis=1).sum()):
        message = f"there is colour under {counted(hidden, 'transparent pixel')}"
        yield Problem(message, code="pet-hidden-colour", path=path)


def _check_terminal_keys(pet: Pet, path: Path) -> Iterator[Problem]:
    keys = convert_json(pet.card.values if pet.card else {}, path, TerminalKeys)
    faults = []
    cells = pet.page.height // CELL_H * COLUMNS
    if grid := keys.frame:
        cells = grid.columns * grid.rows
        if (grid.width * grid.columns, grid.height * grid.rows) != layout.SIZES[pet.version]:
            faults.append("frame: the grid does not cover the image exactly")
        if cells > _MOST_TERMINAL_CELLS:
            faults.append(f"frame: the grid has more than {_MOST_TERMINAL_CELLS} cells")
    names = {*keys.animations, *(row.name for row in layout.ROWS)}
    for name, track in keys.animations.items():
        if max(track.frames) >= cells:
            faults.append(f"animations: {quoted(name)} shows cell {max(track.frames)}, outside the grid")
        if track.fallback and track.fallback not in names:
            faults.append(f"animations: {quoted(name)} falls back to the unknown {quoted(track.fallback)}")
    yield from (Problem(fault, "error", "pet-card", path) for fault in faults)
    if grid or keys.animations:
        message = "only the Codex terminal reads frame and animations; they are kept, but not shown here"
        yield Problem(message, "note", "pet-card", path)


def _check_manifest(
    pet: Pet, image_bytes: int | None, voices: Sequence[Voice], root: Path
) -> Iterator[Problem]:
    if pet.manifest is None or pet.package is None:
        return
    path = root / pet.manifest.name
    manifest = convert_json(pet.manifest.values, path, Manifest)
    is_builtin = manifest.source == "builtin"
    refused = list(id_faults(manifest.id, is_builtin))
    if manifest.id != pet.package.name and not is_builtin:
        refused.append(f"the id {quoted(manifest.id)} is not the folder's name, {quoted(pet.package.name)}")
    if pet.page.name != IMAGE:
        refused.append(f"Foxbell only finds an image that is called {IMAGE}")
    listed = {voice.file: voice.size_bytes for voice in manifest.voices}
    if len(listed) < len(manifest.voices):
        refused.append("voices: a file is listed twice")
    flagged = list(_stale_voices(listed, voices))
    if image_bytes is not None and (stated := manifest.spritesheet_size_bytes) not in (0, image_bytes):
        flagged.append(
            f"the sheet has changed: {BYTES_KEY} is {stated}, but the file has {image_bytes} bytes"
        )
    if manifest.sprite_version_number not in (0, pet.version):
        flagged.append(
            f"the image is a version {pet.version} sheet, so {VERSION_KEY} should be {pet.version}"
        )
    if manifest.has_voice != is_voiced(voices):
        flagged.append(f"hasVoice should be {str(is_voiced(voices)).lower()} for the clips that are there")
    yield from (Problem(fault, "error", "pet-manifest", path) for fault in refused)
    yield from (Problem(fault, "warning", "pet-manifest", path) for fault in flagged)


def _stale_voices(listed: dict[str, int], voices: Sequence[Voice]) -> Iterator[str]:
    found = {voice.file: voice.size for voice in voices if not voice.skipped}
    for file in listed | found:
        if file not in found:
            yield f"the listed clip {quoted(file)} is missing"
        elif file not in listed:
            yield f"the clip {quoted(file)} is not listed"
        elif listed[file] != found[file]:
            yield f"the clip {quoted(file)} has changed from {listed[file]} to {found[file]} bytes"


def _check_voices(voices: Sequence[Voice], root: Path) -> Iterator[Problem]:
    for voice in voices:
        if not voice.plays:
            verdict = (
                f"skips this file: {voice.skipped}"
                if voice.skipped
                else f"rejects this clip: {voice.invalid}"
            )
            yield Problem(f"Foxbell {verdict}", code="pet-voice", path=root / voice.file)
    if silent := silent_groups(voices):
        reason = f"there is no valid clip for {', '.join(silent)}" if voices else "it has no voice files"
        yield Problem(f"the pet is not voiced: {reason}", "note", "pet-voiced")
    else:
        yield Problem("the pet is voiced", "note", "pet-voiced")
    for voice in voices:
        if voice.plays:
            yield Problem(
                f"subtitle for {voice.group}: {quoted(voice.subtitle, 255)}", "note", "pet-subtitle"
            )
