"""Results go to standard output; warnings, losses and progress to standard error."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from spritewright.core.errors import UsageError
from spritewright.core.progress import Progress, no_progress
from spritewright.core.text import printable, quoted

if TYPE_CHECKING:
    from spritewright.core.formats.export import ExportPlan
    from spritewright.core.model.problem import Problem


def say(line: str = "") -> None:
    print(printable(line))


def say_json(document: object) -> None:
    """Pure ASCII, so that no name can steer the terminal or fail to encode."""
    import json

    print(json.dumps(document))


def plain_problem(problem: Problem) -> dict[str, object]:
    """A problem as `--json` prints it."""
    return {
        "severity": problem.severity,
        "code": problem.code,
        "message": problem.message,
        "path": problem.path and str(problem.path),
        "line": problem.line or None,
        "column": problem.column or None,
        "sprite": problem.sprite,
        "marker": problem.marker,
        "animation": problem.animation,
        "frame": problem.frame,
    }


def warn(kind: str, message: str) -> None:
    print(f"{kind}: {printable(message)}", file=sys.stderr)


def warn_problems(problems: Iterable[Problem]) -> None:
    """For commands that carry on regardless, to which even an error is only a warning."""
    for problem in problems:
        warn("note" if problem.severity == "note" else "warning", str(problem))


def warn_plan(plan: ExportPlan) -> None:
    for change in plan.changes:
        warn("changed", change)
    for loss in plan.losses:
        warn("lost", loss)
    for warning in plan.warnings:
        warn("warning", warning)


def parse_settings(pairs: Iterable[str]) -> dict[str, str]:
    """The `KEY=VALUE` arguments of a repeated flag."""
    settings = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise UsageError(f"expected KEY=VALUE, found {quoted(pair)}")
        settings[key.strip()] = value
    return settings


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal, and silence in a pipe."""
    if not sys.stderr.isatty():
        yield no_progress
        return

    from rich import progress as rich
    from rich.console import Console

    columns = rich.TextColumn("{task.description}", markup=False), rich.BarColumn(), rich.MofNCompleteColumn()
    with rich.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)

        def show(activity: str, done: int, total: int) -> None:
            bar.update(task, description=printable(activity), completed=done, total=total)

        yield show
