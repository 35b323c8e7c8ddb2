"""Skipping a test for want of a program or an ability, which under CI is a failure instead."""

import ctypes
import os
import shutil
import sys
from contextlib import suppress
from importlib.util import find_spec

import pytest

needs_oxipng = pytest.mark.skipif(not find_spec("oxipng"), reason="pyoxipng is not installed in this Python")

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows or Wine")
_IS_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
deletes_a_watched_folder = pytest.mark.skipif(
    _IS_WINE, reason="Wine keeps a folder for as long as it is watched"
)
needs_creation_times = pytest.mark.skipif(_IS_WINE, reason="Wine does not know when a file was created")


def unavailable(reason):
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(f"{reason}, and CI may not skip this test")
    pytest.skip(reason)


def program(*names):
    """The full path of the first of these that is installed."""
    return next(filter(None, map(shutil.which, names)), None) or unavailable(f"{names[0]} is not installed")


def make_link(link, target):
    """Makes a symbolic link. Windows allows that only to some users, and Wine only pretends to."""
    with suppress(OSError):
        link.symlink_to(target, target_is_directory=os.path.isdir(link.parent / target))  # noqa: PTH112
    if not link.is_symlink():
        unavailable("symbolic links cannot be made here")
