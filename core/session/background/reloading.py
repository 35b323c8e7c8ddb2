"""Keeping a document in step with its files."""

from collections.abc import Callable
from pathlib import Path

from spritewright.core.assist.art_changes.summary import summary_of
from spritewright.core.errors import SpritewrightError
from spritewright.core.model.problem import Problem
from spritewright.core.progress import CancelledError, Progress
from spritewright.core.session.background.jobs import Jobs
from spritewright.core.session.commands.conflicts import open_conflicts
from spritewright.core.session.document.session import Session
from spritewright.core.session.document.snapshot import Snapshot, needs_other_art, read_again
from spritewright.core.storage.watching import Watcher

DISK = "disk"
"""The lane of every job that reads or writes the document, so that a save never overlaps a reload."""
_CANCELLED = "reloading was cancelled; it starts again when a file changes or you save"


class Reloader:
    """Watches a document's files, and takes in their changes.

    `fault` says why the files cannot be read just now.

    `on_reload` is called when someone else has changed what the document shows, with what that newly leaves
    for the author to resolve.
    """

    def __init__(self, session: Session, jobs: Jobs, on_reload: Callable[[list[Problem]], None]) -> None:
        self.fault: Problem | None = None
        self.summary = ""
        """What the last reload did to frames and markers, if pictures came, went or moved."""
        self._session = session
        self._jobs = jobs
        self._on_reload = on_reload
        self._is_waiting = False
        self._is_closed = False
        self._seen: Snapshot | None = None
        self._watched: object = None
        self._tried: object = None
        self._watcher = Watcher(lambda _: jobs.post(self.request))
        self.update()

    def update(self) -> None:
        """Call after the document may have been saved, or had its sources or packing edited."""
        document = self._session.document
        if document.snapshot is not self._seen:
            self._seen = document.snapshot
            # This watches its files, and finds any that changed between being read and being watched.
            self.request()
        project = document.committed.project
        wanted = project.sources, project.packing
        if wanted != self._tried and needs_other_art(document.snapshot, project):
            self.request()
        self._tried = wanted

    def request(self, then: Callable[[], None] | None = None) -> None:
        """Reloads if anything has changed. `then` runs afterwards, whether or not that worked."""
        if self._is_closed or (self._is_waiting and then is None):
            return
        document = self._session.document
        self._is_waiting = True

        def read(progress: Progress) -> Snapshot | SpritewrightError | None:
            self._is_waiting = False
            version = document.version
            self._watch(version.file.snapshot, self.fault.path if self.fault else None)
            try:
                return read_again(
                    version.file.snapshot, version.state.project, progress, version.state.annotations
                )
            except CancelledError:
                return SpritewrightError(_CANCELLED)
            except SpritewrightError as error:
                # Its traceback would keep a whole atlas alive.
                return error.with_traceback(None)

        def done(outcome: Snapshot | SpritewrightError | None) -> None:
            if not self._is_closed:
                self._take(outcome)
                if then:
                    then()

        self._jobs.start(DISK, read, done, "Reloading", keeps_result=True)

    def close(self) -> None:
        self._is_closed = True
        self._watcher.close()

    def _watch(self, snapshot: Snapshot, faulty: Path | None) -> None:
        """Runs on the worker, since it may look at thousands of files."""
        wanted = {path: stamp is None for path, stamp in snapshot.stamps.items()}, faulty
        if wanted != self._watched:
            self._watched = wanted
            self._watcher.watch((*snapshot.stamps, *filter(None, [faulty])))

    def _take(self, outcome: Snapshot | SpritewrightError | None) -> None:
        session = self._session
        document, earlier = session.document, self.fault
        self.fault = None
        if isinstance(outcome, SpritewrightError):
            self.fault = Problem.from_error(outcome, "reload")
            if outcome.message != _CANCELLED and (earlier is None or earlier.path != outcome.path):
                # The file at fault may have been mended before it was watched.
                self.request()
        elif outcome:
            atlas, state = document.atlas, document.committed
            was_asked_for = needs_other_art(document.snapshot, state.project)
            known = open_conflicts(document)
            conflicts = document.absorb(outcome)
            news = conflicts or [problem for problem in open_conflicts(document) if problem not in known]
            renames = outcome.change.renames
            self.summary = outcome.asset.art_status.summary
            if outcome.stored_project is None and not outcome.change.is_empty:
                self.summary = summary_of(
                    renames, state.annotations, session.annotations, session.atlas.sprites
                )
            session.follow_renames(
                {old: new for old, new in renames.sprites.items() if new in document.atlas.sprites}
            )
            session.clamp_selection()
            self.update()
            # A folder also changes when an export is written into it.
            has_changed = document.atlas is not atlas or document.committed is not state
            if news or self.summary or (has_changed and not was_asked_for):
                self._on_reload(news)
        document.look_for_file()
