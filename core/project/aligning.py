"""Giving three versions of a project the same sprite paths before they are merged.

If one branch inserted a frame, a path means another picture there than on the other branch. Merging by path
would then put the other branch's new markers on the wrong pictures.
"""

from collections.abc import Mapping

from msgspec.structs import replace

from spritewright.core.assist.art_changes.art_match import ArtMatch
from spritewright.core.assist.art_changes.equal_pictures import pair_equal_pictures
from spritewright.core.assist.art_changes.pairing import Pairing
from spritewright.core.assist.art_changes.record import recorded_outline
from spritewright.core.assist.art_changes.series import SeriesIndex
from spritewright.core.editing.renaming import Renames, rename
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.state import DocumentState
from spritewright.core.project.merging import StoredProject


def aligned(
    base: StoredProject, theirs: StoredProject, ours: StoredProject
) -> tuple[StoredProject, StoredProject, StoredProject]:
    """Each version with the moves that it has not seen yet, as the branches' fingerprints show them."""
    their_moves, our_moves = (_moves(base.project.art, side.project.art) for side in (theirs, ours))
    # Where both moved one picture, any choice will do: its record finds it when the project is opened.
    moves = {old: max(their_moves.get(old, ""), our_moves.get(old, "")) for old in their_moves | our_moves}

    def moved_on(version: StoredProject, seen: Mapping[str, str]) -> StoredProject:
        unseen = {seen.get(old, old): new for old, new in moves.items() if seen.get(old) != new}
        arrivals, paths = set(unseen.values()), {*version.project.art, *version.overrides.sprites}
        displaced = tuple(path for path in paths - unseen.keys() if path in arrivals)
        return _renamed(version, Renames(ArtMatch(unseen, displaced).new_paths(arrivals, paths)))

    return moved_on(base, {}), moved_on(theirs, their_moves), moved_on(ours, our_moves)


def _moves(before: Mapping[str, str], after: Mapping[str, str]) -> dict[str, str]:
    outlines = {path: outline for path, record in after.items() if (outline := recorded_outline(record))}
    pairing = Pairing(before, SeriesIndex(after), outlines)
    pair_equal_pictures(pairing)
    return {old: new for old, new in pairing.pairs.items() if old != new}


def _renamed(version: StoredProject, renames: Renames) -> StoredProject:
    overrides = version.overrides
    state = rename(DocumentState(Annotations(animations=overrides.animations), version.project), renames)
    sprites = {renames.sprite(path): fields for path, fields in overrides.sprites.items()}
    return StoredProject(
        state.project, replace(overrides, sprites=sprites, animations=state.annotations.animations)
    )
