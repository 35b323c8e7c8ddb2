"""Recording the art that an author's work refers to, so that it can be found again."""

from collections.abc import Collection, Container

from spritewright.core.assist.art_changes.art_change import referenced_sprites
from spritewright.core.assist.art_changes.drift import drift_of
from spritewright.core.assist.art_changes.fingerprints import fingerprints
from spritewright.core.assist.art_changes.looks import file_word, outlines_of, sprite_look
from spritewright.core.assist.art_changes.record import (
    position_words,
    recorded_candidate,
    recorded_outline,
    recorded_sketch,
    with_file,
    with_flags,
    with_source,
)
from spritewright.core.assist.art_changes.series import SeriesIndex
from spritewright.core.assist.art_changes.studying import study_frames, study_unrecorded
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.state import DocumentState
from spritewright.core.progress import Progress, no_progress
from spritewright.core.storage.cache import NO_CACHE, Cache


def records_for(
    state: DocumentState,
    atlas: Atlas,
    inherited: Annotations,
    cache: Cache = NO_CACHE,
    progress: Progress = no_progress,
) -> dict[str, str]:
    """The project's `art` for a save: every sprite in use, and the rest of its series.

    The rest shows which frames are new later on, and whether an animation played them all. A record is
    brought up to date unless it is the evidence for a warning that the author has yet to answer.
    """
    art, used = state.project.art, referenced_sprites(state.annotations, state.project)
    wanted = _with_their_series(used, atlas)
    study_unrecorded(atlas, wanted, art, cache, progress)
    outlines = outlines_of(atlas, (path for path in wanted if path in art), art, progress)

    def is_outdated(path: str) -> bool:
        if path not in outlines:
            return path not in art
        if recorded_outline(art[path]) == outlines[path]:
            return recorded_sketch(art[path]) is None
        if recorded_candidate(art[path]) and path in used:
            return False
        is_annotated = path in state.annotations.sprites
        return not (is_annotated and drift_of(path, art[path], sprite_look(atlas, atlas.sprites[path])))

    fresh = fingerprints(atlas, filter(is_outdated, wanted))
    positions = position_words(inherited.animations)
    records = {}
    for path in (*wanted, *sorted(used - atlas.sprites.keys())):
        is_current = path in fresh or (path in outlines and recorded_outline(art[path]) == outlines[path])
        if is_current:
            record = with_file(fresh.get(path) or art[path], file_word(atlas, path))
            record = with_source(record, inherited.notes(path))
            records[path] = with_flags(record, positions=positions.get(path, ""))
        elif path in art:
            records[path] = with_flags(
                art[path],
                positions=positions.get(path, ""),
                is_gone=path not in atlas.sprites,
                candidate=recorded_candidate(art[path]),
            )
    return records


def first_records(
    paths: Collection[str], atlas: Atlas, inherited: Annotations, known: Container[str], cache: Cache
) -> dict[str, str]:
    """Records for these sprites and the rest of their series, apart from those that are `known`."""
    positions = position_words(inherited.animations)
    wanted = [path for path in _with_their_series(paths, atlas) if path not in known]
    study_frames(atlas, wanted, cache)
    fresh = fingerprints(atlas, wanted)
    return {
        path: with_flags(with_source(line, inherited.notes(path)), positions=positions.get(path, ""))
        for path, line in fresh.items()
    }


def _with_their_series(paths: Collection[str], atlas: Atlas) -> list[str]:
    index = SeriesIndex(atlas.sprites)
    wanted = {index.series[path] for path in paths if path in index.series}
    return [path for path in atlas.sprites if index.series[path] in wanted]
