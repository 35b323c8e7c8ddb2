"""Edits that may take long, worked out off the main thread."""

from collections.abc import Callable

from spritewright.core.model.annotations import Annotations
from spritewright.core.progress import Progress
from spritewright.core.session.background.slow_edits import start_slow_edit
from spritewright.editor.state.app import App


def edit_in_background(
    app: App,
    label: str,
    edit: Callable[[Annotations, Progress], Annotations],
    then: Callable[[], object] = lambda: None,
) -> None:
    start_slow_edit(app.session, app.jobs, label, edit, then)
