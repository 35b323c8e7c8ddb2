"""The `hits` command."""

from __future__ import annotations

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from spritewright.core.cli.arguments import (
    json_flag,
)
from spritewright.core.cli.console import say, say_json, warn, warn_problems
from spritewright.core.errors import SpritewrightError, UsageError
from spritewright.core.limits import MAX_COORDINATE
from spritewright.core.text import quoted

if TYPE_CHECKING:
    from spritewright.core.collisions.first_hit import Exchange
    from spritewright.core.collisions.hit_table import HitTable, Track
    from spritewright.core.model.markers import Vec
    from spritewright.core.model.rules import Party
    from spritewright.core.model.sheet import Sheet


@click.command()
@click.argument("a", type=Path, help="The attacker's sheet or project.")
@click.argument("animation_a", metavar="ANIMATION", help="One of its animations.")
@click.argument("marker_a", metavar="MARKER", help="The name of the markers to test.")
@click.argument("b", type=Path, help="The target's sheet or project.")
@click.argument("animation_b", metavar="ANIMATION", help="One of its animations.")
@click.argument("marker_b", metavar="MARKER", help="The name of the markers to test.")
@click.option(
    "--offset", metavar="X,Y", default="0,0", show_default=True, help="From A's pivot to B's, y down."
)
@click.option("--flip-b", is_flag=True, help="Mirror B left to right about its pivot.")
@click.option("--ticks", is_flag=True, help="Give the timing in ticks of 1/60 s. JSON stays in milliseconds.")
@json_flag
def hits(
    a: Path,
    animation_a: str,
    marker_a: str,
    b: Path,
    animation_b: str,
    marker_b: str,
    offset: str,
    flip_b: bool,
    ticks: bool,
    as_json: bool,
) -> None:
    """List the frames on which two markers overlap. Also gives the timing, the reach and who hits first."""
    from spritewright.core.collisions.first_hit import exchange
    from spritewright.core.collisions.hit_table import hit_table, tracks_back
    from spritewright.core.model.rules import Party
    from spritewright.core.model.transform import Placement
    from spritewright.core.workflows.open import open_path

    placement = Placement(*_parse_offset(offset), flip="h" if flip_b else "")
    assets = {path: open_path(path, packed=False) for path in dict.fromkeys((a, b))}
    sheets = {path: asset.sheet for path, asset in assets.items()}
    for asset in assets.values():
        warn_problems(asset.warnings())
    attack = _track(a, sheets[a], Party(animation_a, marker_a))
    table = hit_table(attack, _track(b, sheets[b], Party(animation_b, marker_b, placement)))
    outcome = exchange(table, tracks_back(table, sheets[a].annotations, sheets[b].annotations))
    if as_json:
        say_json(_plain(table, outcome))
    else:
        _describe(table, outcome, ticks)


def _parse_offset(text: str) -> Vec:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise UsageError(f"--offset: expected X,Y such as 20,0, found {quoted(text)}") from None
    if not (abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE):
        raise UsageError(f"--offset: expected numbers within ±{MAX_COORDINATE:,}, found {quoted(text)}")
    return x, y


def _track(path: Path, sheet: Sheet, party: Party) -> Track:
    from spritewright.core.collisions.hit_table import track_of

    try:
        track = track_of(sheet.annotations, party)
    except SpritewrightError as error:
        raise SpritewrightError(error.message, path) from None
    if not any(track.shapes):
        warn("warning", f"{path}: no frame of {quoted(party.animation)} has {quoted(party.marker)}")
    return track


def _plain(table: HitTable, outcome: Exchange) -> dict[str, object]:
    from msgspec.structs import asdict

    from spritewright.core.collisions.frame_data import frame_data
    from spritewright.core.collisions.reach import reach

    timing = frame_data(table.a)
    return {
        "pairs": table.pairs,
        "frame_data": timing and asdict(timing) | {"hits": len(timing.windows_ms)},
        "reach": reach(table.a, table.b),
        "first_hit_ms": outcome.times_ms[0],
        "first_hit_back_ms": outcome.times_ms[1],
    }


def _describe(table: HitTable, outcome: Exchange, ticks: bool) -> None:
    from spritewright.core.checks.wording import describe_rule, frames_text
    from spritewright.core.collisions.frame_data import frame_data
    from spritewright.core.collisions.reach import describe_reach, reach
    from spritewright.core.playback.time_units import MILLISECONDS, TICKS

    unit = TICKS if ticks else MILLISECONDS
    say(describe_rule(table.as_rule()))
    for position, pairs in groupby(table.pairs, key=lambda pair: pair[0]):
        say(f"  frame {position} hits {frames_text(other for _, other in pairs)}")
    if timing := frame_data(table.a):
        say(timing.text(unit))
    say(describe_reach(reach(table.a, table.b)))
    say(f"if both start together, {outcome.text('the attacker', 'the target', unit)}")
