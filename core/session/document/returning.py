"""Giving undo and redo their exact steps back when they cross an edit of the sources.

Every step of the history is carried over to the art as last read, which can lose detail: while a cut is
undone, nothing says that the author had renamed one of its animations.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from spritewright.core.model.annotations import Annotations
from spritewright.core.model.state import DocumentState
from spritewright.core.project.overrides import overlay, overrides_of, removals_of
from spritewright.core.session.document.snapshot import Snapshot
from spritewright.core.storage.stamps import OUTDATED, Stamp

Update = Callable[[DocumentState], DocumentState]


class _Original(NamedTuple):
    """A step as it was while its own sources were shown, with the annotations that came from them.

    `stamps` are those that their files had, or None once the step has taken in a save or a reload.
    """

    state: DocumentState
    inherited: Annotations
    stamps: Mapping[Path, Stamp] | None


class OriginalSteps:
    """What the steps of a history were before they were carried over to the art of other sources."""

    def __init__(self) -> None:
        # By the identity of the step as it is now. The step is held too, so that its identity stays its own.
        self._originals: dict[int, tuple[DocumentState, _Original]] = {}

    def following(
        self, update: Update, left: Snapshot | None = None, reached: Snapshot | None = None
    ) -> Update:
        """`update`, for applying to every step. Give the snapshots where it takes them to other sources."""
        earlier, self._originals = self._originals, {}

        def updated(step: DocumentState) -> DocumentState:
            original = earlier[id(step)][1] if id(step) in earlier else None
            if left and _is_of(step, left):
                stamps = None if OUTDATED in left.stamps.values() else left.stamps
                original = _Original(step, left.asset.inherited, stamps)
            if original and reached and _is_of(step, reached):
                if original.stamps == reached.stamps:
                    return original.state
                return _with_removals(update(step), original, reached.asset.inherited)
            result = update(step)
            if original:
                self._originals[id(result)] = result, original
            return result

        return updated

    def outdate(self) -> None:
        """From now on a step that returns to its sources only gets back what it had removed from them."""
        self._originals = {
            key: (step, original._replace(stamps=None)) for key, (step, original) in self._originals.items()
        }


def _with_removals(step: DocumentState, original: _Original, inherited: Annotations) -> DocumentState:
    """Only what the sources bring is removed again, never the author's own work."""
    removals = removals_of(overrides_of(original.state.annotations, original.inherited))
    own = overrides_of(step.annotations, inherited)
    return replace(step, annotations=overlay(own, overlay(removals, inherited)))


def _is_of(step: DocumentState, snapshot: Snapshot) -> bool:
    return step.project.sources == snapshot.asset.state.project.sources
