"""A dialog that says something, and perhaps asks what to do about it."""

from collections.abc import Sequence

from spritewright.editor.toolkit import look
from spritewright.editor.toolkit.fields import Icon, Label
from spritewright.editor.toolkit.form import Form
from spritewright.editor.toolkit.labels import capitalised
from spritewright.editor.toolkit.modal import Answer, Dialog

_MOST_LISTED = 8


class Message(Dialog):
    """A dialog of text and answer buttons. `losses` are listed after the first of the `lines`."""

    def __init__(
        self,
        title: str,
        lines: Sequence[str],
        answers: Sequence[Answer] = (Answer("OK"),),
        losses: Sequence[str] = (),
    ) -> None:
        self.title, self.width = title, 560 if losses else 480
        self.lines, self.losses = lines, losses
        self._answers = answers

    def build(self, form: Form) -> None:
        for line in self.lines[:1]:
            form.note(line, look.TEXT)
        list_effects(form, self.losses, ())
        for line in self.lines[1:]:
            form.note(line)

    def answers(self) -> Sequence[Answer]:
        return self._answers


def list_effects(
    form: Form, losses: Sequence[str], changes: Sequence[str], most: int | None = _MOST_LISTED
) -> None:
    for sentences, icon, colour in (
        (losses, "alert_outline", look.WARNING),
        (changes, "swap_horizontal", look.DIM),
    ):
        for sentence in sentences[:most]:
            form.row(None, Icon(icon, colour), Label(capitalised(sentence), look.TEXT, wraps=True))
        if most and len(sentences) > most:
            form.note(f"and {len(sentences) - most} more")
