"""Rules in words."""

from collections.abc import Iterable
from itertools import groupby

from spritewright.core.model.rules import HasMarkerRule, HitRule, Party, Rule, ShapeRule
from spritewright.core.model.transform import Placement
from spritewright.core.text import listed, number_text, quoted

_FLIPS = {"h": "flipped", "v": "upside down", "hv": "flipped, upside down"}


def describe_rule(rule: Rule) -> str:
    """One line, safe to show, that states what the rule expects."""
    match rule:
        case HitRule(a=a, b=b, frames=frames):
            offset = b.placement.x - a.placement.x, b.placement.y - a.placement.y
            where = f"{describe_party(b)} at offset {','.join(map(number_text, offset))}"
            outcome = f"hits {where} on {frames_text(frames)}" if frames else f"never hits {where}"
            return f"{describe_party(a)} {outcome}"
        case HasMarkerRule(marker=marker, animations=animations):
            return f"every frame of {listed(animations, 5) or 'no animation'} has {quoted(marker)}"
        case ShapeRule(marker=marker, convex=convex, max_vertices=most):
            demands = ["is convex"] * convex + [f"has at most {most} vertices"] * (most is not None)
            return f"{quoted(marker)} {' and '.join(demands) or 'exists'}"


def describe_party(party: Party) -> str:
    sheet = f" in {quoted(party.sheet)}" if party.sheet else ""
    how = _placement_text(party.placement)
    return f"{quoted(party.marker)} of {quoted(party.animation)}{sheet}" + (f" ({how})" if how else "")


def _placement_text(placement: Placement) -> str:
    scales = dict.fromkeys(map(number_text, (placement.scale_x, placement.scale_y)))
    facts = [_FLIPS[placement.flip]] if placement.flip else []
    facts += [f"at scale {' by '.join(scales)}"] if list(scales) != ["1"] else []
    facts += [f"turned {number_text(placement.angle)} degrees"] if placement.angle else []
    return ", ".join(facts)


def frames_text(positions: Iterable[int]) -> str:
    """Such as `frame 2` or `frames 0, 2-4`."""
    ordered = sorted(set(positions))
    runs = [[p for _, p in run] for _, run in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0])]
    text = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"frame {text}" if len(ordered) == 1 else f"frames {text}"
