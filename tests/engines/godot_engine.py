"""Finds Godot 4 for the tests, and on Debian unpacks one into the user's cache folder.

Debian's releases have only Godot 3, so the engine and its libraries come from Debian unstable. They are
downloaded with private apt settings and never installed. `dev.py` imports this, so it needs no package.
"""

import os
import platform
import shlex
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
_HOME = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "spritewright-tests" / "godot"
_LAUNCHER = _HOME / "godot"


@cache
def find() -> str | None:
    """The program that `GODOT` names, or else a Godot 4 from the `PATH` or the cache."""
    if named := os.environ.get("GODOT"):
        return named
    programs = filter(None, map(shutil.which, ("godot4", "godot", str(_LAUNCHER))))
    return next(
        (path for path in programs if _output(path, "--headless", "--version").startswith("4.")), None
    )


def can_unpack() -> bool:
    return _KEYRING.exists() and platform.freedesktop_os_release()["ID"] == "debian"


def unpack() -> None:
    """Uses the machine's own Debian mirror. A step that fails raises, and leaves nothing in the cache."""
    mirrors = _output("apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian")
    if not mirrors:
        raise FileNotFoundError("apt's lists name no Debian mirror")
    _HOME.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=_HOME.parent) as scratch:
        root = Path(scratch, "root")
        root.mkdir()

        def extract(package: Path) -> None:
            subprocess.run(["dpkg-deb", "--extract", package, root], check=True)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(extract, _download(mirrors.split()[0], Path(scratch))))
        _write_launcher(root)
        shutil.rmtree(_HOME, ignore_errors=True)
        root.rename(_HOME)


def _download(mirror: str, folder: Path) -> list[Path]:
    """Godot's package and all that it depends on, as if nothing were installed."""
    for name in ("parts", "lists/partial", "cache/archives/partial"):
        (folder / name).mkdir(parents=True)
    (folder / "status").touch()
    (folder / "sources.list").write_text(f"deb [signed-by={_KEYRING}] {mirror} sid main\n")
    settings = {
        "Dir::Etc::SourceList": folder / "sources.list",
        "Dir::Etc::SourceParts": folder / "parts",
        "Dir::State::status": folder / "status",
        "Dir::State::Lists": folder / "lists",
        "Dir::Cache": folder / "cache",
        "Acquire::Languages": "none",
        "Debug::NoLocking": "true",
    }
    apt = ["apt-get", "-qq", "--yes", *(f"-o{key}={value}" for key, value in settings.items())]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "--download-only", "--no-install-recommends", "godot"], check=True)
    return sorted((folder / "cache/archives").glob("*.deb"))


def _write_launcher(root: Path) -> None:
    """The engine needs a newer C library than the system's, so it starts through the loader beside it."""
    loader = _HOME / next(root.glob("usr/lib/*/ld-linux*.so*")).relative_to(root)
    libraries = f"{loader.parent}:{loader.parent / 'pulseaudio'}"
    command = shlex.join([str(loader), "--library-path", libraries, str(_HOME / "usr/bin/godot")])
    launcher = root / _LAUNCHER.name
    launcher.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    launcher.chmod(0o755)


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout
