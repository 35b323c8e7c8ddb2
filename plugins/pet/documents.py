"""A pet's two JSON files: Codex's card, `pet.json`, and Foxbell's manifest."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct, to_builtins

from spritewright.core import SpritewrightError, convert_json, is_safe_name, parse_json, quoted
from spritewright.plugins.pet.voices import Voice, is_voiced

NAMING_KEYS = ("id", "displayName", "description")
VERSION_KEY, IMAGE_KEY, BYTES_KEY = "spriteVersionNumber", "spritesheetPath", "spritesheetSizeBytes"

Source = Literal["", "codex", "petdex", "folder", "zip", "builtin"]
Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]


class Document(Struct, frozen=True):
    """One of a pet's JSON files, as bytes and parsed. `name` is the file's path from the pet's root."""

    name: str
    data: bytes
    values: Mapping[str, Any]

    @property
    def is_manifest(self) -> bool:
        """Whether this is a manifest, whatever its name.

        Foxbell's own pet keeps one under the card's name.
        """
        return "schemaVersion" in self.values and "hasVoice" in self.values

    def text(self, key: str) -> str:
        value = self.values.get(key)
        return value if isinstance(value, str) else ""

    def updated(self, changes: Mapping[str, object]) -> bytes:
        """The file with these values changed. Other keys, their order and the line ends are kept."""
        values = {**self.values, **changes}
        if values == self.values:
            return self.data
        return spell(values).replace(b"\n", b"\r\n" if b"\r\n" in self.data else b"\n")


class Card(Struct, rename="camel"):
    """The keys of `pet.json` that every player reads."""

    id: str | None = None
    display_name: str | None = None
    description: str | None = None
    spritesheet_path: str | None = None


class Grid(Struct):
    """The cells of the image, as the Codex terminal takes them."""

    width: Positive
    height: Positive
    columns: Positive
    rows: Positive


class Track(Struct):
    """One animation of the Codex terminal."""

    frames: Annotated[list[Count], Meta(min_length=1)]
    fps: Annotated[float, Meta(gt=0, le=60)] | None = None
    loop: bool | None = None
    fallback: str | None = None


class TerminalKeys(Struct):
    """The keys that only the Codex terminal client reads."""

    frame: Grid | None = None
    animations: dict[str, Track] = {}


class ListedVoice(Struct, rename="camel"):
    """One voice clip, as the manifest lists it."""

    group: str
    name: str
    file: str
    size_bytes: Count
    duration_ms: Count


class Manifest(Struct, rename="camel", kw_only=True):
    """The content of Foxbell's `manifest.json`."""

    schema_version: Literal[1, 2]
    id: str
    display_name: Annotated[str, Meta(min_length=1)]
    description: str = ""
    source: Source = ""
    sprite_version_number: Literal[0, 1, 2]
    spritesheet_size_bytes: Count = 0
    has_voice: bool
    has_subtitle: bool
    voices: list[ListedVoice] = []


def parse_document(name: str, data: bytes, path: Path) -> Document:
    values = convert_json(parse_json(data, path), path, dict[str, Any])
    image = convert_json(values, path, Card).spritesheet_path
    if image and image.strip() and not is_safe_name(image.strip()):
        raise SpritewrightError(f"{quoted(image)} is not inside the pet's folder", path, field=IMAGE_KEY)
    return Document(name, data, values)


def spell(values: Mapping[str, object]) -> bytes:
    return (json.dumps(values, indent=2, ensure_ascii=False) + "\n").encode(errors="replace")


def id_faults(pet_id: str, is_builtin: bool = False) -> Iterator[str]:
    """Why Foxbell would refuse an id."""
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", pet_id):
        yield f"the id {quoted(pet_id)} is not 1 to 64 of A-Z, a-z, 0-9, _ and -"
    elif not is_safe_name(pet_id) or (pet_id.lower() == "foxbell" and not is_builtin):
        yield f"the id {quoted(pet_id)} is reserved"


def manifest_values(
    naming: Mapping[str, str], version: int, image_bytes: int, voices: Sequence[Voice], old: Mapping[str, Any]
) -> dict[str, object]:
    """The content of a manifest. Subtitles that the `old` one has switched off stay off."""
    voiced = is_voiced(voices)
    manifest = Manifest(
        schema_version=2,
        id=naming["id"],
        display_name=naming["displayName"],
        description=naming["description"],
        source=old["source"] if old.get("source") in get_args(Source) else "folder",
        sprite_version_number=2 if version == 2 else 1,
        spritesheet_size_bytes=image_bytes,
        has_voice=voiced,
        has_subtitle=voiced and not (old.get("hasVoice") and old.get("hasSubtitle") is False),
        voices=[
            ListedVoice(voice.group, voice.subtitle, voice.file, voice.size, voice.duration_ms)
            for voice in voices
            if not voice.skipped
        ],
    )
    return dict(to_builtins(manifest))
