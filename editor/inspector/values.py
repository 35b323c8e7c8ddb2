"""The author's own values, such as damage, on the selected markers, frames or animations."""

from collections.abc import Callable, Sequence
from functools import partial

from spritewright.core.editing import values as edits
from spritewright.core.editing.naming import fresh_name
from spritewright.core.model.markers import Value, Values
from spritewright.editor.state.app import App
from spritewright.editor.toolkit.fields import Button, Label, Text, common
from spritewright.editor.toolkit.form import Form

_EXAMPLES: dict[str, tuple[str, Value, str]] = {
    "marker": ("damage", 1, "damage"),
    "frame": ("event", "", "a footstep event"),
    "animation": ("cost", 1, "what the move costs"),
}
"""For each owner, the name and content of a new value, and how its tooltip puts that."""


def build_values(
    form: Form,
    app: App,
    owner: str,
    get: Callable[[], Sequence[Values]],
    change: Callable[[Callable[[Values], Values]], None],
) -> None:
    """Adds a row for each value.

    `get` gives the values of each selected thing, and `change` applies an edit to them all.
    """

    first_key, first_value, example = _EXAMPLES[owner]

    def keys() -> tuple[str, ...]:
        return tuple(dict.fromkeys(key for values in get() for key, _ in values))

    def add() -> None:
        key = fresh_name(first_key, keys())
        change(lambda values: edits.with_value(values, key, first_value))
        app.view.focus = f"Name of {owner} value {len(keys())}"

    def build_row(part: Form, index: int) -> None:
        """A row outlives the renaming of its value, so that the keyboard can move on to its next field."""

        def key() -> str:
            return next(iter(keys()[index:]), "")

        def edit(function: Callable[..., Values], *arguments: object) -> None:
            if name := key():
                change(lambda values: function(values, name, *arguments))

        def text() -> str | None:
            name = key()
            found = (dict(values).get(name) for values in get())
            return common(None if value is None else edits.value_text(value) for value in found)

        part.row(
            None,
            Text(f"Name of {owner} value {index + 1}", key, partial(edit, edits.with_key_renamed)),
            Text(
                f"{owner.capitalize()} value {index + 1}",
                text,
                lambda new: edit(edits.with_value, edits.parse_value(new)),
                tip="A number, true, false or any text",
            ),
            Button(
                f"Remove {owner} value {index + 1}",
                partial(edit, edits.without_value),
                "close",
                tip="Remove this value",
            ),
        )

    def build_rows(part: Form) -> None:
        for index in range(len(keys())):
            build_row(part, index)

    tip = f"Add a value of your own, such as {example}"
    form.row(None, Label(f"{owner.capitalize()} values"), Button(f"Add {owner} value", add, "plus", tip=tip))
    form.part(lambda: len(keys()) or None, build_rows)
