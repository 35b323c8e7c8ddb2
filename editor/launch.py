"""Starting the editor."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from spritewright.core.collector import collector_paused
from spritewright.core.progress import CancelledError
from spritewright.editor.toolkit.display import probe_display

if TYPE_CHECKING:
    from spritewright.editor.shell.window import Window

_TRIAL_SECONDS = 0.15
_MOST_SECONDS = 0.5


def launch(path: Path | None) -> None:
    """A file that cannot be opened is an error before any window shows, unless it takes long to read."""
    with collector_paused():
        window = _open_window(path)
    with window:
        if path is None and not window.offers_start:
            folder = window.app.document.path.parent
            window.app.notify(f"This is your copy of the sample, in {folder}", seconds=6)
        window.run()


def _open_window(path: Path | None) -> "Window":
    """The graphics driver loads while Python imports and reads."""
    with ThreadPoolExecutor() as pool:
        probe = pool.submit(probe_display)

        from spritewright.core.session.document.document import Document
        from spritewright.core.session.document.new_project import empty_project, open_document
        from spritewright.editor.state.own_samples import read_sample
        from spritewright.samples.catalogue import samples

        unread = None
        try:
            snapshot = read_sample(samples()[0]) if path is None else open_document(path, _Impatience())
        except CancelledError:
            assert path is not None
            snapshot, unread = empty_project(path.absolute().parent), path
    probe.result()

    from spritewright.editor.shell.window import Window
    from spritewright.editor.state.preferences import is_first_start

    return Window(Document(snapshot), offers_start=path is None and not is_first_start(), opens=unread)


class _Impatience:
    """A `Progress` that cancels a reading which promises to take long enough to deserve a progress bar."""

    def __init__(self) -> None:
        self._activity, self._started = "", 0.0
        self._spent_earlier = self._spent = 0.0

    def __call__(self, activity: str, done: int, total: int) -> None:
        now = time.process_time()
        if activity != self._activity or not done:
            self._activity, self._started = activity, now
            self._spent_earlier += self._spent
        self._spent = now - self._started
        expected = self._spent_earlier + self._spent * total / max(done, 1)
        if done < total and self._spent_earlier + self._spent > _TRIAL_SECONDS and expected > _MOST_SECONDS:
            raise CancelledError
