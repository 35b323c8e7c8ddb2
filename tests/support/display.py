"""A private X display for tests that open a real window."""

import os
import subprocess
from contextlib import contextmanager

from tests.support.needs import program


@contextmanager
def virtual_display(width=1280, height=800, flags=()):
    """Yields the value for `DISPLAY`. `flags` go to Xvfb."""
    reader, writer = os.pipe()
    command = [program("Xvfb"), "-displayfd", str(writer), "-screen", "0", f"{width}x{height}x24"]
    server = subprocess.Popen(
        [*command, *flags, "-nolisten", "tcp", "-noreset"], pass_fds=[writer], stderr=subprocess.DEVNULL
    )
    os.close(writer)
    try:
        with os.fdopen(reader) as announcement:
            number = announcement.readline().strip()
        assert number, "Xvfb did not start"
        yield f":{number}"
    finally:
        server.terminate()
        server.wait()


@contextmanager
def managed_display(width, height):
    """Like `virtual_display`, with a window manager."""
    with virtual_display(width, height) as display:
        env = {**os.environ, "DISPLAY": display}
        command = [program("openbox"), "--sm-disable", "--startup", "echo ready"]
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as manager:
            try:
                manager.stdout.readline()
                yield display
            finally:
                manager.kill()
