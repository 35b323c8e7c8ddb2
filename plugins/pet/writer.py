"""Saving a pet where it is, and exporting any sheet as a pet's folder, zip or bare image."""

from codecs import BOM_UTF8
from collections.abc import Mapping
from pathlib import Path

from spritewright.core import Output, Picture, Report, Sheet, SpritewrightError, Target, is_safe_name
from spritewright.plugins.pet import documents, layout
from spritewright.plugins.pet.casting import cast_cells, choose_version
from spritewright.plugins.pet.documents import IMAGE_KEY, NAMING_KEYS, VERSION_KEY, Document
from spritewright.plugins.pet.layout import CARD, IMAGE, MANIFEST
from spritewright.plugins.pet.package import Archive, Folder, Member, zipped
from spritewright.plugins.pet.reader import Pet, find_documents, full_naming
from spritewright.plugins.pet.voices import judge_voices
from spritewright.plugins.shared.frame_grids import moved_pivots

Files = dict[str, bytes | Picture]


def write_pet(sheet: Sheet, target: Target) -> Output:
    report = Report()
    pet = sheet.extras if isinstance(sheet.extras, Pet) else None
    naming = {key: str(target.options[key] or sheet.annotations.settings.get(key, "")) for key in NAMING_KEYS}
    if pet and target.in_place:
        files = _save(sheet, pet, naming, target, report)
    else:
        files = _export(sheet, pet, naming, target, report)
    return Output(files, report.losses, report.changes)


def _is_recast(target: Target) -> bool:
    return target.options["scale"] not in (0, 1) or any(target.options[row.name] for row in layout.rows_of(2))


def _draw(sheet: Sheet, version: int, target: Target, report: Report) -> Picture:
    from spritewright.plugins.pet.drawing import draw_pet

    cells = cast_cells(sheet, version, target.options, report)
    return draw_pet(sheet, cells, version, float(target.options["scale"]), report)


def _edited_animations(sheet: Sheet, pet: Pet) -> list[str]:
    fixed = layout.fixed_annotations(pet.version).animations
    return sorted({animation.name for animation in set(sheet.annotations.animations) ^ set(fixed)})


def _save(sheet: Sheet, pet: Pet, naming: dict[str, str], target: Target, report: Report) -> Files:
    """The files of a save in place, which changes only the names.

    The one redrawing that is allowed over the author's image is to version 2.
    """
    version = pet.version if target.options["version"] == "auto" else int(target.options["version"])
    if _is_recast(target) or version < pet.version:
        raise SpritewrightError(
            "this would draw over the pet's own image; choose another folder", target.path
        )
    for path in moved_pivots(sheet, layout.fixed_annotations(pet.version)):
        report.lose("a pet stores no pivots (an export moves the art to them instead)", path)
    for name in _edited_animations(sheet, pet):
        report.lose("a pet's animations are fixed by its players, so changes to them are left out", name)
    files: Files = {}
    picture = pet.page.picture
    edits: dict[str, object] = {key: text for key, text in naming.items() if text != pet.naming.get(key, "")}
    if version != pet.version:
        picture = _draw(Sheet(pet.atlas, layout.fixed_annotations(pet.version)), version, target, report)
        files[pet.page.name] = picture
        edits[VERSION_KEY] = version
    if pet.package is None:
        if edits.keys() & {*NAMING_KEYS} or target.options["manifest"]:
            report.lose("a bare sheet stores no names and no manifest; export the pet to a folder")
        return files
    full = full_naming(naming, pet.package.name)
    if pet.card:
        files[pet.card.name] = pet.card.updated(edits)
    elif edits and not pet.manifest:
        files[CARD] = documents.spell({**full, VERSION_KEY: version, IMAGE_KEY: pet.page.name})
    if target.options["manifest"] or (pet.manifest and version != pet.version):
        voices = pet.package.voice_files()
        name = pet.manifest.name if pet.manifest else MANIFEST
        files[name] = _manifest(pet.manifest, full, pet.package.name, version, picture, voices)
    elif pet.manifest:
        # Foxbell insists that the id is the folder's name, and that there is a name to show.
        shown = {key: full[key] for key in edits if key != "id" or not pet.card}
        files[pet.manifest.name] = pet.manifest.updated(shown)
    if isinstance(pet.package, Archive):
        return {target.path.name: pet.package.updated(_encoded(files))}
    return files


