"""Edits that may take long, worked out on another thread while the author goes on."""

from collections.abc import Callable

from spritewright.core.assist.stand_ins import StandIns
from spritewright.core.editing.merge import Merge
from spritewright.core.errors import SpritewrightError
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.sheet import Sheet
from spritewright.core.progress import Progress
from spritewright.core.session.background.jobs import Jobs
from spritewright.core.session.document.session import Session

SLOW_EDITS = "edits"
"""The lane in which they wait for one another."""


def start_slow_edit(
    session: Session,
    jobs: Jobs,
    label: str,
    edit: Callable[[Sheet, Progress], Annotations],
    then: Callable[[], object] = lambda: None,
    offsets_in_pivots: bool = True,
) -> None:
    """Makes the edit one step of the history, keeping whatever the author did in the meantime.

    It is given the sheet as `session.posed` has it. It fails if the art is reloaded meanwhile, since its
    paths may then name other pictures.
    """
    atlas, posed_as = session.atlas, session.posed_as

    def work(progress: Progress) -> Merge:
        posed = StandIns(session.document.committed, atlas, *posed_as, offsets_in_pivots)
        return Merge(posed.state.annotations, posed.fold(edit(posed.sheet, progress)))

    def done(change: Merge) -> None:
        if session.atlas is not atlas:
            raise SpritewrightError(f"{label}: the art changed meanwhile, so nothing was done; try again")
        session.edit(label, change.apply(session.document.committed.annotations))
        then()

    jobs.start(SLOW_EDITS, work, done, label)
