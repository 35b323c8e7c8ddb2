"""The problems of an open document, worked out in the background as it changes. Drift has its own watch."""

import time

from spritewright.core.checks.lints import Linter
from spritewright.core.model.problem import Problem
from spritewright.core.project.asset import Asset
from spritewright.core.session.background.jobs import Jobs
from spritewright.core.session.document.document import Document
from spritewright.core.session.document.snapshot import Snapshot
from spritewright.core.session.document.state import DocumentState
from spritewright.core.workflows.check import check_edits, check_files, in_order, sheets_beside

_QUIET_SECONDS = 0.25
"""Checks wait for a pause in the editing, since they would compete with it for the interpreter."""


class LiveChecks:
    def __init__(self, document: Document, jobs: Jobs) -> None:
        self.problems: tuple[Problem, ...] = ()
        self._document = document
        self._jobs = jobs
        self._linter = Linter()
        self._seen: tuple[Snapshot, DocumentState] | None = None
        self._due: float | None = None
        self._is_running = False
        self._files: _FileChecks | None = None

    @property
    def is_current(self) -> bool:
        return self._due is None and not self._is_running

    def start_over(self) -> None:
        """For when another sheet, which a rule may name, has changed."""
        self._seen = self._files = None

    def update(self, is_busy: bool = False) -> None:
        """Call often. Nothing starts while the author `is_busy`."""
        document, now = self._document, time.monotonic()
        if (
            not self._seen
            or self._seen[0] is not document.snapshot
            or self._seen[1] is not document.committed
        ):
            self._seen, self._due = (document.snapshot, document.committed), now + _QUIET_SECONDS
        if self._files and self._files.snapshot is not document.snapshot:
            self._files = None
        if self._due is None or now < self._due or is_busy or self._is_running:
            return
        self._due, self._is_running = None, True
        files = self._files = self._files or _FileChecks(document.snapshot)
        asset = document.as_asset()
        self._jobs.start(
            "checks", lambda _: files.with_edits(asset, self._linter), self._show, failed=self._fail
        )

    def _show(self, problems: list[Problem]) -> None:
        self._is_running = False
        if tuple(problems) != self.problems:
            self.problems = tuple(problems)

    def _fail(self, error: Exception) -> None:
        self._is_running = False
        raise error


class _FileChecks:
    """Remembers the results that only a reload can change."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._others = sheets_beside(snapshot.asset.path)
        self._of_files: list[Problem] | None = None

    def with_edits(self, asset: Asset, linter: Linter) -> list[Problem]:
        if self._of_files is None:
            self._of_files = check_files(self.snapshot.asset)
        return in_order(self._of_files, check_edits(asset, linter, self._others))
