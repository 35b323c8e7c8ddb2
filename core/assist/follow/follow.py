"""Follow within one animation, by frame position: carrying a marker from its key frames to the others."""

from collections.abc import Collection, Mapping

from msgspec import Struct

from spritewright.core.assist.follow.draft import follow_animations
from spritewright.core.assist.follow.run import run_of
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.sheet import Sheet
from spritewright.core.progress import Progress, no_progress


class Followed(Struct, frozen=True):
    """The result of following a marker. The numbers are frame positions, counted from 0.

    `unsure` has those of `placed` that the author should check, and `next_key` is the one that is most worth
    correcting. `confidence` is the chance that each is right.
    """

    annotations: Annotations
    keys: tuple[int, ...]
    placed: tuple[int, ...]
    unsure: tuple[int, ...]
    confidence: Mapping[int, float]
    next_key: int | None


def follow(
    sheet: Sheet,
    animation: str,
    marker: str,
    keys: Collection[int] | None = None,
    only: Collection[int] | None = None,
    progress: Progress = no_progress,
) -> Followed:
    """Places the marker on every frame that is not a key, or on those of them at the positions in `only`.

    `keys` are positions whose marker is right, by default all that have it. They are never changed.
    """
    run = run_of(sheet.annotations, animation, marker)
    keys = keys or run.marked()
    run.require_marked(keys)
    wanted = {path for position, path in enumerate(run.sprites) if only is None or position in only}
    key_paths = [run.sprites[position] for position in sorted(keys)]
    draft = follow_animations(sheet, [animation], marker, {}, wanted, progress, key_paths)

    def positions(paths: Collection[str | None]) -> tuple[int, ...]:
        return tuple(position for position, path in enumerate(run.sprites) if path in paths)

    placed = positions(draft.confidence)
    confidence = {position: draft.confidence[run.sprites[position]] for position in placed}
    next_key = min(positions([draft.next_key]), default=None)
    return Followed(
        draft.annotations, positions(draft.keys), placed, positions(draft.unsure), confidence, next_key
    )
