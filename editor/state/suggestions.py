"""The animations that the names of the sprites offer while a document has none."""

from dataclasses import dataclass

from spritewright.core.assist.named_animations import suggested_animations
from spritewright.core.model.animation import Animation
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.sheet import Sheet
from spritewright.editor.state.app import App


@dataclass
class _Suggestions:
    """The suggestions for one atlas, kept because the list of animations asks in every frame."""

    atlas: Atlas | None = None
    animations: tuple[Animation, ...] = ()


def offered_animations(app: App) -> tuple[Animation, ...]:
    session, kept = app.session, app.context.kept(_Suggestions)
    if session.annotations.animations:
        return ()
    if kept.atlas is not session.atlas:
        kept.atlas, kept.animations = session.atlas, suggested_animations(Sheet(session.atlas))
    return kept.animations
