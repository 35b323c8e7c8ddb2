import pytest

from tests.gui.driver import Editor
from tests.support.display import virtual_display
from tests.support.hero import copy_hero


@pytest.fixture
def display():
    with virtual_display(1280, 800) as name:
        yield name


@pytest.fixture
def launch(display):
    """Starts editors. The test fails if any of them logs an exception, unless it `may_log`."""
    editors = []

    def start(*arguments, may_log=False, **options):
        editors.append((Editor(display, *arguments, **options), may_log))
        return editors[-1][0]

    yield start
    logs = [editor.stderr() for editor, may_log in editors if not may_log]
    for editor, _ in editors:
        editor.kill()
    assert not any("Traceback" in log for log in logs), "\n".join(logs)


@pytest.fixture
def hero(tmp_path):
    """A copy of the sample."""
    return copy_hero(tmp_path)
