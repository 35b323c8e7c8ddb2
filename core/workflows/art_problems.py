"""The warnings about art that has changed under its annotations, for `check`, `build` and `relink`."""

from msgspec.structs import replace

from spritewright.core.assist.art_changes.status import loose_ends, unsure_problems
from spritewright.core.checks.lint_orphans import lint_orphans
from spritewright.core.model.problem import Problem
from spritewright.core.project.asset import Asset


def art_problems(asset: Asset) -> list[Problem]:
    """Unsure matches, drift and orphans, in a project as it was opened."""
    problems = [*match_problems(asset), *lint_orphans(asset.sheet)]
    return [replace(problem, path=asset.path) for problem in problems]


def match_problems(asset: Asset) -> list[Problem]:
    """Unsure matches and drift. Only the sprites that are not as they were recorded are looked at."""
    if asset.project is None:
        return []
    status, art = asset.art_status, asset.project.art
    problems: list[Problem] = []
    if status.guesses:
        problems += unsure_problems(loose_ends(asset.state, asset.source_atlas, status.guesses))
    if changed := {path: art[path] for path in status.changed if path in art}:
        from spritewright.core.assist.art_changes.drift import drift_problems

        problems += drift_problems(changed, replace(asset.sheet, atlas=asset.source_atlas), asset.inherited)
    return [replace(problem, path=asset.path) for problem in problems]


def relink_notes(asset: Asset) -> list[Problem]:
    """What was done about the sure matches, which needs no answer."""
    status = asset.art_status
    if not status.summary:
        return []
    advice = " (`spritewright relink` saves this in the project)" if status.is_unsaved else ""
    return [Problem(status.summary + advice, "note", "relinked", asset.path)]
