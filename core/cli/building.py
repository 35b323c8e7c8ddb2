"""Running `build`, and reporting each outcome as text or as one object of JSON."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import Struct

from spritewright.core.cli.console import plain_problem, progress_bar, say, say_json, warn, warn_problems
from spritewright.core.errors import LockedFileError, SpritewrightError, UsageError
from spritewright.core.model.problem import Problem
from spritewright.core.project.asset import Asset
from spritewright.core.project.paths import find_project
from spritewright.core.storage.cache import user_cache
from spritewright.core.text import counted
from spritewright.core.workflows.build.depfile import write_with_depfile
from spritewright.core.workflows.build.plan import Build, plan_build
from spritewright.core.workflows.open import open_path


class _Outcome(Struct):
    """As far as one build got. `stale` is filled in only by `--check`."""

    build: Build = Build((), {}, (), ())
    written: tuple[Path, ...] = ()
    removed: tuple[Path, ...] = ()
    stale: tuple[Path, ...] = ()
    error: SpritewrightError | None = None


class BuildRun:
    """One call of `build`, with its flags."""

    def __init__(self, project: Path, check: bool, depfile: Path | None, strict: bool, as_json: bool) -> None:
        self._project, self._check, self._depfile, self._strict = project, check, depfile, strict
        self._report = _say_object if as_json else _say_lines
        self._cache = user_cache(writable=not check)

    def build_once(self) -> bool:
        """Returns whether it succeeded."""
        outcome = self._attempt(self._open)
        self._report(outcome)
        return outcome.error is None

    def keep_building(self) -> None:
        """No event tells that a locked file is free again, so that build is retried, and reported once."""
        from spritewright.core.workflows.build.watch import watch_project

        lock = ""

        def is_locked() -> bool:
            return bool(lock)

        with suppress(KeyboardInterrupt):
            for opened in watch_project(find_project(self._project), self._cache, is_locked):
                outcome = self._attempt(partial(_unless_failed, opened))
                earlier, lock = lock, str(outcome.error) if isinstance(outcome.error, LockedFileError) else ""
                if lock and lock == earlier:
                    continue
                self._report(outcome)
                sys.stdout.flush()
                if lock:
                    warn("note", "the build is tried again until the file is free")
                elif sys.stderr.isatty():
                    warn("note", "watching for changes; Ctrl+C stops")

    def _open(self) -> Asset:
        with progress_bar() as progress:
            return open_path(find_project(self._project), progress=progress, packed=False, cache=self._cache)

    def _attempt(self, open_asset: Callable[[], Asset]) -> _Outcome:
        outcome = _Outcome()
        try:
            self._build(open_asset(), outcome)
        except UsageError:
            raise
        except SpritewrightError as error:
            outcome.error = error
        return outcome

    def _build(self, asset: Asset, outcome: _Outcome) -> None:
        assert asset.project is not None
        with progress_bar() as progress:
            build = outcome.build = plan_build(
                asset, asset.project, asset.sheet.annotations, progress, self._cache
            )
        if self._strict:
            build.require_clean(asset.path)
        if not self._check:
            written = write_with_depfile(build, self._depfile) if self._depfile else build.write()
            outcome.written = tuple(path for path in written if not path.name.startswith("."))
            outcome.removed = build.tidying.stale
        elif stale := build.stale():
            outcome.stale = tuple(stale)
            raise SpritewrightError(
                f"{counted(len(stale), 'output is', 'outputs are')} out of date", asset.path
            )


def _unless_failed(opened: Asset | SpritewrightError) -> Asset:
    if isinstance(opened, SpritewrightError):
        raise opened
    return opened


def _say_lines(outcome: _Outcome) -> None:
    warn_problems(outcome.build.warnings)
    for export in outcome.build.exports:
        for kind, sentences in (("changed", export.changes), ("lost", export.losses)):
            for sentence in sentences:
                warn(kind, f"{export.path}: {sentence}")
    for path in outcome.removed:
        warn("removed", str(path))
    for path in (*outcome.written, *outcome.stale):
        say(str(path))
    if outcome.error:
        warn("error", str(outcome.error))


def _say_object(outcome: _Outcome) -> None:
    errors = [Problem.from_error(outcome.error, "build")] if outcome.error else []
    exports = [
        {
            "path": str(plan.path),
            "files": [*map(str, plan.files)],
            "losses": plan.losses,
            "changes": plan.changes,
        }
        for plan in outcome.build.exports
    ]
    say_json(
        {
            "ok": not errors,
            "written": [*map(str, outcome.written)],
            "removed": [*map(str, outcome.removed)],
            "stale": [*map(str, outcome.stale)],
            "exports": exports,
            "problems": [plain_problem(problem) for problem in (*errors, *outcome.build.warnings)],
        }
    )
