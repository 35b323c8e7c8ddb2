"""Opening files, samples and recovered work."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from spritewright.core.formats.registry import all_formats
from spritewright.core.progress import Progress
from spritewright.core.session.background.reloading import DISK
from spritewright.core.session.commands.project import start_project_from
from spritewright.core.session.document.document import Document
from spritewright.core.session.document.new_project import open_document
from spritewright.core.session.document.recovery import Abandoned, find_abandoned
from spritewright.core.text import counted, quoted
from spritewright.editor.actions.saving import leave_document
from spritewright.editor.dialogs.browser import OPENED_IMAGES
from spritewright.editor.dialogs.choose_path import choose_path
from spritewright.editor.dialogs.cut_offer import offer_cut
from spritewright.editor.state.app import Action, App
from spritewright.editor.state.own_samples import read_sample
from spritewright.editor.state.suggestions import Animations, announce_animations
from spritewright.editor.toolkit.labels import elided
from spritewright.editor.toolkit.look import px
from spritewright.editor.toolkit.message import Message
from spritewright.editor.toolkit.modal import Answer
from spritewright.samples.catalogue import Sample


def load(app: App, read: Callable[[Progress], Document], then: Callable[[], object] = lambda: None) -> None:
    """Reads another document in the background, and shows it.

    The open document stays until the new one has been read, and until its edits are saved or discarded.
    """

    def show(document: Document) -> None:
        app.show_document(document)
        if document.path.exists():
            app.preferences.remember(document.path)
        then()
        make_offers(app)

    def start() -> None:
        confirmed = app.document.committed

        def done(document: Document) -> None:
            # The window stays alive while a large file opens, so there may be new edits.
            if app.document.committed is confirmed:
                show(document)
            else:
                leave_document(app, partial(show, document))

        app.jobs.start(DISK, read, done, "Opening", app.failure("This cannot be opened"))

    leave_document(app, start)


def make_offers(app: App) -> None:
    """Offers to cut loose art that has just been opened, if it looks like strips or rows.

    A sheet with numbered frames and no animations gets a notice, and a button in the list of animations.
    """
    if app.document.is_project and not app.document.path.exists() and not app.document.is_dirty:
        offer_cut(app, len(app.session.project.sources) - 1)

    def announce(suggested: Animations) -> None:
        text = f"The names of these sprites give {counted(len(suggested), 'animation')}"
        app.notify(f"{text}. Make them with the button under Animations.", seconds=8)

    announce_animations(app, announce)


def open_file(app: App, path: Path, then: Callable[[], object] = lambda: None) -> None:
    load(app, lambda progress: Document(open_document(path, progress)), then)


def open_files(app: App, paths: list[Path]) -> None:
    """Opens several files and folders as a new project."""
    load(app, lambda progress: Document(start_project_from(paths, progress)))


def recent_items(app: App) -> list[Action]:
    return [
        Action(f"recent.{path}", elided(path, px(520)), partial(open_file, path=Path(path)))
        for path in app.preferences.recent
    ]


def open_sample(app: App, sample: Sample) -> None:
    load(app, lambda progress: Document(read_sample(sample, progress)))


def sheet_suffixes() -> tuple[str, ...]:
    return (".json", *(suffix for plugin in all_formats() if plugin.can_read for suffix in plugin.suffixes))


def browse_to_open(app: App) -> None:
    suffixes, start = (*sheet_suffixes(), *OPENED_IMAGES), app.document.path.parent
    choose_path(
        app,
        "Open",
        "open",
        start,
        suffixes,
        partial(open_file, app),
        accept_several=partial(open_files, app),
    )


def browse_to_open_folder(app: App) -> None:
    choose_path(
        app, "Open a folder", "folder", app.document.path.parent, OPENED_IMAGES, partial(open_file, app)
    )


def ask_to_recover(app: App) -> bool:
    """Asks about the latest unsaved work, preferring the open file's. Returns whether there is any."""
    found = sorted(find_abandoned(), key=lambda work: work.path != app.document.path)
    for other in found[1:]:
        other.release()
    if found:
        app.dialogs.show(_RecoveryDialog(app, found[0]))
    return bool(found)


class _RecoveryDialog(Message):
    """The question whether to restore work that an earlier run left unsaved."""

    def __init__(self, app: App, work: Abandoned) -> None:
        def take_over() -> None:
            app.context.autosave.keep_now()
            if app.context.autosave.fault is None:
                work.discard()

        def discard() -> None:
            work.discard()
            ask_to_recover(app)

        when = time.strftime("%d %B at %H:%M", time.localtime(work.modified))
        lines = f"Changes to {quoted(work.path.name)} were left unsaved on {when}.", str(work.path)
        restore = Answer("Restore", partial(load, app, work.restore, take_over))
        super().__init__(
            "Recover unsaved work", lines, (restore, Answer("Discard", discard), Answer("Later"))
        )
        self._work = work

    def close(self) -> None:
        super().close()
        self._work.release()
