"""Asking for a file or a folder, with the system's dialog where there is one and else with our browser."""

import logging
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from spritewright.core.storage.paths import with_suffix
from spritewright.editor.dialogs.browser import Browser, Purpose, ask_to_replace, nearest_folder
from spritewright.editor.state.app import App
from spritewright.editor.toolkit.desktop.base import DialogKind, FileRequest

_LANE = "file dialog"
_KIND_OF_PURPOSE: dict[Purpose, DialogKind] = {
    "open": "file",
    "open file": "file",
    "folder": "folder",
    "save": "save",
}

_log = logging.getLogger(__name__)


def choose_path(
    app: App,
    title: str,
    purpose: Purpose,
    start: Path,
    suffixes: tuple[str, ...],
    accept: Callable[[Path], object],
    asks_to_replace: bool = True,
    accept_several: Callable[[list[Path]], object] | None = None,
) -> None:
    """Asks for a path.

    The arguments are those of `Browser`. A system's dialog picks only files for the purpose `open`.
    """

    def show_browser() -> None:
        app.dialogs.show(
            Browser(app, title, purpose, start, suffixes, accept, asks_to_replace, accept_several)
        )

    def failed(error: Exception) -> None:
        _log.warning("the system's file dialog failed: %s", error)
        show_browser()

    def done(paths: list[Path]) -> None:
        if not paths:
            return
        path = with_suffix(paths[0], suffixes) if purpose == "save" else paths[0]
        if accept_several and len(paths) > 1:
            accept_several(paths)
        # The system has only asked about the name as it was typed.
        elif path != paths[0] and asks_to_replace and os.path.exists(path):  # noqa: PTH110
            ask_to_replace(app, path, partial(accept, path))
        else:
            accept(path)

    if not app.desktop.has_file_dialogs:
        show_browser()
    elif not app.jobs.is_busy(_LANE):
        folder = nearest_folder(start)
        name = start.name if start != folder else ""
        request = FileRequest(
            title, _KIND_OF_PURPOSE[purpose], folder, name, suffixes, asks_to_replace, bool(accept_several)
        )
        app.jobs.start(_LANE, lambda _: app.desktop.ask_for_paths(request), done, failed=failed)
