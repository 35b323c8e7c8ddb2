"""The `check` command."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

import click

from spritewright.core.cli.arguments import (
    Pairs,
    json_flag,
    path_argument,
    read_flag,
)
from spritewright.core.cli.console import parse_settings, plain_problem, progress_bar, say, say_json
from spritewright.core.errors import SpritewrightError, UsageError
from spritewright.core.text import counted


@click.command()
@path_argument
@json_flag
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@read_flag
def check(path: Path, as_json: bool, strict: bool, read: Pairs) -> None:
    """Validate and lint a sheet, and test a project's rules."""
    from spritewright.core.model.problem import Problem
    from spritewright.core.workflows.open import open_path

    try:
        with progress_bar() as progress:
            asset = open_path(path, parse_settings(read), progress)
            # Only now, so that a refusal does not wait for numpy and shapely to load.
            from spritewright.core.workflows.check import check_sheet

            problems = check_sheet(asset, progress)
    except SpritewrightError as error:
        if not as_json or isinstance(error, UsageError):
            raise
        problems = [Problem.from_error(error, "unreadable")]
    counts = Counter(problem.severity for problem in problems)
    failed = bool(counts["error"] or (strict and counts["warning"]))
    if as_json:
        say_json({"ok": not failed, "problems": [plain_problem(problem) for problem in problems]})
    else:
        for problem in problems:
            say(f"{problem.severity}: {problem}" + (f" [{problem.code}]" if problem.code else ""))
        totals = ", ".join(counted(count, severity) for severity, count in counts.items())
        say(f"{path}: {totals or 'no problems'}")
    if failed:
        click.get_current_context().exit(1)
