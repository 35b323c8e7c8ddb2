"""The project file: reading it and writing it. docs/project.schema.json is made from `ProjectFile`."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from spritewright.core.collector import collector_paused
from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.json_annotations import (
    StoredAnimation,
    StoredMarker,
    StoredSlice,
    StoredVec,
    animation_document,
    markers_document,
    markers_of,
    tidy_vec,
)
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.markers import Value, tidy
from spritewright.core.model.packing import Packing
from spritewright.core.model.plain import slice_to_json
from spritewright.core.model.project import Export, Guesses, ImageSource, Project, Source
from spritewright.core.model.rules import Rule
from spritewright.core.model.stage import Stage
from spritewright.core.project.overrides import Overrides, UnpaddedSlice, overrides_of
from spritewright.core.project.versions import NEWEST_VERSION, version_needed
from spritewright.core.storage.json_reading import convert_json, json_members, parse_json
from spritewright.core.storage.json_writing import OneLine, format_json
from spritewright.core.text import natural_order

VERSION_KEY = "project_version"
_SPRITES_KEPT = 2**14
_NOWHERE = Path()


class SpriteOverride(Struct, frozen=True, forbid_unknown_fields=True):
    """A project's changes to the notes of one sprite, as its file stores them.

    A key that is absent leaves the source's value; null or an empty list removes it.
    """

    pivot: StoredVec | UnsetType | None = UNSET
    slice: StoredSlice | UnsetType | None = UNSET
    markers: tuple[StoredMarker, ...] | UnsetType = UNSET

    def to_model(self) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        if self.pivot is not UNSET:
            fields["pivot"] = self.pivot and tidy_vec(self.pivot)
        if self.slice is not UNSET:
            fields["slice"] = self.slice and self.slice.to_model()
            if self.slice and self.slice.padding is None:
                fields["slice"] = UnpaddedSlice(*msgspec.structs.astuple(fields["slice"]))
        if self.markers is not UNSET:
            fields["markers"] = markers_of(self.markers)
        return fields


class ProjectFile(Struct, frozen=True, forbid_unknown_fields=True, rename={"schema": "$schema"}):
    """A Spritewright project. Paths are relative to the folder of this file."""

    project_version: Literal[1, 2]
    schema: str = ""
    sources: tuple[Source, ...] = ()
    packing: Packing | None = None
    exports: tuple[Export, ...] = ()
    export_on_save: bool = False
    sprites: Mapping[str, SpriteOverride] = {}
    animations: tuple[StoredAnimation, ...] = ()
    removed_animations: tuple[str, ...] = ()
    animation_order: tuple[str, ...] = ()
    global_markers: tuple[StoredMarker, ...] | None = None
    settings: Mapping[str, Value | None] = {}
    rules: tuple[Rule, ...] = ()
    stage: Stage = Stage()
    art: Mapping[str, str] = {}
    guesses: Guesses = {}


@lru_cache(maxsize=2)
@collector_paused()
def decode_project(data: bytes, path: Path) -> tuple[Project, Overrides]:
    """The last results are kept, since one save reads both the old file and the new one twice."""
    document, sprites = _parsed_by_sprite(data, path) or (parse_json(data, path, unique_keys=True), {})
    version = document.get(VERSION_KEY) if isinstance(document, dict) else None
    if isinstance(version, int) and version > NEWEST_VERSION:
        raise SpritewrightError(
            f"this project is of format version {version}, and this Spritewright reads up to version "
            f"{NEWEST_VERSION}; upgrade Spritewright",
            path,
        )
    file = convert_json(document, path, ProjectFile)
    for index, export in enumerate(file.exports):
        convert_json(export.packing, path, Packing, f"exports[{index}].packing")
    for index, source in enumerate(file.sources):
        if isinstance(source, ImageSource) and source.cut and source.frames:
            raise SpritewrightError('give "cut" or "frames", not both', path, field=f"sources[{index}]")
    overrides = Overrides(
        sprites or {sprite: override.to_model() for sprite, override in file.sprites.items()},
        tuple(animation.to_model() for animation in file.animations),
        file.removed_animations,
        file.animation_order,
        None if file.global_markers is None else markers_of(file.global_markers),
        file.settings,
    )
    return Project(**{name: getattr(file, name) for name in Project.__struct_fields__}), overrides


def _parsed_by_sprite(data: bytes, path: Path) -> tuple[object, dict[str, dict[str, Any]]] | None:
    """The document without its sprites, and the fields of each sprite. None if the file has a fault.

    A reload then parses only the sprites whose text has changed. Each call of the parser is also short, which
    matters because the window's thread cannot run during one. Parsing the whole file says where a fault is.
    """
    with suppress(SpritewrightError):
        members = json_members(data, path)
        entries = json_members(members.pop("sprites", b"{}"), path)
        rest = b",".join(msgspec.json.encode(key) + b":" + text for key, text in members.items())
        sprites = {sprite: _sprite_fields(text) for sprite, text in entries.items()}
        return parse_json(b"{" + rest + b"}", path, unique_keys=True), sprites
    return None


@lru_cache(maxsize=_SPRITES_KEPT)
def _sprite_fields(text: bytes) -> dict[str, Any]:
    return convert_json(parse_json(text, _NOWHERE, unique_keys=True), _NOWHERE, SpriteOverride).to_model()


def encode_project(project: Project, annotations: Annotations, inherited: Annotations) -> bytes:
    """The project file's bytes.

    It holds only what differs from `inherited`, and equal values always give equal bytes.
    """
    return encode_overrides(project, overrides_of(annotations, inherited))


def encode_overrides(project: Project, overrides: Overrides) -> bytes:
    stage = _plain(project.stage)
    if "actors" in stage:
        stage["actors"] = [OneLine(actor) for actor in stage["actors"]]
    paths = natural_order({*overrides.sprites, *project.art, *project.guesses})
    parts = {
        "$schema": project.schema,
        VERSION_KEY: version_needed(project, overrides),
        "sources": [_source_document(source) for source in project.sources],
        "packing": project.packing and (_plain(project.packing) or OneLine({})),
        "exports": [OneLine(_plain(export)) for export in project.exports],
        "export_on_save": project.export_on_save,
        "sprites": {
            path: _sprite_document(overrides.sprites[path]) for path in paths if path in overrides.sprites
        },
        "animations": [animation_document(animation) for animation in overrides.animations],
        "removed_animations": sorted(overrides.removed_animations),
        "animation_order": list(overrides.animation_order),
        "global_markers": overrides.global_markers is not None
        and (markers_document(overrides.global_markers) or OneLine([])),
        "settings": dict(sorted(overrides.settings.items())),
        "rules": [OneLine(_plain(rule)) for rule in project.rules],
        "stage": stage,
        "art": {path: project.art[path] for path in paths if path in project.art},
        "guesses": {
            path: {name: OneLine(_plain(guess)) for name, guess in sorted(project.guesses[path].items())}
            for path in paths
            if path in project.guesses
        },
    }
    return format_json({key: part for key, part in parts.items() if part})


def _sprite_document(fields: Mapping[str, Any]) -> bytes:
    notes = Notes(**fields)
    return _sprite_text(notes, frozenset(fields), repr([marker.values for marker in notes.markers]))


@lru_cache(maxsize=_SPRITES_KEPT)
def _sprite_text(notes: Notes, fields: frozenset[str], _values: str) -> bytes:
    """Kept, since unsaved work is written every second. `_values` tells `true` from 1, which are equal."""
    insets = slice_to_json(notes.slice)
    if insets and isinstance(notes.slice, UnpaddedSlice):
        insets["padding"] = None
    document = {
        "pivot": notes.pivot and tidy_vec(notes.pivot),
        "slice": OneLine(insets),
        "markers": markers_document(notes.markers),
    }
    return format_json({name: value for name, value in document.items() if name in fields})


def _source_document(source: Source) -> object:
    document = _plain(source)
    if "frames" not in document:
        return OneLine(document)
    return {**document, "frames": [OneLine(frame) for frame in document["frames"]]}


def _plain(value: Any) -> Any:
    """Without defaults and with 4 for 4.0. msgspec's own `omit_defaults` goes by identity, not by value."""
    if isinstance(value, Struct):
        config = value.__struct_config__
        document = {config.tag_field: config.tag} if config.tag_field else {}
        for field in msgspec.structs.fields(value):
            default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
            if getattr(value, field.name) != default:
                document[field.encode_name] = _plain(getattr(value, field.name))
        return document
    if isinstance(value, Mapping):
        return {key: _plain(value[key]) for key in sorted(value)}
    if isinstance(value, tuple | list):
        return tuple(map(_plain, value))
    return tidy(value) if isinstance(value, float) and abs(value) < 2**53 else value
