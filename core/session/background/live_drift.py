"""Finding, after each reload, the sprites whose art has left their markers behind."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from weakref import WeakSet

from msgspec.structs import replace

from spritewright.core.assist.art_changes.drift import drift_problem
from spritewright.core.assist.art_changes.move_along import accept_drift
from spritewright.core.assist.art_changes.survey import Finding, Survey, survey
from spritewright.core.editing.renaming import Renames, rekeyed, rename_annotations
from spritewright.core.model.picture import Picture
from spritewright.core.model.problem import Problem
from spritewright.core.model.sheet import Sheet
from spritewright.core.model.state import DocumentState
from spritewright.core.progress import Progress
from spritewright.core.project.asset import Asset
from spritewright.core.session.background.jobs import Jobs
from spritewright.core.session.background.recomputing import Recomputed
from spritewright.core.session.document.session import Session


class LiveDrift:
    """The sprites whose art has drifted from their markers, as `findings` by path in sheet order.

    Fingerprints are part of the history, also for a plain sheet, so that undo brings a flag back. The old
    atlas is only kept until it has been compared with the newest, however many reloads came in between.
    """

    def __init__(self, session: Session, jobs: Jobs) -> None:
        self.findings: Mapping[str, Finding] = {}
        self.problems: tuple[Problem, ...] = ()
        self._session = session
        document = session.document
        self._snapshot, self._state = document.snapshot, document.committed
        self._compared = _source(document.snapshot.asset)
        self._survey = Survey()
        self._renames: list[Renames] = []
        """Those since the running survey was started, whose result is therefore under older names."""
        self._earlier: WeakSet[Picture] = WeakSet()
        self._surveys = Recomputed(
            jobs,
            "drift",
            lambda: (document.snapshot, document.committed.project.art),
            self._prepare,
            self._take,
        )

    @property
    def is_current(self) -> bool:
        return self._surveys.is_current

    def update(self, may_start: bool = True) -> None:
        """Call often."""
        self._catch_up()
        self._surveys.update(may_start)

    def _catch_up(self) -> None:
        document, last = self._session.document, self._state
        state = self._state = document.committed
        if document.snapshot is not self._snapshot:
            source = _source(document.snapshot.asset)
            is_up_to_date = self._compared.annotations is _source(self._snapshot.asset).annotations
            if is_up_to_date and not self._snapshot.asset.project and state.annotations is last.annotations:
                # The file changed through the author's own save, so no generator has restated its markers.
                self._compared = replace(self._compared, annotations=source.annotations)
            self._follow(document.snapshot.change.renames)
            self._earlier.update(page.picture for page in self._snapshot.asset.sheet.atlas.pages)
            self._snapshot = document.snapshot
        if state is not last:
            self._publish()

    def _follow(self, renames: Renames) -> None:
        """Gives the old art the new names, so that each picture is compared with what it has become."""
        if renames.sprites:
            atlas = replace(
                self._compared.atlas, sprites=rekeyed(self._compared.atlas.sprites, renames.sprites)
            )
            self._compared = Sheet(atlas, rename_annotations(self._compared.annotations, renames))
            self._survey = self._survey.renamed(renames.sprites)
            self._renames.append(renames)

    def move_along(self, paths: Collection[str]) -> None:
        self._accept("Move markers with the art", paths, moves_markers=True)

    def keep(self, paths: Collection[str]) -> None:
        self._accept("Keep markers in place", paths, moves_markers=False)

    def _accept(self, label: str, paths: Collection[str], moves_markers: bool) -> None:
        drifts = [self.findings[path].drift for path in paths]
        records = {path: self.findings[path].current for path in paths}
        self._session.edit(
            label, accept_drift(self._session.document.committed, drifts, records, moves_markers)
        )
        self.update()

    def _prepare(self) -> Callable[[Progress], tuple[Mapping[str, str], Survey]]:
        document = self._session.document
        state, old, self._compared = document.committed, self._compared, _source(document.snapshot.asset)
        art, self._renames = state.project.art, []
        compare = partial(
            survey, old, self._compared, state.annotations, art, self._survey, document.is_project
        )
        # It gets no way to be cancelled, since this is the only comparison with the old atlas.
        return lambda _: (art, compare())

    def _take(self, outcome: tuple[Mapping[str, str], Survey]) -> None:
        recorded, result = outcome
        self._catch_up()
        for renames in self._renames:
            recorded, result = rekeyed(recorded, renames.sprites), result.renamed(renames.sprites)
        self._survey = result
        if result.records:
            self._session.document.rewrite(partial(_with_records, recorded, result.records, {}))
        self._publish()
        self._release_old_pages()

    def _release_old_pages(self) -> None:
        """Frees their pixels now, since a panel that is out of sight may refer to an old atlas for hours."""
        in_use = {page.picture for page in (*self._compared.atlas.pages, *self._session.atlas.pages)}
        for picture in set(self._earlier) - in_use:
            picture.release()
            self._earlier.discard(picture)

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
    return Sheet(asset.sheet.atlas, asset.inherited)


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
