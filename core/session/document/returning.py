"""Giving undo and redo their exact steps back when they cross an edit of the sources.

Every step of the history is carried over to the art as last read, which can lose detail: while a cut is
undone, nothing says that the author had renamed one of its animations.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from spritewright.core.model.state import DocumentState
from spritewright.core.session.document.snapshot import Snapshot
from spritewright.core.storage.stamps import OUTDATED, Stamp

Update = Callable[[DocumentState], DocumentState]


class _Original(NamedTuple):
    """A step as it was while its own sources were shown, and the stamps that their files had."""

    state: DocumentState
    stamps: Mapping[Path, Stamp]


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
            if left and _is_of(step, left) and OUTDATED not in left.stamps.values():
                original = _Original(step, left.stamps)
            if original and reached and _is_of(step, reached) and original.stamps == reached.stamps:
                return original.state
            result = update(step)
            if original:
                self._originals[id(result)] = result, original
            return result

        return updated


def _is_of(step: DocumentState, snapshot: Snapshot) -> bool:
    return step.project.sources == snapshot.asset.state.project.sources
