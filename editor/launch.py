"""Starting the editor."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from spritewright.core.collector import collector_paused
from spritewright.editor.toolkit.display import probe_display

if TYPE_CHECKING:
    from spritewright.editor.shell.window import Window


def launch(path: Path | None) -> None:
    """A file that cannot be opened is an error before any window shows."""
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
        from spritewright.core.session.document.new_project import open_document
        from spritewright.editor.state.own_samples import read_sample
        from spritewright.samples.catalogue import samples

        document = Document(read_sample(samples()[0]) if path is None else open_document(path))
    screen = probe.result()

    from spritewright.editor.shell.window import Window
    from spritewright.editor.state.preferences import is_first_start

    return Window(document, screen, offers_start=path is None and not is_first_start())
