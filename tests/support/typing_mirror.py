"""Lets mypy run in a clone without symbolic links, which is what Git makes on Windows by default.

There the links in `.typing` are small text files. `dev.py` imports this, so it needs no package.
"""

import shutil
from pathlib import Path


def mypy_arguments(root: Path, scratch: Path) -> list[str]:
    """Nothing if the links work. Otherwise copies what they name into `scratch`, and points mypy there."""
    links = list((root / ".typing" / "spritewright").iterdir())
    if all(link.is_dir() for link in links):
        return []
    shutil.rmtree(scratch, ignore_errors=True)
    for link in links:
        copy = scratch / "spritewright" / link.name
        shutil.copytree(root / link.name, copy, ignore=shutil.ignore_patterns("__pycache__", "data"))
    settings = (root / "pyproject.toml").read_text(encoding="utf-8")
    moved = settings.replace('".typing"', f'"{scratch.relative_to(root).as_posix()}"')
    (scratch / "mypy.toml").write_text(moved, encoding="utf-8")
    return [f"--config-file={scratch / 'mypy.toml'}"]
