"""Fitting what a project file says to the art as it is now."""

from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct, field
from msgspec.structs import asdict, replace

from spritewright.core.assist.art_changes.art_change import ArtChange, referenced_sprites
from spritewright.core.assist.art_changes.art_match import ArtMatch
from spritewright.core.assist.art_changes.lineage import Lineage
from spritewright.core.assist.art_changes.record import (
    is_gone_or_unsure,
    name_hash,
    recorded_animations,
    recorded_outline,
    recorded_sketch,
    source_word,
    was_gone,
    with_flags,
    word_for_source,
)
from spritewright.core.assist.art_changes.series import SeriesIndex, is_set_aside
from spritewright.core.assist.art_changes.series_animations import SeriesBefore, SeriesNow
from spritewright.core.assist.art_changes.status import ArtStatus
from spritewright.core.assist.art_changes.summary import summary_of
from spritewright.core.editing.renaming import Renames
from spritewright.core.errors import SpritewrightError
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import NO_NOTES, Annotations, Notes
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.project import Project
from spritewright.core.model.state import DocumentState
from spritewright.core.progress import Progress, no_progress
from spritewright.core.project.overrides import Overrides
from spritewright.core.project.sources.loading import LoadedSources
from spritewright.core.storage.cache import Cache, user_cache


class Relinked(Struct, frozen=True):
    """A project with the sure matches applied. `lineage` says what the file has instead."""

    project: Project
    overrides: Overrides
    status: ArtStatus = ArtStatus()
    lineage: Lineage = field(default_factory=Lineage)


def relink(
    project: Project,
    overrides: Overrides,
    sources: LoadedSources,
    cache: Cache,
    progress: Progress = no_progress,
) -> Relinked:
    """Moves the project's annotations to wherever their pictures are now."""
    if not project.art:
        return Relinked(project, overrides)
    atlas, inherited = sources.sheet.atlas, sources.sheet.annotations
    own = Annotations(dict.fromkeys(overrides.sprites, NO_NOTES), overrides.animations)
    used = own_sprites(overrides, project)
    records = {**project.art, **dict.fromkeys(sorted(used - project.art.keys()), "")}
    match = _remembered_match(records, atlas, cache if cache.folder else user_cache(), progress)
    if match == ArtMatch(changed=match.changed) and not any(map(is_gone_or_unsure, records.values())):
        return Relinked(
            _without_stale_records(project, match.changed, overrides, inherited),
            overrides,
            ArtStatus(changed=frozenset(match.changed)),
        )

    # Whoever renamed a sprite in the file by hand, but not its record, has no orphan to be set aside.
    renamed_by_hand = {new for old, new in match.moved.items() if old not in used and records.get(new) == ""}
    match = replace(match, gone=tuple(path for path in match.gone if path not in renamed_by_hand))
    change = _change_of(match, records, sources)
    renames = change.renames
    before = replace(own, animations=own.animations + _stated_before(records, inherited, own))
    after = change.apply(DocumentState(before, project))
    fields: Mapping[str, Mapping[str, object]] = {
        renames.sprite(path): notes for path, notes in overrides.sprites.items()
    }
    recorded = (path for path in project.art if path in atlas.sprites)
    fields = with_source_notes_moved(
        fields,
        renames,
        inherited,
        recorded,
        lambda path: source_word(records[path]) == word_for_source(inherited.notes(path)),
    )
    moved = replace(overrides, sprites=fields, animations=after.annotations.animations[: len(own.animations)])
    changed = frozenset(map(renames.sprite, match.changed))
    is_complete = any(recorded_sketch(record) is not None for record in records.values())
    frames = referenced_sprites(after.annotations)
    status = ArtStatus(
        summary_of(renames, before, after.annotations, atlas.sprites),
        moved != overrides or replace(after.project, art=project.art) != project,
        {renames.sprite(path): candidate.path for path, candidate in match.unsure.items()},
        changed,
        frozenset(path for path in match.added if is_complete or path in frames),
    )
    homes = {
        renames.sprite(path): path for path in (*match.moved, *match.gone) if not was_gone(records[path])
    }
    project = _without_stale_records(after.project, changed, moved, inherited)
    return Relinked(project, moved, status, Lineage(homes, change.originals))


def own_sprites(overrides: Overrides, project: Project) -> set[str]:
    """The sprites that a project's file refers to."""
    return (
        referenced_sprites(Annotations(animations=overrides.animations), project) | overrides.sprites.keys()
    )


