"""The licences of what a package bundles, found from the very files that went into it."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib.metadata import Distribution, distributions
from pathlib import Path

_LICENCE_NAME = re.compile(r"(licen[cs]e|copying|notice)(?!.*\.pyc?$)", re.IGNORECASE)
_INTRODUCTION = """\
Spritewright is packaged with the software and fonts below. Each remains under its own licence.

GEOS, which comes with Shapely, is under the LGPL. It is a separate shared library that you may replace,
and its source is at https://libgeos.org.

Portions of this software are copyright The FreeType Project (https://freetype.org). All rights reserved.
"""
_COMPILED_IN = {
    "dearpygui": "It includes Dear ImGui (copyright Omar Cornut), ImPlot (copyright Evan Pezent), imnodes\n"
    "(copyright Johann Muszynski) and ImGuiFileDialog (copyright Stephane Cuillerdier), all under the MIT\n"
    "licence below, and GLFW (zlib), FreeType (FreeType License) and stb (public domain).",
    "pyoxipng": "It includes oxipng (copyright Joshua Holmer) and libdeflate (copyright Eric Biggers), both\n"
    "under the MIT licence below, and Zopfli (Apache 2.0) and other Rust libraries.",
    "pyyaml": "It includes LibYAML, which has the same authors and licence.",
    "xxhash": "It includes the xxHash library (copyright Yann Collet), under the BSD licence below.",
    "zlib-ng": "It includes zlib-ng (zlib).",
}
"""Libraries inside a wheel that the wheel's own licence files do not mention."""


def notices_for(files: Sequence[Path], binaries: Sequence[Path]) -> str:
    """The text of the notices. Both arguments are the places that the bundled files were taken from."""
    bundled = {path.resolve() for path in (*files, *binaries)}
    others = {path.resolve() for path in binaries}
    sections = [_section(f"Python {platform.python_version()}", _python_licence())]
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        own = {Path(str(file.locate())).resolve() for file in package.files or ()}
        others -= own
        # PyInstaller's loader is part of each program.
        if (own & bundled or package.name == "pyinstaller") and package.name != "spritewright":
            sections.append(_section(f"{package.name} {package.version}", _licences_of(package, own)))
    return "\n".join([_INTRODUCTION, *sections, *_system_sections(sorted(others))])


def _section(title: str, text: str) -> str:
    return f"{'=' * 79}\n{title}\n{'=' * 79}\n\n{text.strip()}\n"


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _python_licence() -> str:
    folders = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    for folder in folders:
        for path in folder.glob("LICENSE*.txt"):
            return _read(path)
    sys.exit(f"Python's licence is in neither {folders[0]} nor {folders[1]}")


def _licences_of(package: Distribution, files: set[Path]) -> str:
    texts = [_read(path) for path in sorted(files) if _LICENCE_NAME.match(path.name) and path.is_file()]
    if not texts:
        sys.exit(f"{package.name} would be bundled, but it comes with no licence file")
    name = package.name.lower().replace("_", "-")
    return "\n\n".join([_COMPILED_IN.get(name, ""), *dict.fromkeys(texts)])


def _system_sections(binaries: Sequence[Path]) -> Iterator[str]:
    """The shared libraries that belong to no wheel. Debian and Ubuntu can give their licences."""
    unexplained = []
    for path in binaries:
        if path.suffix == ".pyd" or "python" in path.name.lower():
            continue
        if notice := _debian_notice(path):
            yield _section(path.name, notice)
        else:
            unexplained.append(path.name)
    if unexplained:
        yield _section("Libraries distributed with this build of Python", "\n".join(unexplained))


def _debian_notice(library: Path) -> str:
    if not shutil.which("dpkg-query"):
        return ""
    query = ["dpkg-query", "--search", f"*/{library.parent.name}/{library.name}"]
    owner = subprocess.run(query, capture_output=True, text=True, check=False).stdout.partition(":")[0]
    notice = Path("/usr/share/doc", owner, "copyright")
    return _read(notice) if owner and notice.is_file() else ""
