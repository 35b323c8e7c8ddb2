"""The `follow` command."""

from pathlib import Path

import click

from spritewright.core.cli.arguments import (
    Pairs,
    read_flag,
    set_flag,
    source_argument,
    to_flag,
)
from spritewright.core.cli.console import parse_settings, progress_bar, say, warn, warn_plan, warn_problems
from spritewright.core.text import counted, quoted


@click.command()
@source_argument
@click.argument("destination", metavar="DEST", type=Path, help="The sheet or project to write.")
@click.option("--animation", metavar="NAME", required=True, help="The animation to go through.")
@click.option("--marker", metavar="NAME", required=True, help="The marker to carry.")
@click.option(
    "--from",
    "keys",
    metavar="N",
    type=click.IntRange(0),
    multiple=True,
    help="A key frame, counted from 0; may be repeated. By default, each frame that has the marker.",
)
@to_flag
@set_flag
@read_flag
def follow(
    source: Path,
    destination: Path,
    animation: str,
    marker: str,
    keys: tuple[int, ...],
    to: str | None,
    settings: Pairs,
    read: Pairs,
) -> None:
    """Carry a marker through an animation, along with the art."""
    from spritewright.core.assist.follow.follow import follow as follow_marker
    from spritewright.core.playback.clip import clip_of
    from spritewright.core.workflows.open import open_path
    from spritewright.core.workflows.save import write_annotated

    with progress_bar() as progress:
        asset = open_path(source, parse_settings(read), progress)
        result = follow_marker(asset.sheet, animation, marker, keys or None, progress=progress)
        plan = write_annotated(asset, result.annotations, destination, to, progress, parse_settings(settings))
    warn_problems(asset.sheet.warnings)
    warn_plan(plan)
    frames = clip_of(result.annotations, animation).frames
    for position in result.unsure:
        warn("unsure", f"frame {position} of {quoted(animation)}, {quoted(frames[position].sprite)}")
    if len(result.keys) == len(frames):
        warn("note", "every frame is a key, so nothing moved; choose the keys with --from")
    placed = f"{quoted(marker)} placed on {counted(len(result.placed), 'frame')}"
    say(f"{placed} from {counted(len(result.keys), 'key')}, {len(result.unsure)} unsure, in {plan.path}")
