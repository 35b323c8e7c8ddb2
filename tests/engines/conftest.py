import pytest

from tests.support.display import virtual_display
from tests.support.needs import program


@pytest.fixture(scope="module")
def love_display():
    program("love")
    with virtual_display() as name:
        yield name
