"""Edits that may take long, worked out on another thread while the author goes on."""

from collections.abc import Callable

from spritewright.core.editing.merge import Merge
from spritewright.core.errors import SpritewrightError
from spritewright.core.model.annotations import Annotations
from spritewright.core.progress import Progress
from spritewright.core.session.background.jobs import Jobs
from spritewright.core.session.document.session import Session

SLOW_EDITS = "edits"
"""The lane in which they wait for one another."""


def start_slow_edit(
    session: Session,
    jobs: Jobs,
    label: str,
    edit: Callable[[Annotations, Progress], Annotations],
    then: Callable[[], object] = lambda: None,
) -> None:
    """Makes the edit one step of the history, keeping whatever the author did in the meantime.

    It fails if the art is reloaded meanwhile, since its paths may then name other pictures.
    """
    atlas = session.atlas

    def work(progress: Progress) -> Merge:
        before = session.document.committed.annotations
        return Merge(before, edit(before, progress))

    def done(change: Merge) -> None:
        if session.atlas is not atlas:
            raise SpritewrightError(f"{label}: the art changed meanwhile, so nothing was done; try again")
        session.edit(label, change.apply(session.document.committed.annotations))
        then()

    jobs.start(SLOW_EDITS, work, done, label)
