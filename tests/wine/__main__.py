"""Runs tests with Windows Python under Wine. The arguments go to pytest.

With no test named, the journey through the window runs, and then every headless test.
"""

import shutil
import subprocess
import sys

import pytest

from tests.wine import prefix

JOURNEY = "tests/wine/journey.py"
HEADLESS = ("tests/core", "tests/editor", "tests/faults", "tests/plugins", "tests/samples")


def main(arguments: list[str]) -> int:
    if missing := [program for program in ("wine", "micromamba") if not shutil.which(program)]:
        sys.exit(f"dev.py: this needs {' and '.join(missing)} on the PATH")
    try:
        prefix.set_up()
    except subprocess.CalledProcessError as error:
        sys.exit(f"dev.py: this failed: {' '.join(error.cmd)}")
    named = [word for word in arguments if word.startswith("tests")]
    flags = ["-q", *(word for word in arguments if word not in named)]
    tests = named or [JOURNEY, *HEADLESS]
    codes = []
    # The journey sends its clicks from this side of Wine. The other tests run inside it.
    if journeys := [test for test in tests if test.startswith(JOURNEY)]:
        codes.append(subprocess.run([sys.executable, "-m", "pytest", *flags, *journeys]).returncode)
    if headless := [test for test in tests if test not in journeys]:
        codes.append(prefix.python("-m", "pytest", "-p", "no:cacheprovider", *flags, *headless))
    return 0 if set(codes) - {pytest.ExitCode.NO_TESTS_COLLECTED} == {0} else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