def with_source_notes_moved(
    fields: Mapping[str, Mapping[str, object]],
    renames: Renames,
    inherited: Annotations,
    paths: Iterable[str],
    is_as_before: Callable[[str], bool],
) -> Mapping[str, Mapping[str, object]]:
    """Adds overrides that take a source's own notes along, where it moved its pictures and left them behind.

    That is so in a series whose `paths`, which were there before and are now, all have the notes they had.
    """
    if not renames.sprites or not inherited.sprites:
        return fields
    result = dict(fields)
    for members in SeriesIndex(paths).members.values():
        moves = {old: renames.sprites[old] for old in members if old in renames.sprites}
        if not moves or not all(map(is_as_before, members)):
            continue
        # What every sprite of the series has belongs to no picture in particular.
        first, *others = map(inherited.notes, members)
        common = Notes(
            first.pivot if all(notes.pivot == first.pivot for notes in others) else None,
            tuple(marker for marker in first.markers if all(marker in notes.markers for notes in others)),
            first.slice if all(notes.slice == first.slice for notes in others) else None,
        )
        arrivals = set(renames.sprites.values())
        meant = {old: common for old in moves if old not in arrivals}
        meant |= {new: inherited.notes(old) for old, new in moves.items() if not is_set_aside(new)}
        for path, notes in meant.items():
            stated = asdict(inherited.notes(path))
            if differing := {name: value for name, value in asdict(notes).items() if value != stated[name]}:
                result[path] = {**differing, **fields.get(path, {})}
    return result


def _remembered_match(records: Mapping[str, str], atlas: Atlas, cache: Cache, progress: Progress) -> ArtMatch:
    """Art that has been matched with these records before is not even decoded."""

    def match() -> ArtMatch:
        from spritewright.core.assist.art_changes.looks import outlines_of
        from spritewright.core.assist.art_changes.matching import match_art
        from spritewright.core.assist.art_changes.studying import study_unrecorded

        study_unrecorded(atlas, atlas.sprites, records, cache, progress)
        return match_art(records, atlas, outlines_of(atlas, atlas.sprites, records, progress))

    try:
        pictures = [page.picture.key() for page in atlas.pages]
    except SpritewrightError:
        return match()
    key = "match", pictures, list(atlas.sprites.values()), list(records), list(records.values())
    return cache.remember(key, ArtMatch, match)


def _change_of(match: ArtMatch, records: Mapping[str, str], sources: LoadedSources) -> ArtChange:
    present = sources.sheet.atlas.sprites
    renames = Renames(match.new_paths(present, records))
    gone = set(match.gone)
    flagged = {}
    for path, record in records.items():
        candidate = match.unsure.get(path)
        if record and (path in gone or candidate or is_gone_or_unsure(record)):
            content = candidate.content if candidate else None
            flagged[renames.sprite(path)] = with_flags(record, is_gone=path in gone, candidate=content)
    known = {path: recorded_sketch(r) is not None for path, r in records.items() if recorded_outline(r)}
    were_there = (path for path, record in records.items() if not was_gone(record))
    # A frame that was never recorded and is simply missing may be a typing error, for `check` to name.
    deleted = {renames.sprite(path) for path in gone if path in known or path in present}
    guesses = {renames.sprite(path): candidate.path for path, candidate in match.unsure.items()}
    returned = (match.moved.get(p, p) for p, record in records.items() if was_gone(record) and p not in gone)
    series = (
        SeriesBefore(were_there, recorded_animations(records).values(), known),
        SeriesNow(
            present,
            sources.sheet.annotations.animations,
            {*match.added, *returned},
            () if sources.faults else deleted,
            guesses,
        ),
    )
    return ArtChange(renames, series, flagged)


def _stated_before(
    records: Mapping[str, str], inherited: Annotations, own: Annotations
) -> tuple[Animation, ...]:
    """The sources' own animations as they were recorded, apart from those that the project replaces."""
    recorded, replaced = recorded_animations(records), {animation.name for animation in own.animations}
    return tuple(
        replace(animation, frames=tuple(map(Frame, recorded.get(name_hash(animation.name), ()))))
        for animation in inherited.animations
        if animation.name not in replaced
    )


def _without_stale_records(
    project: Project, changed: Iterable[str], overrides: Overrides, inherited: Annotations
) -> Project:
    """Markers that are placed on a repainted sprite from now on have not drifted from its old picture."""
    stale = {
        path
        for path in changed
        if path not in overrides.sprites
        and path not in inherited.sprites
        and not is_gone_or_unsure(project.art[path])
    }
    return (
        replace(project, art={p: record for p, record in project.art.items() if p not in stale})
        if stale
        else project
    )
