"""Runs tests with Windows Python under Wine. The arguments go to pytest.

With no test named, the tests of the window run, and then every headless test.
"""

import shutil
import subprocess
import sys

import pytest

from tests.support.display import managed_display
from tests.wine import prefix

JOURNEY = "tests/wine/journey.py"
HABITS = "tests/wine/desktop_habits.py"
HEADLESS = ("tests", "--ignore=tests/gui", "--ignore=tests/engines")


def main(arguments: list[str]) -> int:
    if missing := [program for program in ("wine", "micromamba") if not shutil.which(program)]:
        sys.exit(f"dev.py: this needs {' and '.join(missing)} on the PATH")
    try:
        prefix.set_up()
    except subprocess.CalledProcessError as error:
        sys.exit(f"dev.py: this failed: {' '.join(error.cmd)}")
    named = [word for word in arguments if word.startswith("tests")]
    flags = ["-q", *(word for word in arguments if word not in named)]
    tests = named or [JOURNEY, HABITS, *HEADLESS]
    codes = []
    # The journey sends its clicks from this side of Wine. The other tests run inside it.
    if journeys := [test for test in tests if test.startswith(JOURNEY)]:
        codes.append(subprocess.run([sys.executable, "-m", "pytest", *flags, *journeys]).returncode)
    inside = ("-m", "pytest", "-p", "no:cacheprovider", *flags)
    if HABITS in tests:
        with managed_display(1400, 850) as display:
            codes.append(prefix.python(*inside, HABITS, DISPLAY=display))
    if headless := [test for test in tests if test not in (*journeys, HABITS)]:
        codes.append(prefix.python(*inside, *headless))
    return 0 if set(codes) - {pytest.ExitCode.NO_TESTS_COLLECTED} == {0} else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
