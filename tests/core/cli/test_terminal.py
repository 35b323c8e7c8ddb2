"""What long work does on a terminal."""

import os
import signal
import subprocess
import sys

import pytest
from PIL import Image

from tests.support.loose_art import noise

pty = pytest.importorskip("pty", reason="Windows has no pseudo-terminals")

COMMAND = """
import signal, sys
from spritewright.editor.command import main
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it as ignored.
sys.exit(main())
"""
HIDE_CURSOR, SHOW_CURSOR = b"\x1b[?25l", b"\x1b[?25h"


def read_until(terminal, text=None):
    """What was shown up to `text`, or else until the program closed the terminal."""
    shown = b""
    while text is None or text not in shown:
        try:
            more = os.read(terminal, 4096)
        except OSError:
            break
        if not more:
            break
        shown += more
    return shown


def test_pack_shows_progress_and_ctrl_c_leaves_nothing_behind(tmp_path):
    (tmp_path / "art").mkdir()
    Image.fromarray(noise(500, 500)).save(tmp_path / "art" / "0.png", compress_level=0)
    for number in range(1, 100):
        os.link(tmp_path / "art" / "0.png", tmp_path / "art" / f"{number}.png")
    arguments = ["pack", "art", "out/atlas.json", "--no-dedup", "--max-size", "1000"]
    terminal, its_end = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-P", "-c", COMMAND, *arguments],
        cwd=tmp_path,
        env={**os.environ, "TERM": "xterm"},
        stdout=its_end,
        stderr=its_end,
    ) as process:
        os.close(its_end)
        shown = read_until(terminal, b"Preparing images")
        process.send_signal(signal.SIGINT)
        shown += read_until(terminal)
    os.close(terminal)
    assert b"Preparing images" in shown
    assert process.returncode == 130
    assert b"Traceback" not in shown
    assert shown.rindex(SHOW_CURSOR) > shown.rindex(HIDE_CURSOR)
    assert not (tmp_path / "out").exists()
