"""How Starling lends a frame's pivot to others. Adobe Animate states one only on a symbol's first frame."""

from collections.abc import Iterable, Mapping

from spritewright.core import Report
from spritewright.plugins.shared.model_terms import Vec

DIGITS = "0123456789"


def with_lent_pivots(stated: Mapping[str, Vec], names: Iterable[str]) -> dict[str, Vec]:
    """The pivot that Starling gives each of `names` that has one.

    A numbered frame lends its pivot to each frame without one whose name starts as its own does. Where
    several could lend, Starling's choice is undefined; here it is the longest name's first frame.
    """
    lenders = [(name, pivot) for name, pivot in stated.items() if name[-1:] in DIGITS and len(name) > 1]
    lent = {name.rstrip(DIGITS) or name[0]: pivot for name, pivot in reversed(lenders)}
    lengths = sorted({len(prefix) for prefix in lent}, reverse=True)

    def borrowed(name: str) -> Vec | None:
        return next((lent[name[:length]] for length in lengths if name[:length] in lent), None)

    return {name: pivot for name in names if (pivot := stated.get(name) or borrowed(name))}


def pivots_to_state(wanted: Mapping[str, Vec], was_stated: Iterable[str], report: Report) -> dict[str, Vec]:
    """The pivots to write: those that the file had, and of the rest those that lending would get wrong."""
    chosen = set(was_stated)
    while True:
        stated = {name: pivot for name, pivot in wanted.items() if name in chosen and pivot != (0, 0)}
        shown = with_lent_pivots(stated, wanted)
        wrong = [name for name, pivot in wanted.items() if shown.get(name, (0, 0)) != pivot]
        if chosen.issuperset(wrong):
            break
        chosen.update(wrong)
    for name in wrong:
        report.lose("frames without a pivot, or with one at 0,0, take that of a frame named like them", name)
    return stated