def _export(sheet: Sheet, pet: Pet | None, naming: dict[str, str], target: Target, report: Report) -> Files:
    suffix = target.path.suffix.lower()
    is_bare, is_zip = suffix in (".webp", ".png"), suffix == ".zip"
    version = choose_version(sheet, target.options)
    picture = _own_picture(sheet, pet, version, target) or _draw(sheet, version, target, report)
    carried = _carried_voices(pet, report)
    if is_bare:
        if carried or any(naming.values()) or target.options["manifest"]:
            report.lose("a bare sheet stores no names, manifest or voices; export the pet to a folder")
        return {target.path.name: picture}
    if picture.path is not None and picture.path.suffix.lower() != ".webp":
        from spritewright.plugins.pet.drawing import PetPicture

        picture = PetPicture(picture)

    folder = None if is_zip else Folder(target.path.parent)
    card_name = CARD if is_zip or target.path.name == MANIFEST else target.path.name
    card, manifest = find_documents(folder, card_name) if folder else (None, None)
    if pet:
        card, manifest = pet.card or card, pet.manifest or manifest
    elif card:
        naming = {key: text or card.text(key) for key, text in naming.items()}
    name = folder.name if folder else target.path.stem
    full = full_naming(naming, name)
    files: Files = {IMAGE: picture, card_name: _card(card, naming, full, version)}
    files.update({member.name: member.read() for member in carried})
    if target.options["manifest"] or (manifest and not any(documents.id_faults(name))):
        voices = {member.name: member for member in [*(folder.voice_files() if folder else ()), *carried]}
        files[MANIFEST] = _manifest(manifest, full, name, version, picture, list(voices.values()))
    elif manifest:
        report.lose("the manifest is left out, because Foxbell would not take this name as an id", name)
    return {target.path.name: zipped(_encoded(files))} if is_zip else files


def _own_picture(sheet: Sheet, pet: Pet | None, version: int, target: Target) -> Picture | None:
    """The pet's image, if the export would draw every frame just where it is."""
    if pet is None or pet.atlas != sheet.atlas or pet.version != version or _is_recast(target):
        return None
    is_edited = _edited_animations(sheet, pet) or moved_pivots(sheet, layout.fixed_annotations(version))
    return None if is_edited else pet.page.picture


def _carried_voices(pet: Pet | None, report: Report) -> list[Member]:
    carried = []
    for member in pet.package.voice_files() if pet and pet.package else ():
        if member.is_link or not is_safe_name(member.name):
            report.lose("voice files that are links or have unsafe names are left out", member.name)
        else:
            carried.append(member)
    return carried


def _card(old: Document | None, stated: Mapping[str, str], full: Mapping[str, str], version: int) -> bytes:
    values: dict[str, object] = {**full, VERSION_KEY: version, IMAGE_KEY: IMAGE}
    if old is None:
        return documents.spell(values)
    now = {**{key: old.text(key) for key in NAMING_KEYS}, VERSION_KEY: 1, IMAGE_KEY: IMAGE} | dict(old.values)
    wanted = {**values, **stated}
    if all((now[key] or "") == wanted[key] for key in wanted):
        return old.data.removeprefix(BOM_UTF8)
    return documents.spell({**values, **old.values, **values})


def _manifest(
    old: Document | None,
    naming: dict[str, str],
    folder: str,
    version: int,
    picture: Picture,
    voices: list[Member],
) -> bytes:
    before = dict(old.values) if old else {}
    is_builtin = before.get("source") == "builtin" and before.get("id") == folder
    if before.get("source") == "builtin" and not is_builtin:
        del before["source"]
    for fault in documents.id_faults(folder, is_builtin):
        raise SpritewrightError(f"Foxbell takes the folder's name as the id, and {fault}")
    image_bytes = len(picture.encoded(".webp"))
    values = documents.manifest_values(
        {**naming, "id": folder}, version, image_bytes, judge_voices(voices), before
    )
    return old.updated(values).removeprefix(BOM_UTF8) if old else documents.spell(values)


def _encoded(files: Files) -> dict[str, bytes]:
    return {
        name: content if isinstance(content, bytes) else content.encoded(Path(name).suffix)
        for name, content in files.items()
    }
