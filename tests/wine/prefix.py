"""Sets up Windows Python under Wine in the user's cache folder, and runs programs in it.

Python comes from conda-forge through micromamba, and the libraries are Windows wheels that this machine's
pip fetches. Each checkout gets a small virtual environment of its own on top of them.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock

ROOT = Path(__file__).resolve().parents[2]
HOME = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "spritewright-tests" / "windows"
BASE_PYTHON = HOME / "python"
PREFIX = HOME / "prefix"
ENVIRONMENT = PREFIX / "drive_c/users/José" / hashlib.sha256(os.fsencode(ROOT)).hexdigest()[:8]
"""The accent is there on purpose: libraries that pass paths as narrow strings fail under it."""
PYTHON = ENVIRONMENT / "Scripts" / "python.exe"

_VERSION = "3.11"
# The checkers and benchmarks do not run here.
_LEFT_OUT = ("import-linter", "mypy", "rectpack", "ruff", "types-")
# Later wheels of these are built with a Rust that needs bcryptprimitives.dll, which Wine 8 lacks.
_HELD_BACK = ("pyoxipng==9.0.0", "rpds-py==0.18.0")
# pip reads environment markers as this machine's, so it misses what only Windows needs, such as colorama.
_ADDED = ("colorama", "pip")
_LIBRARY_OVERRIDES = (
    "mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d;ucrtbase,msvcp140,vcruntime140,vcruntime140_1=n,b"
)


def windows_path(path: Path) -> str:
    """The name that a Windows program knows this file by."""
    drive, top = ("C:", PREFIX / "drive_c") if path.is_relative_to(PREFIX / "drive_c") else ("Z:", "/")
    return "\\".join([drive, *path.relative_to(top).parts])


def variables() -> dict[str, str]:
    """The environment variables for `wine`."""
    folders = (PYTHON.parent, BASE_PYTHON, BASE_PYTHON / "Library" / "bin")
    return {
        **os.environ,
        "LC_ALL": "C.UTF-8",
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": _LIBRARY_OVERRIDES,
        "WINEPATH": ";".join(map(windows_path, folders)),
    }


def python(*arguments: str, program: Path = PYTHON, **more_variables: str) -> int:
    """Runs Windows Python in the checkout, and returns its exit code.

    Its output goes through a pipe, because under Wine it cannot start with a file as a standard stream.
    """
    with subprocess.Popen(
        ["wine", windows_path(program), *arguments],
        cwd=ROOT,
        env=variables() | more_variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        while output := process.stdout.read1():
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    return process.returncode


def set_up() -> None:
    """Does whatever is still to do, and starts Wine. A step that fails raises `CalledProcessError`."""
    HOME.mkdir(parents=True, exist_ok=True)
    with FileLock(HOME / "lock"):
        _install_python()
        _start_wine()
        project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        wanted = (*project["dependencies"], *project["optional-dependencies"]["dev"], *_ADDED, *_HELD_BACK)
        install(requirement for requirement in wanted if not requirement.startswith(_LEFT_OUT))
        _install_checkout(repr([project[key] for key in ("version", "scripts", "entry-points")]))


def install(requirements: Iterable[str]) -> None:
    """Adds Windows wheels to the shared Python, unless the same requirements were installed before."""
    record = BASE_PYTHON / "requirements.txt"
    installed = record.read_text().splitlines() if record.exists() else []
    if missing := [requirement for requirement in requirements if requirement not in installed]:
        print("Installing libraries for Windows ...", file=sys.stderr)
        pip = (sys.executable, "-m", "pip", "--disable-pip-version-check", "install", "--quiet", "--upgrade")
        wheels = ("--platform=win_amd64", f"--python-version={_VERSION}", "--only-binary=:all:")
        subprocess.run([*pip, *wheels, f"--target={BASE_PYTHON}/Lib/site-packages", *missing], check=True)
        record.write_text("\n".join([*installed, *missing]))


def _install_python() -> None:
    if not (BASE_PYTHON / "python.exe").exists():
        print("Installing Python for Windows into the user's cache folder ...", file=sys.stderr)
        create = ("micromamba", "create", "--yes", "--quiet", "--platform=win-64", "--channel=conda-forge")
        subprocess.run([*create, f"--prefix={BASE_PYTHON}", f"python={_VERSION}"], check=True)
    # micromamba puts pip where Linux would have it, and Wine would confuse that folder with `Lib`.
    shutil.rmtree(BASE_PYTHON / "lib", ignore_errors=True)


def _start_wine() -> None:
    """Starts Wine's daemons with no stream of ours, which they would hold open. They end when long idle."""
    PREFIX.mkdir(exist_ok=True)
    detached = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    # With a display, the desktop would be tied to it, and no later program could use another.
    headless = {name: value for name, value in variables().items() if name != "DISPLAY"}
    is_running = subprocess.run(["wineserver", "-p600"], env=headless, **detached).returncode != 0
    stamp = PREFIX / "configured"
    if not (is_running and stamp.exists()):
        subprocess.run(["wine", "wineboot"], env=headless, check=True, **detached)
    if not stamp.exists():
        subprocess.run(["wine", "winecfg", "-v", "win10"], env=headless, check=True, **detached)
        stamp.touch()


def _install_checkout(declared: str) -> None:
    """Does nothing if it was installed before with the same declarations."""
    stamp = ENVIRONMENT / "installed"
    if stamp.exists() and stamp.read_text() == declared:
        return
    print("Installing Spritewright under Wine ...", file=sys.stderr)
    create = ("-m", "venv", "--system-site-packages", "--without-pip", windows_path(ENVIRONMENT))
    editable = ("install", "--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--editable", ".")
    for program, arguments in (BASE_PYTHON / "python.exe", create), (PYTHON, ("-m", "pip", *editable)):
        if code := python(*arguments, program=program):
            raise subprocess.CalledProcessError(code, ["wine", program.name, *arguments])
    stamp.write_text(declared)
