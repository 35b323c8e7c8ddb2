"""Finding, after each reload, the sprites whose art has left their markers behind."""

from collections.abc import Collection, Mapping
from functools import partial
from weakref import WeakSet

from msgspec.structs import replace

from spritewright.core.assist.art_changes.drift import drift_problem
from spritewright.core.assist.art_changes.move_along import move_along
from spritewright.core.assist.art_changes.survey import Finding, Survey, survey
from spritewright.core.assist.follow.guesses import carried
from spritewright.core.model.picture import Picture
from spritewright.core.model.problem import Problem
from spritewright.core.model.sheet import Sheet
from spritewright.core.project.asset import Asset
from spritewright.core.session.background.jobs import Jobs
from spritewright.core.session.document.session import Session
from spritewright.core.session.document.state import DocumentState


class LiveDrift:
    """`findings` are by sprite path, in sheet order.

    Fingerprints live in the work's project, also for a plain sheet, so that undo brings a flag back. The old
    atlas is only kept until it has been compared with the newest, however many reloads came in between.
    """

    def __init__(self, session: Session, jobs: Jobs) -> None:
        self.findings: Mapping[str, Finding] = {}
        self.problems: tuple[Problem, ...] = ()
        self._session = session
        self._jobs = jobs
        document = session.document
        self._snapshot, self._state = document.snapshot, document.committed
        self._compared = _source(document.snapshot.asset)
        self._survey = Survey()
        self._earlier: WeakSet[Picture] = WeakSet()
        self._is_due = bool(document.committed.project.art)
        self._is_running = False

    @property
    def is_current(self) -> bool:
        return not self._is_due and not self._is_running and self._snapshot is self._session.document.snapshot

    def update(self) -> None:
        """Call often."""
        document, last = self._session.document, self._state
        state = self._state = document.committed
        if document.snapshot is not self._snapshot:
            source = _source(document.snapshot.asset)
            is_up_to_date = self._compared.annotations is _source(self._snapshot.asset).annotations
            if is_up_to_date and not self._snapshot.asset.project and state.annotations is last.annotations:
                # Whatever the file now says is the author's own save, and no word from a generator.
                self._compared = replace(self._compared, annotations=source.annotations)
            self._earlier.update(page.picture for page in self._snapshot.asset.sheet.atlas.pages)
            self._snapshot, self._is_due = document.snapshot, True
        if state is not last:
            self._is_due |= state.project.art is not last.project.art
            self._publish()
        if self._is_due and not self._is_running:
            self._is_due, self._is_running = False, True
            old, self._compared = self._compared, _source(document.snapshot.asset)
            art, is_project = state.project.art, document.is_project
            look = partial(survey, old, self._compared, state.annotations, art, self._survey, is_project)
            self._jobs.start("drift", look, partial(self._take, art), failed=self._fail)

    def move_along(self, paths: Collection[str]) -> None:
        state = self._session.document.committed
        moved = move_along(state.annotations, (self.findings[path].drift for path in paths))
        project = replace(state.project, guesses=carried(state.project.guesses, state.annotations, moved))
        self._accept("Move markers with the art", DocumentState(moved, project), paths)

    def keep(self, paths: Collection[str]) -> None:
        self._accept("Keep markers in place", self._session.document.committed, paths)

    def _accept(self, label: str, state: DocumentState, paths: Collection[str]) -> None:
        art = {**state.project.art, **{path: self.findings[path].current for path in paths}}
        self._session.document.commit(label, replace(state, project=replace(state.project, art=art)))
        self.update()

    def _take(self, recorded: Mapping[str, str], result: Survey) -> None:
        self._is_running, self._survey = False, result
        if result.records:
            self._session.document.rewrite(partial(_with_records, recorded, result.records, {}))
        self._publish()
        self._release_old_pages()

    def _release_old_pages(self) -> None:
        """A panel that is out of sight may hold on to an old atlas for hours."""
        in_use = {page.picture for page in (*self._compared.atlas.pages, *self._session.atlas.pages)}
        for picture in set(self._earlier) - in_use:
            picture.release()
            self._earlier.discard(picture)

    def _fail(self, error: Exception) -> None:
        self._is_running = False
        raise error

    def _publish(self) -> None:
        document = self._session.document
        state = document.committed
        findings = {
            path: finding
            for path, finding in self._survey.findings.items()
            if state.project.art.get(path) == finding.recorded and path in state.annotations.sprites
        }
        if findings != self.findings:
            self.findings = findings
            self.problems = tuple(drift_problem(each.drift, document.path) for each in findings.values())


def _source(asset: Asset) -> Sheet:
    """The art, with the annotations that came with it."""
    annotations = asset.inherited if asset.project else asset.sheet.annotations
    return Sheet(asset.sheet.atlas, annotations)


def _with_records(
    recorded: Mapping[str, str],
    records: Mapping[str, str],
    known: dict[int, Mapping[str, str]],
    state: DocumentState,
) -> DocumentState:
    """Changes those of the fingerprints that are still as `recorded`. States that shared them still do."""
    art = state.project.art
    if id(art) not in known:
        changes = {path: new for path, new in records.items() if art.get(path) == recorded.get(path)}
        known[id(art)] = {path: value for path, value in {**art, **changes}.items() if value}
    return replace(state, project=replace(state.project, art=known[id(art)]))
