"""Dialogs that ask for a name, or for the values of some options."""

from collections.abc import Callable, Iterable, Sequence

from spritewright.core.formats.options import Option, Options
from spritewright.core.model.markers import Value
from spritewright.editor.toolkit.fields import Text
from spritewright.editor.toolkit.form import Form
from spritewright.editor.toolkit.modal import CANCEL, Answer, Dialog


class NamePrompt(Dialog):
    """A dialog that asks for a new name."""

    width = 380
    caption_width = 50

    def __init__(self, title: str, name: str, accept: Callable[[str], object]) -> None:
        self.title, self._name, self._accept = title, name, accept

    def build(self, form: Form) -> None:
        field = Text("New name", lambda: self._name, lambda name: setattr(self, "_name", name), live=True)
        form.row("Name", field)
        field.focus()

    def answers(self) -> Sequence[Answer]:
        return Answer("Rename", lambda: self._accept(self._name.strip())), CANCEL


class OptionsPrompt(Dialog):
    """A dialog that asks for the values of some options."""

    def __init__(
        self,
        title: str,
        verb: str,
        options: Sequence[Option],
        accept: Callable[[Options], object],
        animations: Iterable[str] = (),
    ) -> None:
        self.title, self._verb, self._options, self._accept = title, verb, options, accept
        self._animations = list(animations)
        self._values: dict[str, Value] = {option.name: option.default for option in options}

    def build(self, form: Form) -> None:
        form.options(
            self._options,
            lambda option: self._values[option.name],
            lambda option, value: self._values.update({option.name: value}),
            lambda: self._animations,
        )

    def answers(self) -> Sequence[Answer]:
        return Answer(self._verb, lambda: self._accept(self._values)), CANCEL
