"""Building several projects in one call, of which each succeeds or fails by itself."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from msgspec import Struct

from spritewright.core.errors import SpritewrightError, UsageError
from spritewright.core.progress import Progress, no_progress
from spritewright.core.project.asset import Asset
from spritewright.core.project.paths import find_project
from spritewright.core.project.questions import require_sure
from spritewright.core.storage.cache import user_cache
from spritewright.core.storage.paths import FileSet, identity_anywhere
from spritewright.core.text import counted
from spritewright.core.workflows.build.depfile import depfile_for, mark_as_made
from spritewright.core.workflows.build.plan import Build, plan_build
from spritewright.core.workflows.open import open_path


class BuildFlags(Struct, frozen=True, kw_only=True):
    """The flags of `build` that have these names."""

    check: bool = False
    depfile: Path | None = None
    strict: bool = False
    draft: bool = False
    force: bool = False


class Outcome(Struct):
    """As far as the build of one project got. `stale` is filled in only by a check."""

    project: Path
    inputs: tuple[Path, ...] = ()
    build: Build = Build((), {}, (), ())
    written: tuple[Path, ...] = ()
    removed: tuple[Path, ...] = ()
    stale: tuple[Path, ...] = ()
    error: SpritewrightError | None = None
    is_done: bool = False


class Builder:
    """The builds of some projects. It keeps the latest outcome of each, so a watch can build only a few."""

    def __init__(self, projects: Sequence[Path], flags: BuildFlags) -> None:
        self.cache = user_cache(writable=not flags.check)
        self._flags = flags
        self._outcomes = {project: Outcome(project) for project in projects}
        self._claims: dict[Path, dict[str, Path]] = {}

    def failed(self) -> list[Outcome]:
        return [outcome for outcome in self._outcomes.values() if outcome.error]

    def run(
        self, progress: Progress = no_progress, opened: Mapping[Path, Asset | SpritewrightError] | None = None
    ) -> list[Outcome]:
        """Builds the projects that are `opened`, or else all.

        All are planned before any is written, so that of two which want one file, neither gets it.
        """
        projects = list(opened or self._outcomes)
        for project in projects:
            self._plan(project, progress, opened[project] if opened else None)
        written: list[Path] = []
        for project in self._suppliers_first(projects):
            if self._reads_any(project, written):
                self._plan(project, progress)
            outcome = self._outcomes[project]
            if outcome.error is None:
                with _noting_failure(outcome):
                    self._finish(outcome)
            written += outcome.written
        if self._flags.depfile and written:
            mark_as_made(outcome.build for outcome in self._outcomes.values() if outcome.is_done)
        return [self._outcomes[project] for project in projects]

    def _plan(
        self, project: Path, progress: Progress, opened: Asset | SpritewrightError | None = None
    ) -> None:
        outcome = self._outcomes[project] = Outcome(project)
        with _noting_failure(outcome):
            if isinstance(opened, SpritewrightError):
                raise opened
            asset = opened or open_path(find_project(project), None, progress, packed=False, cache=self.cache)
            outcome.inputs = asset.sheet.files()
            build = plan_build(asset, progress, self.cache)
            outcome.build = build.as_draft() if self._flags.draft else build
        self._claims[project] = {identity_anywhere(path): path for path in outcome.build.files}

    def _suppliers_first(self, projects: list[Path]) -> list[Path]:
        """The export of one project may be a source of another."""
        if len(projects) == 1:
            return projects
        order = TopologicalSorter[Path](dict.fromkeys(projects, ()))
        for project in projects:
            inputs = FileSet(self._outcomes[project].inputs)
            for other in projects:
                if any(plan.path in inputs for plan in self._outcomes[other].build.exports):
                    order.add(project, other)
        try:
            return list(order.static_order())
        except CycleError:
            return projects

    def _reads_any(self, project: Path, files: Sequence[Path]) -> bool:
        inputs = FileSet(self._outcomes[project].inputs if files else ())
        return any(path in inputs for path in files)

    def _finish(self, outcome: Outcome) -> None:
        build, flags = outcome.build, self._flags
        self._require_no_rival(outcome)
        require_sure(build.doubts)
        if flags.strict:
            build.require_clean(outcome.project)
        if flags.check:
            outcome.stale = tuple(build.stale())
            if outcome.stale:
                outputs = counted(len(outcome.stale), "output is", "outputs are")
                raise SpritewrightError(f"{outputs} out of date", outcome.project)
        else:
            unneeded = build.tidying().stale
            outcome.written = tuple(build.write(flags.force, self._depfile(outcome)))
            outcome.removed = tuple(page for page in unneeded if not page.exists())
        outcome.is_done = True

    def _require_no_rival(self, outcome: Outcome) -> None:
        for other in self._outcomes.values():
            theirs = self._claims.get(other.project, {})
            for identity, path in self._claims[outcome.project].items():
                if identity in theirs and other.build.files[theirs[identity]] != outcome.build.files[path]:
                    both = f"{outcome.project} and {other.project}"
                    raise SpritewrightError(f"{both} would both write this file; move one export", path)

    def _depfile(self, writing: Outcome) -> dict[Path, bytes]:
        """The depfile, which is swapped in together with the files of each project."""
        if not (path := self._flags.depfile):
            return {}
        outcomes = self._outcomes.values()
        is_last = all(outcome.is_done or outcome is writing for outcome in outcomes)
        return {path: depfile_for([outcome.build for outcome in outcomes], path, is_last)}


@contextmanager
def _noting_failure(outcome: Outcome) -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise
    except SpritewrightError as error:
        outcome.error = error
