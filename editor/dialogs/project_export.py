"""Adding one of a project's exports, or changing it. Nothing is written until the next build."""

from collections.abc import Sequence

from msgspec.structs import replace

from spritewright.core.model.markers import Value
from spritewright.core.model.project import Export, Project
from spritewright.core.session.commands.project import export_packing, put_export, with_override
from spritewright.editor.dialogs.export import ExportDialog
from spritewright.editor.dialogs.packing_fields import build_packing_fields, describe_overrides
from spritewright.editor.state.app import App
from spritewright.editor.toolkit.fields import Button, Label
from spritewright.editor.toolkit.form import Form
from spritewright.editor.toolkit.modal import CANCEL, Answer


class ProjectExportDialog(ExportDialog):
    """A dialog that edits an export of the project.

    `index` is that of the export to change, or None for a new one.
    """

    project_rows = 6

    def __init__(self, app: App, index: int | None) -> None:
        self._place = index
        self.title = "Add an export" if index is None else "Change export"
        super().__init__(app, None if index is None else app.session.project.exports[index])

    def answers(self) -> Sequence[Answer]:
        keep = Answer(
            "Add" if self._place is None else "Apply",
            lambda: put_export(self._app.session, self._place, self.export),
        )
        return keep, CANCEL

    def _index(self) -> int | None:
        return self._place

    def _others(self) -> Project:
        project = super()._others()
        return replace(project, exports=tuple(e for at, e in enumerate(project.exports) if at != self._place))

    def _first(self) -> Export:
        return self._default(self._app.preferences.export_format)

    def _default(self, format_name: str) -> Export:
        return self._new(format_name)

    def _choose_format(self, name: str) -> None:
        overrides = self.export.packing
        super()._choose_format(name)
        self._change(replace(self.export, packing=overrides))

    def _build_project_part(self, options: Form, result: Form) -> None:
        session = self._app.session

        def put(setting: str, value: Value) -> None:
            self._change(with_override(session.project, self.export, setting, value))

        reset = Button(
            "Use the project's packing",
            lambda: self._change(replace(self.export, packing={})),
            icon="restore",
            enabled=lambda: bool(self.export.packing),
        )
        summary = Label(lambda: describe_overrides(self.export) or "As in the project", wraps=True)
        options.heading("Packing", summary, reset)
        build_packing_fields(
            options, lambda name: export_packing(session.project, self.export)[name], put, is_wide=True
        )
