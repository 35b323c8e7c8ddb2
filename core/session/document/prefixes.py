"""Applying a reload to steps of the history in which a source had another prefix, and so other names."""

from collections.abc import Callable, Iterable

from spritewright.core.editing.renaming import Renames, rename
from spritewright.core.model.state import DocumentState
from spritewright.core.project.asset import Asset


def changed_under_prefixes(
    state: DocumentState, assets: Iterable[Asset], change: Callable[[DocumentState], DocumentState]
) -> DocumentState:
    """Gives `state` the names that `assets` use, applies `change`, and gives it its own names back."""
    paths: dict[str, str] = {}
    animations: dict[str, str] = {}
    for asset in assets:
        read = asset.state.project.sources
        for own, source, sheet in zip(state.project.sources, read, asset.sources.sheets, strict=False):
            if own.prefix != source.prefix and own.path == source.path:
                names = (animation.name for animation in sheet.annotations.animations)
                paths |= {own.prefix + path.removeprefix(source.prefix): path for path in sheet.atlas.sprites}
                animations |= {own.prefix + name.removeprefix(source.prefix): name for name in names}
    renames = Renames(paths, animations)
    before = rename(state, renames)
    after = change(before)
    return state if after is before else rename(after, renames.inverse())
