"""Small sheets and JSON files for the tests of the JSON formats."""

import json

import numpy as np
from msgspec.structs import replace

from spritewright.core.formats.export import plan_save
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.formats.registry import get_format
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.atlas import Atlas, Page, Region, Sprite
from spritewright.core.model.picture import DrawnPicture
from spritewright.core.model.sheet import Sheet

SIDE = 12


def strip(paths, notes=None, animations=()):
    """Square sprites of noise in a row."""
    width = SIDE * len(paths)
    pixels = np.random.default_rng(1).integers(1, 256, (SIDE, width, 4), np.uint8)
    page = Page("", width, SIDE, DrawnPicture(width, SIDE, lambda: pixels))
    sprites = {p: Sprite(p, SIDE, SIDE, Region(0, at * SIDE, 0, SIDE, SIDE)) for at, p in enumerate(paths)}
    return Sheet(
        Atlas((replace(page, name="strip.png"),), sprites), Annotations(notes or {}, tuple(animations))
    )


def entry(position=0, **more):
    return {"frame": {"x": position * SIDE, "y": 0, "w": SIDE, "h": SIDE}, **more}


def written(path, document):
    path.write_text(json.dumps(document, indent=1))
    return path


def parsed(path):
    return json.loads(path.read_bytes())


def save_edited(path, notes=None, animations=None, options=None):
    """Opens the file, edits it, saves it in place, and returns the annotations that were saved."""
    sheet = read_sheet(path, options=options)
    annotations = sheet.annotations.with_notes(notes or {})
    if animations is not None:
        annotations = replace(annotations, animations=tuple(animations))
    plan = plan_save(replace(sheet, annotations=annotations))
    assert plan.losses == ()
    plan.write()
    return annotations


def problem_codes(path):
    sheet = read_sheet(path)
    return {problem.code: problem.severity for problem in get_format(sheet.format).check(sheet)}
