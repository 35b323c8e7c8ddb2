"""Arguments and flags that several commands share."""

from pathlib import Path

import click

_SOURCE = "A sheet, a project, or a folder of frames."

path_argument = click.argument("path", type=Path, help=_SOURCE)
source_argument = click.argument("source", metavar="SRC", type=Path, help=_SOURCE)
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON for scripts.")
draft_flag = click.option("--draft", is_flag=True, help="Write even what is not sure to be right.")
force_flag = click.option("--force", is_flag=True, help="Replace files even where that loses work.")
to_flag = click.option("--to", metavar="FORMAT", help="The format to write, if its suffix does not tell.")
set_flag = click.option(
    "--set", "settings", metavar="KEY=VALUE", multiple=True, help="An option of the format written."
)
read_flag = click.option("--read", metavar="KEY=VALUE", multiple=True, help="An option of the format read.")

Pairs = tuple[str, ...]
"""What was typed after each `--set` or `--read`."""
