"""Slow preparation that the processes of a parallel test run share."""

import json
import os

from filelock import FileLock


def prepared_once(tmp_path_factory, name, prepare):
    """A folder, and the JSON value that `prepare(folder)` returned. One process prepares; others wait."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    folder.mkdir(exist_ok=True)
    result = folder / "results.json"
    with FileLock(folder / "lock"):
        if not result.exists():
            result.write_text(json.dumps(prepare(folder)))
    return folder, json.loads(result.read_text())
