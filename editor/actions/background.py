"""Edits that may take long, worked out off the main thread."""

from collections.abc import Callable

from spritewright.core.editing.merge import Merge
from spritewright.core.model.annotations import Annotations
from spritewright.core.progress import Progress
from spritewright.editor.state.app import App


def edit_in_background(
    app: App,
    label: str,
    edit: Callable[[Annotations, Progress], Annotations],
    then: Callable[[], object] = lambda: None,
) -> None:
    """The result is one step of the history, and keeps whatever the author did in the meantime."""
    session = app.session

    def work(progress: Progress) -> Merge:
        before = session.document.committed.annotations
        return Merge(before, edit(before, progress))

    def done(change: Merge) -> None:
        if session is app.session:
            session.edit(label, change.apply(session.document.committed.annotations))
            then()

    app.jobs.start("edits", work, done, label)
