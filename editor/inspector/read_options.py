"""The rows of the Project page that say how a source is read, such as which of its layers are drawn."""

from functools import partial

from spritewright.core.formats.options import Option
from spritewright.core.model.markers import Value
from spritewright.core.session.commands import read_options as commands
from spritewright.core.session.commands.read_options import ReadChoices
from spritewright.editor.actions.menu import pop_up
from spritewright.editor.state.app import Action, App
from spritewright.editor.toolkit.fields import Button, Text
from spritewright.editor.toolkit.form import Form, option_title


def build_read_options(form: Form, app: App, index: int) -> None:
    session, path = app.session, app.session.project.sources[index].path
    known: list[tuple[object, ReadChoices]] = [(None, ReadChoices())]

    def choices() -> ReadChoices:
        """Worked out once for each reading, since this is asked on every refresh."""
        if known[0][0] is not (asset := app.document.snapshot.asset):
            known[0] = asset, commands.read_choices(asset, path)
        return known[0][1]

    def get(option: Option) -> Value:
        return commands.read_option(session, index, option)

    def put(option: Option, value: Value) -> None:
        commands.set_read_option(session, index, option, value)

    def layer_action(option: Option, layer: str) -> Action:
        return Action(
            f"layer.{layer}",
            layer,
            lambda _: put(option, commands.with_layer_toggled(str(get(option)), layer)),
            checked=lambda _: commands.picks_layer(str(get(option)), layer),
        )

    def choose_layer(option: Option) -> None:
        pop_up(app, [layer_action(option, layer) for layer in choices().layers])

    def build(part: Form) -> None:
        for option in choices().options:
            if option.picks != "layers":
                part.options([option], get, put)
                continue
            title = option_title(option)
            name = f"{title} {index + 1}"
            chooser = Button(
                f"Choose {name}", partial(choose_layer, option), icon="layers_outline", tip=option.help
            )
            text = Text(name, partial(lambda it: str(get(it)), option), partial(put, option), tip=option.help)
            part.row(title, text, chooser)

    form.part(lambda: choices().options or None, build)
