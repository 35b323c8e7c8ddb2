"""A small sheet on disk, and an editor without a window that watches it."""

import time
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from spritewright.core.formats.export import plan_export, plan_save
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.formats.registry import get_format
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.atlas import Atlas, Region, Sprite
from spritewright.core.model.markers import Rectangle
from spritewright.core.model.sheet import Sheet
from spritewright.core.project.asset import asset_of_sheet
from spritewright.core.session.background.jobs import Jobs
from spritewright.core.session.background.reloading import Reloader
from spritewright.core.session.document.document import Document
from spritewright.core.session.document.saving import finish_save, plan_document_save, write_save
from spritewright.core.session.document.session import Session
from spritewright.core.session.document.snapshot import Snapshot
from tests.support.loose_art import noise, page_of
from tests.support.project_editing import session_on

A, B, C = PATHS = "run_1.png", "run_2.png", "run_3.png"
BODY = Rectangle("body", 10, 10, 12, 16)
SIDE, LEFT, TOP, WIDTH, HEIGHT = 32, 3, 5, 20, 24


def content(number):
    return noise(WIDTH, HEIGHT, number)


def small_sheet():
    """Three trimmed sprites, stored upright and turned either way. Each has a pivot and `BODY`."""
    page, sprites = np.zeros((32, 96, 4), np.uint8), {}
    for number, (path, rotation) in enumerate(zip(PATHS, (0, 90, 270), strict=True)):
        stored = np.rot90(content(number), -rotation // 90)
        x, y, (h, w) = 32 * number + 2, 1, stored.shape[:2]
        page[y : y + h, x : x + w] = stored
        sprites[path] = Sprite(path, SIDE, SIDE, Region(0, x, y, w, h, rotation, LEFT, TOP))
    notes = {path: Notes((16 + number, 30), (BODY,)) for number, path in enumerate(PATHS)}
    run = Animation("run", tuple(map(Frame, PATHS)))
    return Sheet(Atlas((page_of(page, "hero.png"),), sprites), Annotations(notes, (run,)))


def session_of(sheet):
    """With no file behind it."""
    return Session(Document(Snapshot(asset_of_sheet(sheet, Path("hero.sprat")), {})))


def write_sheet(path, sheet=None, format_name="sprat"):
    plan_export(sheet or small_sheet(), path, get_format(format_name)).write()
    return path


def with_pivot(annotations, path, pivot):
    return annotations.with_notes({path: replace(annotations.notes(path), pivot=pivot)})


def move_pivot(session, path, pivot):
    session.edit("Pivot", with_pivot(session.annotations, path, pivot))


def saved_with_pivot(file, path, pivot):
    """What another program would write. Nothing is written yet."""
    sheet = read_sheet(file)
    return plan_save(replace(sheet, annotations=with_pivot(sheet.annotations, path, pivot)))


def planned(session, path=None):
    document = session.document
    return plan_document_save(document.version, path or document.path)


def save(session, path=None):
    plan = planned(session, path)
    finish_save(session.document, plan, write_save(plan))


def undo(session):
    session.go_to(session.document.history.position - 1)


def wait_for(condition, step=lambda: time.sleep(0.005)):
    give_up = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up, "it never happened"
        step()


def _reraise(error):
    raise error


class LiveEditor:
    """`reloads` has the new conflicts of each reload."""

    def __init__(self, path):
        self.session = session_on(path)
        self.document = self.session.document
        self.reloads = []
        self._jobs = Jobs(_reraise)
        self.reloader = Reloader(self.session, self._jobs, self.reloads.append)
        self.catch_up()

    def until(self, condition):
        wait_for(condition, self._frame)

    def catch_up(self):
        """Looks at the disk now, as Save does first."""
        done = []
        self.reloader.update()
        self.reloader.request(lambda: done.append(True))
        self.until(lambda: done and not self._jobs.active)

    def close(self):
        self.reloader.close()
        self.until(lambda: not self._jobs.active)

    def _frame(self):
        self._jobs.wait(0.02)
        self._jobs.run_pending()
        self.reloader.update()
