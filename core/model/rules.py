"""Expectations that a project stores and `check` tests."""

from collections.abc import Hashable

from msgspec import Struct

from spritewright.core.model.transform import Placement


class _Rule(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="rule"):
    pass


class Party(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One side of a collision. `sheet` is relative to the project's folder; empty means the project."""

    animation: str
    marker: str
    placement: Placement = Placement()
    sheet: str = ""


class HitRule(_Rule, frozen=True, tag="hits"):
    """The rule that `a` overlaps some frame of `b` on exactly these positions of `a`.

    With no positions, it never does. `waiting` has the sprites of further such frames that are missing.
    """

    a: Party
    b: Party
    frames: tuple[int, ...]
    waiting: tuple[str, ...] = ()


class HasMarkerRule(_Rule, frozen=True, tag="has-marker"):
    """The rule that every frame of these animations has the marker."""

    marker: str
    animations: tuple[str, ...]


class ShapeRule(_Rule, frozen=True, tag="shape"):
    """The rule that every polygon with this name is convex, has at most so many vertices, or both."""

    marker: str
    convex: bool = False
    max_vertices: int | None = None


Rule = HitRule | HasMarkerRule | ShapeRule


def rule_subject(rule: Rule) -> Hashable:
    """What the rule is about. Two rules with one subject could contradict each other."""
    if isinstance(rule, HitRule):
        return rule.a, rule.b
    return rule.marker if isinstance(rule, ShapeRule) else rule
