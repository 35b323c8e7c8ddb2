"""Packing settings, and how well the atlas is filled."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any

from msgspec.structs import replace

from spritewright.core.limits import MAX_IMAGE_SIDE
from spritewright.core.model.markers import Value
from spritewright.core.model.packing import Packing
from spritewright.core.model.project import Export
from spritewright.core.packing.occupancy import occupancy, page_uses
from spritewright.core.project.asset import packing_of
from spritewright.core.session.commands.project import set_packing
from spritewright.core.session.document.snapshot import needs_other_art
from spritewright.core.text import number_text
from spritewright.editor.actions.view import show_tab
from spritewright.editor.app import App
from spritewright.editor.toolkit import look
from spritewright.editor.toolkit.fields import Button, Check, Field, Label, number
from spritewright.editor.toolkit.form import Form
from spritewright.editor.toolkit.surface import Same

_MOST_PAGES_LISTED = 12
_SETTINGS = {
    "trim": ("Trim", "Leave out clear margins. Pivots and markers do not move."),
    "rotate": ("Rotate", "Turn sprites where that saves room and the format can draw them."),
    "dedup": ("Share equal", "Sprites with the same pixels share one rectangle."),
    "bleed": ("Alpha bleed", "Give clear pixels the nearest colour, against dark fringes."),
    "power_of_two": ("Power of 2", "Each side of a page is a power of two."),
    "optimize": ("Optimize", "Recompress the exported PNGs losslessly. Slow; meant for releases."),
    "padding": ("Padding", "Clear pixels between sprites"),
    "extrude": ("Extrude", "Pixels by which each sprite's edge is repeated outwards"),
    "max_size": ("Max size", "The longest side of a page"),
    "max_aspect": ("Max aspect", "The most that a page's long side may be, as a multiple of the short one"),
    "scale": ("Scale", "Resizes art and annotations in exports. The editor shows them at 1."),
}
_BOUNDS: dict[str, tuple[float, float]] = {
    "padding": (0, 256),
    "extrude": (0, 256),
    "max_size": (1, MAX_IMAGE_SIDE),
    "max_aspect": (1, MAX_IMAGE_SIDE),
    "scale": (0.01, 64),
}
_WIDE_ROWS = [("scale", "padding", "extrude"), ("max_size", "max_aspect")]
_FRACTIONAL = ("max_aspect", "scale")


def build_packing_fields(
    form: Form, get: Callable[[str], Any], put: Callable[[str, Value], object], is_wide: bool = False
) -> None:
    """Where there is width, they take fewer rows."""

    def field(setting: str) -> Field:
        title, tip = _SETTINGS[setting]
        if setting not in _BOUNDS:
            return Check(title, partial(get, setting), partial(put, setting), tip=tip)
        return number(
            title,
            partial(get, setting),
            lambda value: put(setting, value if setting in _FRACTIONAL else round(value)),
            *_BOUNDS[setting],
            tip=tip,
        )

    switches, across = [setting for setting in _SETTINGS if setting not in _BOUNDS], 3 if is_wide else 2
    for start in range(0, len(switches), across):
        form.row(None, *map(field, switches[start : start + across]))
    rows = _WIDE_ROWS if is_wide else [(setting,) for setting in _BOUNDS]
    for row in rows:
        pairs = ((Label(_SETTINGS[setting][0], width=78), field(setting)) for setting in row)
        form.row(
            None, *chain.from_iterable(pairs), *[Label("", width=78), Label("")] * (len(rows[0]) - len(row))
        )


def describe_overrides(export: Export) -> str:
    """Such as `scale 0.5, trim off`."""

    def text(value: Value) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        return value if isinstance(value, str) else number_text(value)

    return ", ".join(f"{_SETTINGS[name][0].lower()} {text(value)}" for name, value in export.packing.items())


def build_packing(form: Form, app: App) -> None:
    session = app.session

    def packing() -> Packing:
        return session.project.packing or Packing()

    def build_fields(part: Form) -> None:
        build_packing_fields(
            part,
            lambda setting: getattr(packing(), setting),
            lambda setting, value: set_packing(session, replace(packing(), **{setting: value})),
        )

    repack = Check(
        "Repack the sheet",
        lambda: session.project.packing is not None,
        lambda on: set_packing(session, Packing() if on else None),
        tip="Otherwise its sprites stay where they are on its own pages",
    )
    form.part(
        lambda: packing_of(replace(session.project, packing=None)) is None or None, lambda p: p.add(repack)
    )
    form.part(lambda: packing_of(session.project) is not None or None, build_fields)
    form.part(lambda: (Same(session.atlas), _fault(app)), lambda part: _build_pages(part, app))


def _fault(app: App) -> str:
    return next((f.message for f in app.document.snapshot.asset.faults if f.code == "packing"), "")


def _build_pages(form: Form, app: App) -> None:
    def show(page: int) -> None:
        app.view.page = page
        app.view.cameras.pop("Atlas", None)
        show_tab(app, "Atlas")

    def is_shown(page: int) -> bool:
        return (app.view.tab, app.view.page) == ("Atlas", page)

    def text(facts: str) -> str:
        return "Packing…" if needs_other_art(app.document.snapshot, app.document.committed.project) else facts

    if fault := _fault(app):
        form.note(f"Not packed: {fault}", look.ERROR)
        return
    uses = page_uses(app.session.atlas)
    for page, use in enumerate(uses[:_MOST_PAGES_LISTED]):
        facts = f"Page {page + 1}: {use.width}×{use.height}, {use.occupancy:.1%} full"
        button = Button(
            f"Page {page + 1}",
            partial(show, page),
            lit=partial(is_shown, page),
            text=partial(text, facts),
            tip="Show it in the Atlas view",
        )
        form.add(button)
    if len(uses) > _MOST_PAGES_LISTED:
        form.note(f"{len(uses):,} pages in all, {occupancy(app.session.atlas):.1%} full")
