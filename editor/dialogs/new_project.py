"""Choosing what a new project starts from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from spritewright.editor.toolkit import look
from spritewright.editor.toolkit.fields import Button, Icon, Label
from spritewright.editor.toolkit.form import Form
from spritewright.editor.toolkit.modal import Answer, Dialog


@dataclass(frozen=True)
class Start:
    """One way to start a new project."""

    title: str
    detail: str
    icon: str
    run: Callable[[], object]


class NewProjectDialog(Dialog):
    """A dialog that lists the ways to start a project."""

    title = "New project"
    width = 520
    gives_way_to_drop = True

    def __init__(self, own: Sequence[Start], templates: Sequence[Start]) -> None:
        self._own, self._templates = own, templates

    def build(self, form: Form) -> None:
        form.note("From your own art", look.TEXT)
        self._list(form, self._own)
        if self._templates:
            form.heading("From a copy of a template")
            self._list(form, self._templates)

    def answers(self) -> Sequence[Answer]:
        return ()

    def _list(self, form: Form, starts: Sequence[Start]) -> None:
        for start in starts:
            button = Button(start.title, partial(self.give, Answer(start.title, start.run)))
            detail = [Label(f"  {start.detail}", width=250)] if start.detail else []
            form.row(None, Icon(start.icon, look.ACCENT, width=24), button, *detail)
