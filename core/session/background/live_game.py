"""What the format of an open document adds to it: a preview as its game would move it, and settings."""

from msgspec.structs import replace

from spritewright.core.formats.contract import Format
from spritewright.core.formats.game import Inputs, Preview, Scene, hooks_of
from spritewright.core.formats.options import Option
from spritewright.core.formats.registry import get_format
from spritewright.core.model.markers import Value, Vec
from spritewright.core.session.document.document import Document
from spritewright.core.session.document.session import Session


def format_of(document: Document) -> Format:
    """For a project, that of its one sheet source. Where there is none, a format that adds nothing."""
    name = document.snapshot.asset.sheet.format
    return get_format(name) if name else Format()


def change_setting(session: Session, label: str, name: str, value: Value) -> None:
    before = session.document.committed.annotations
    after = replace(before, settings={**before.settings, name: value})
    session.edit(label, hooks_of(format_of(session.document)).apply_settings(before, after))


class LiveGame:
    """The running preview of the Game view.

    `controls` holds what the author has chosen, and outlasts each preview.
    """

    def __init__(self) -> None:
        self.controls: dict[str, Value] = {}
        self._preview: Preview | None = None
        self._sheet: object = None
        self._annotations: object = None

    def is_offered(self, document: Document) -> bool:
        """Quick enough to ask in every frame: an edit alone does not make the preview anew."""
        is_known = document.snapshot.asset.sheet is self._sheet
        return (self._preview if is_known else self.preview(document)) is not None

    def preview(self, document: Document) -> Preview | None:
        sheet, annotations = document.snapshot.asset.sheet, document.committed.annotations
        if sheet is not self._sheet or annotations is not self._annotations:
            # If the format raises, it is not asked again until something changes.
            self._sheet, self._annotations, self._preview = sheet, annotations, None
            self._preview = hooks_of(format_of(document)).preview(replace(sheet, annotations=annotations))
        return self._preview

    def value(self, control: Option) -> Value:
        return self.controls.get(control.name, control.default)

    def play(self, document: Document, animation: str) -> None:
        """Sets the control that can name this animation, if there is one."""
        preview = self.preview(document)
        for control in preview.controls if preview else ():
            if control.picks == "animation" or animation in control.choices:
                self.controls[control.name] = animation

    def advance(
        self, document: Document, elapsed_ms: float, keys: tuple[str, ...] = (), pointer: Vec | None = None
    ) -> Scene:
        preview = self.preview(document)
        if preview is None:
            return Scene(1, 1, ())
        controls = {control.name: self.value(control) for control in preview.controls}
        scene = preview.advance(elapsed_ms, Inputs(controls, keys, pointer))
        self.controls.update(scene.controls)
        return scene
