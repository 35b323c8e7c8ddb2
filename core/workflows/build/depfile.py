"""The rule that tells Make and Ninja which files a build depends on."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from spritewright.core.errors import SpritewrightError
from spritewright.core.storage.paths import FileSet
from spritewright.core.workflows.build.plan import Build

_NEEDS_BACKSLASH = re.compile(r"[ #:]")
# Make or Ninja gives these a meaning that no escape takes away. A final bracket makes an archive member.
_UNSPELLABLE = re.compile(r"[\x00-\x1f\x7f;=%|*?\\<>^`\"]|^~|[) :]$")
_NEVER_MADE = ".spritewright-always-rebuild"


def write_with_depfile(build: Build, path: Path) -> list[Path]:
    """As `Build.write`, with the depfile among the files."""
    if path in FileSet((*build.inputs, *build.files)):
        raise SpritewrightError("the depfile would replace a source or an export; choose another name", path)
    content = depfile_content((plan.path for plan in build.exports), _dependencies(build))
    written = build.write({path: content})
    # Swapping files into a folder of frames makes that folder newer than they are.
    for file in written:
        file.touch()
    return written


def depfile_content(targets: Iterable[Path], dependencies: Iterable[Path]) -> bytes:
    """Each dependency also gets an empty rule, so that deleting a frame rebuilds and does not stop Make.

    A name that cannot be spelt is replaced by one that never exists, so that the build always runs.
    """
    outputs = []
    for target in targets:
        if (spelt := _spelt(target)) is None:
            raise SpritewrightError("Make cannot spell this name, so a depfile cannot hold it", target)
        outputs.append(spelt)
    inputs = dict.fromkeys(_spelt(dependency) or _NEVER_MADE for dependency in dependencies)
    rule = " \\\n  ".join([" ".join(dict.fromkeys(outputs)) + ":", *inputs])
    return os.fsencode(rule + "\n\n" + "".join(f"{name}:\n" for name in inputs))


def _dependencies(build: Build) -> list[Path]:
    """Without the folders that exist only to hold outputs, since each build would make them look changed."""
    holding_outputs = {folder for path in build.files for folder in path.parents}
    holding_inputs = {folder for path in build.inputs if not path.is_dir() for folder in path.parents}
    return [path for path in build.inputs if path not in holding_outputs or path in holding_inputs]


def _spelt(path: Path) -> str | None:
    short = Path(os.path.normpath(path))
    name = (short if os.path.realpath(short) == os.path.realpath(path) else path).as_posix()
    if name.endswith(")") and path.is_dir():
        name += "/."
    if _UNSPELLABLE.search(name):
        return None
    return path.drive + _NEEDS_BACKSLASH.sub(r"\\\g<0>", name.removeprefix(path.drive)).replace("$", "$$")
