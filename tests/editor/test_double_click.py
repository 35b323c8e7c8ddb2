"""The packaged editor has no terminal, so what stops it must reach a message box and the log."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="a script stands in for zenity")


@pytest.fixture
def start(tmp_path, private_home):
    """Starts the editor after some code. Returns its exit code, the alert's arguments and the log."""
    zenity, shown = tmp_path / "zenity", tmp_path / "shown"
    zenity.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" > "{shown}"\n')
    zenity.chmod(0o755)

    def run(before, *arguments):
        script = f"import sys; from spritewright.editor.double_click import main; {before}\n"
        command = [sys.executable, "-P", "-c", script + "sys.exit(main(sys.argv[1:]))", *arguments]
        env = os.environ | {"PATH": str(tmp_path), "DISPLAY": ""}
        code = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, check=False).returncode
        log = "".join(path.read_text() for path in (private_home / "log").iterdir())
        return code, shown.read_text() if shown.exists() else "", log

    return run


def test_a_file_that_cannot_be_opened_is_named(start):
    code, alert, log = start("", "<b>gone.sprat")
    assert code == 1
    assert "<b>gone.sprat" in alert
    assert "--no-markup" in alert
    assert "<b>gone.sprat" in log
    assert "Traceback" not in log


def test_a_missing_library_shows_where_the_details_are(start, private_home):
    code, alert, log = start("sys.modules['numpy'] = None")
    assert code == 1
    assert "numpy" in alert
    assert str(private_home / "log" / "editor.log") in alert
    assert "Traceback" in log


def test_a_native_crash_is_logged(start):
    crash = "import os, spritewright.editor.launch as module; module.launch = lambda _: os.abort()"
    code, _, log = start(f"import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); {crash}")
    assert code != 0
    assert "Fatal Python error: Aborted" in log
