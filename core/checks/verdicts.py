"""Testing a project's rules."""

from collections.abc import Callable, Iterable, Iterator

from spritewright.core.checks.wording import describe_rule
from spritewright.core.collisions.hit_table import Track, hit_table, require_marker, track_of
from spritewright.core.errors import SpritewrightError
from spritewright.core.geometry.polygons import is_convex
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.markers import Marker, Polygon
from spritewright.core.model.problem import Problem
from spritewright.core.model.rules import HasMarkerRule, HitRule, Party, Rule, ShapeRule
from spritewright.core.playback.clip import clip_of
from spritewright.core.playback.pose import pose_of
from spritewright.core.text import quoted

OtherSheet = Callable[[str], Annotations]
"""Gives the annotations of the sheet that a `Party` names, or raises `SpritewrightError`."""


def check_rules(rules: Iterable[Rule], annotations: Annotations, other_sheet: OtherSheet) -> list[Problem]:
    """An error for each frame or marker that breaks a rule, and for each rule that cannot be tested."""
    problems: list[Problem] = []
    for rule in rules:
        try:
            match rule:
                case HitRule():
                    problems += _hit_failures(rule, annotations, other_sheet)
                case HasMarkerRule():
                    problems += _missing_markers(rule, annotations)
                case ShapeRule():
                    problems += _shape_failures(rule, annotations)
        except SpritewrightError as error:
            problems.append(_untestable(rule, error))
    return problems


def _untestable(rule: Rule, error: SpritewrightError) -> Problem:
    return Problem(f"cannot test that {describe_rule(rule)}: {error}", "error", "rule")


def _failure(
    rule: Rule, fault: str, sprite: str | None, marker: str, animation: str | None, frame: int | None
) -> Problem:
    message = f"{fault}; the rule is that {describe_rule(rule)}"
    return Problem(message, "error", "rule", sprite=sprite, marker=marker, animation=animation, frame=frame)


def _hit_failures(rule: HitRule, annotations: Annotations, other_sheet: OtherSheet) -> Iterator[Problem]:
    def track(party: Party) -> Track:
        return track_of(other_sheet(party.sheet) if party.sheet else annotations, party)

    a = rule.a
    table = hit_table(track(a), track(rule.b))
    frames, hitting = table.a.clip.frames, set(table.hitting)
    for position in sorted(hitting.symmetric_difference(rule.frames)):
        exists = position in range(len(frames))
        if not exists:
            fault = "does not exist"
        elif not table.a.shapes[position]:
            fault = f"has no {quoted(a.marker)}"
        else:
            fault = f"{'hits' if position in hitting else 'misses'} with {quoted(a.marker)}"
        fault = f"frame {position} of {quoted(a.animation)} {fault}"
        if a.sheet:
            # The editor could not jump to a frame of another sheet.
            yield _failure(rule, fault, None, a.marker, None, None)
        else:
            sprite, frame = (frames[position].sprite or None, position) if exists else (None, None)
            yield _failure(rule, fault, sprite, a.marker, a.animation, frame)


def _missing_markers(rule: HasMarkerRule, annotations: Annotations) -> Iterator[Problem]:
    for name in dict.fromkeys(rule.animations):
        try:
            frames = clip_of(annotations, name).frames
        except SpritewrightError as error:
            yield _untestable(rule, error)
            continue
        for position, frame in enumerate(frames):
            if all(marker.name != rule.marker for marker in pose_of(annotations, frame).markers):
                fault = f"frame {position} of {quoted(name)} has no {quoted(rule.marker)}"
                yield _failure(rule, fault, frame.sprite or None, rule.marker, name, position)


def _shape_failures(rule: ShapeRule, annotations: Annotations) -> Iterator[Problem]:
    require_marker(annotations, rule.marker)
    first_use: dict[str, tuple[str | None, int | None]] = {}
    own: list[Problem] = []
    for animation in annotations.animations:
        for position, frame in enumerate(animation.frames):
            if rule.marker not in frame.own_names:
                first_use.setdefault(frame.sprite, (animation.name, position))
            for fault in _faults(rule, frame.markers):
                fault = f"{quoted(rule.marker)} on frame {position} of {quoted(animation.name)} {fault}"
                own.append(_failure(rule, fault, frame.sprite or None, rule.marker, animation.name, position))
    for path, notes in annotations.sprites.items():
        for fault in _faults(rule, notes.markers):
            name, at = first_use.get(path, (None, None))
            where = quoted(path) + ("" if name is None else f" (frame {at} of {quoted(name)})")
            yield _failure(rule, f"{quoted(rule.marker)} on {where} {fault}", path, rule.marker, name, at)
    yield from own


def _faults(rule: ShapeRule, markers: Iterable[Marker]) -> Iterator[str]:
    polygons = (marker for marker in markers if isinstance(marker, Polygon) and marker.name == rule.marker)
    return filter(None, (_fault(rule, polygon) for polygon in polygons))


def _fault(rule: ShapeRule, polygon: Polygon) -> str:
    faults = []
    if rule.convex and not is_convex(polygon.vertices):
        faults.append("is not convex")
    if rule.max_vertices is not None and len(polygon.vertices) > rule.max_vertices:
        faults.append(f"has {len(polygon.vertices):,} vertices")
    return " and ".join(faults)
