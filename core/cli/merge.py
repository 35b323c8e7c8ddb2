"""The `merge` command."""

from pathlib import Path

import click

from spritewright.core.cli.console import warn

_FILE = click.Path(path_type=Path)


@click.command()
@click.argument("base", type=_FILE)
@click.argument("ours", type=_FILE)
@click.argument("theirs", type=_FILE)
@click.option("--path", type=_FILE, metavar="FILE", help="Where the file belongs, to find its sources.")
def merge(base: Path, ours: Path, theirs: Path, path: Path | None) -> None:
    """Merge two versions of a project or sheet, as git's merge driver.

    The result replaces OURS. A conflict exits with 1, and leaves both versions between conflict markers.
    """
    from spritewright.core.workflows.merge import merge_files

    conflicts = merge_files(base, ours, theirs, path)
    for subject in conflicts:
        warn("conflict", f"{path or ours}: both sides changed {subject}")
    if conflicts:
        click.get_current_context().exit(1)
