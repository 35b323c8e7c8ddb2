"""Testing a project's rules on what each export gives the game, which may be less than the editor shows."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from spritewright.core.checks.verdicts import OtherSheet, check_rules
from spritewright.core.checks.wording import describe_rule
from spritewright.core.formats.export import with_convex_pieces
from spritewright.core.formats.features import Feature
from spritewright.core.formats.fit_animations import fit_animations
from spritewright.core.formats.fit_notes import fit_notes
from spritewright.core.formats.fit_poses import fit_poses
from spritewright.core.formats.report import Report
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.mapping import map_measures
from spritewright.core.model.problem import Problem
from spritewright.core.model.rules import HitRule, Rule
from spritewright.core.text import number_text, quoted
from spritewright.core.workflows.build.exports import Order

_BREAK_NO_RULE = frozenset(
    {
        Feature.ANIMATIONS,
        Feature.ALIASES,
        Feature.FLIPS,
        Feature.DURATIONS,
        Feature.PLAY_ONCE,
        Feature.PINGPONG,
        Feature.LOOP_STARTS,
        Feature.SWINGS,
        Feature.FRAME_VALUES,
        Feature.ANIMATION_VALUES,
    }
)
"""Without these a game still shows the same frames in the same places. They are tested as if held, so that
frames keep the numbers by which rules know them, even where an export repeats them or splits a loop in two.
"""


def exported_rule_problems(order: Order, rules: Sequence[Rule], other_sheet: OtherSheet) -> Iterator[Problem]:
    """A warning for each rule that holds for the export's sprites in the editor, and not in the game."""
    shown = order.sheet.annotations
    rules = [rule for rule in rules if _markers_of(rule) and not check_rules([rule], shown, other_sheet)]
    if not rules:
        return
    loaded, reasons = _as_loaded(order)
    kept = loaded.marker_names()
    export = f"the export {quoted(order.export.path)}"
    for rule in rules:
        if dropped := [name for name in _markers_of(rule) if name not in kept]:
            message = (
                f"{export} leaves out {quoted(dropped[0])}, which is in the rule that {describe_rule(rule)}"
            )
            yield Problem(message, code="dropped-marker", marker=dropped[0])
        elif failures := check_rules([rule], loaded, other_sheet):
            message = f"in the game, {export} breaks the rule that {describe_rule(rule)}"
            message += "".join(f"; {reason}" for reason in reasons)
            yield replace(failures[0], message=message, severity="warning", code="exported-rule")


def _markers_of(rule: Rule) -> list[str]:
    """Those of the project itself, and not of another sheet."""
    if isinstance(rule, HitRule):
        return [party.marker for party in (rule.a, rule.b) if not party.sheet]
    return [rule.marker]


def _as_loaded(order: Order) -> tuple[Annotations, tuple[str, ...]]:
    """The game's pivots, markers and frames at the editor's scale, and the reasons why they may differ."""
    sheet, scale, report = order.sheet, order.packing.scale if order.packing else 1, Report()
    holds = order.plugin.holds_for(sheet, order.target)
    flattened = fit_poses(sheet, order.plugin, order.target, report)
    sheet = flattened.sheet
    if scale != 1:
        from spritewright.core.packing.scaling import scale_sheet

        sheet = scale_sheet(sheet, scale, Feature.FRACTIONS in holds)
        if Feature.FRACTIONS not in holds:
            report.warn(f"at scale {number_text(scale)}, its pivots and markers move to whole pixels")
    sheet = flattened.with_copies(sheet)
    # What is lost of nine-slices breaks no rule.
    bare = {path: replace(notes, slice=None) for path, notes in sheet.annotations.sprites.items()}
    annotations = fit_notes(replace(sheet.annotations, sprites=bare), sheet.atlas, holds, report)
    of_frames = Report()
    annotations = fit_animations(annotations, sheet.atlas, holds | _BREAK_NO_RULE, of_frames)
    annotations = with_convex_pieces(annotations, sheet.atlas, order.target, holds, report)
    loaded = order.plugin.as_loaded(replace(sheet, annotations=annotations), order.target, report)
    return _unscaled(loaded, scale), (report.warnings or report.losses) + of_frames.losses


def _unscaled(annotations: Annotations, scale: float) -> Annotations:
    if scale == 1:
        return annotations

    def back(number: float) -> float:
        return round(number / scale, 6)

    return map_measures(annotations, back, back)
