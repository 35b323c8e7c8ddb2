"""Finding where each recorded picture is now, whatever was done to the art in between.

The evidence, strongest first:

1. The same pixels. Equal pictures are told apart by their order.
2. Nearly the same picture, if it is clearly the best match or in step with its neighbours.
3. The same path, if no other picture claims it.

Pixels that have only been put aside, as into `old/`, do not take the annotations from a repainted path.
"""

from collections.abc import Mapping

from spritewright.core.assist.art_changes.art_match import ArtMatch, Candidate
from spritewright.core.assist.art_changes.equal_pictures import pair_equal_pictures
from spritewright.core.assist.art_changes.looks import outlines_of
from spritewright.core.assist.art_changes.pairing import Pairing
from spritewright.core.assist.art_changes.record import (
    Outline,
    is_gone_or_unsure,
    recorded_candidate,
    recorded_outline,
)
from spritewright.core.assist.art_changes.series import SeriesIndex, place_in_series
from spritewright.core.assist.art_changes.similar_pictures import pair_similar_pictures
from spritewright.core.collector import collector_paused
from spritewright.core.model.atlas import Atlas


@collector_paused()
def match_art(
    records: Mapping[str, str], atlas: Atlas, outlines: Mapping[str, Outline] | None = None
) -> ArtMatch:
    """Compares the art as recorded with the art as it is. It changes nothing and remembers nothing.

    A sprite with an empty record was never fingerprinted, and moves only in step with its neighbours.
    `outlines` are those of the atlas's readable sprites, if the caller has them.
    """
    if outlines is None:
        outlines = outlines_of(atlas, atlas.sprites)
    intact = _intact_series(records, atlas, outlines)
    records = {path: record for path, record in records.items() if path not in intact}
    outlines = {path: outline for path, outline in outlines.items() if path not in intact}
    pairing = Pairing(records, SeriesIndex(path for path in atlas.sprites if path not in intact), outlines)
    for path in records:
        if path in atlas.sprites and path not in outlines:
            pairing.pair(path, path)
    pair_equal_pictures(pairing)
    _keep_unrecorded_in_place(pairing)
    pair_similar_pictures(pairing, atlas)
    for old, twin in pairing.twins.items():
        if old not in pairing.pairs and pairing.is_free(twin):
            pairing.pair(old, twin)
    _place_unrecorded(pairing)
    _recall_doubts(pairing)
    return _outcome(pairing)


def _intact_series(records: Mapping[str, str], atlas: Atlas, outlines: Mapping[str, Outline]) -> set[str]:
    """The sprites of the series that are just as recorded, and share no picture with one that is not.

    They can have no bearing on the rest, so a change to one series of a large project is matched quickly.
    """
    series = {path: place_in_series(path)[0] for path in (*records, *atlas.sprites)}
    disturbed = {
        name for path, name in series.items() if not _is_as_recorded(records.get(path), outlines.get(path))
    }
    suspects = [path for path, name in series.items() if name in disturbed]
    before = [records[path] for path in suspects if path in records]
    pictures = (*map(recorded_outline, before), *map(outlines.get, suspects))
    contents = {*(outline.content for outline in pictures if outline), *map(recorded_candidate, before)}
    disturbed |= {series[path] for path, outline in outlines.items() if outline.content in contents}
    return {path for path, name in series.items() if name not in disturbed}


def _is_as_recorded(record: str | None, outline: Outline | None) -> bool:
    return bool(record and outline and recorded_outline(record) == outline and not is_gone_or_unsure(record))


def _keep_unrecorded_in_place(pairing: Pairing) -> None:
    """Where nothing in a series has moved, a sprite without a record simply stays."""
    for members in pairing.old.members.values():
        recorded = [path for path in members if path in pairing.old_outlines]
        if len(recorded) < len(members) and all(pairing.pairs.get(path) == path for path in recorded):
            for path in members:
                if path not in pairing.pairs and pairing.is_free(path):
                    pairing.pair(path, path)


def _place_unrecorded(pairing: Pairing) -> None:
    """Sprites without a record go along with the neighbour before them, or else with the one after."""
    waiting = [path for path in pairing.waiting() if path not in pairing.old_outlines]
    for step, paths in ((1, waiting), (-1, waiting[::-1])):
        for old in paths:
            neighbour = pairing.old.beside(old, -step)
            if old in pairing.pairs or neighbour is None or neighbour not in pairing.pairs:
                continue
            steps = (pairing.old.number[old] or 0) - (pairing.old.number[neighbour] or 0)
            if (new := pairing.new.beside(pairing.pairs[neighbour], steps)) and pairing.is_free(new):
                pairing.pair(old, new)
    for path in waiting:
        if path not in pairing.pairs and pairing.is_free(path):
            pairing.pair(path, path)


def _recall_doubts(pairing: Pairing) -> None:
    """Keeps a match unsure if it was saved unanswered, unless the recorded picture itself is back."""
    if not pairing.doubts:
        return
    paths = {content: path for path, content in reversed(pairing.new_content.items())}
    for old, content in pairing.doubts.items():
        new = pairing.pairs.get(old)
        if new is None or pairing.new_content.get(new) != pairing.old_content.get(old):
            is_on_it = new is not None and pairing.new_content.get(new) == content
            if candidate := new if is_on_it else paths.get(content, new):
                pairing.unsure[old] = candidate


def _outcome(pairing: Pairing) -> ArtMatch:
    pairs, new = pairing.pairs, pairing.new
    known = {new.series[path] for path in pairing.owners} | pairing.old.members.keys()
    return ArtMatch(
        {old: path for old, path in pairs.items() if old != path},
        tuple(pairing.waiting()),
        {
            old: Candidate(path, pairing.new_content[path])
            for old, path in pairing.unsure.items()
            if path in pairing.new_content
        },
        tuple(
            old
            for old, outline in pairing.old_outlines.items()
            if old in pairs and pairing.new_outlines.get(pairs[old], outline) != outline
        ),
        tuple(path for path in new.position if path not in pairing.owners and new.series[path] in known),
    )
