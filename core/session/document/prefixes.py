"""A source's prefix is part of its sprites' and animations' names, which therefore differ along a history."""

from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from spritewright.core.project.asset import Asset
from spritewright.core.session.document.state import DocumentState, renamed


def with_new_names(
    state: DocumentState, paths: Mapping[str, str], animations: Mapping[str, str]
) -> DocumentState:
    state = renamed(state, paths)
    new_animations = tuple(
        replace(a, name=animations.get(a.name, a.name), alias_of=animations.get(a.alias_of or "", a.alias_of))
        for a in state.annotations.animations
    )
    stage = state.project.stage
    actors = tuple(
        actor if actor.sheet else replace(actor, animation=animations.get(actor.animation, actor.animation))
        for actor in stage.actors
    )
    project = replace(state.project, stage=replace(stage, actors=actors))
    return DocumentState(replace(state.annotations, animations=new_animations), project)


def changed_under_prefixes(
    state: DocumentState, snapshots: Iterable[Asset], change: Callable[[DocumentState], DocumentState]
) -> DocumentState:
    """Applies a change that goes by the names in `snapshots` to work that may have other prefixes."""
    paths: dict[str, str] = {}
    animations: dict[str, str] = {}
    for asset in snapshots:
        read = asset.project.sources if asset.project else ()
        for own, source, sheet in zip(state.project.sources, read, asset.sources.sheets, strict=False):
            if own.prefix != source.prefix and own.path == source.path:
                names = (animation.name for animation in sheet.annotations.animations)
                paths |= {own.prefix + path.removeprefix(source.prefix): path for path in sheet.atlas.sprites}
                animations |= {own.prefix + name.removeprefix(source.prefix): name for name in names}
    if not paths:
        return change(state)
    before = with_new_names(state, paths, animations)
    after = change(before)
    return state if after is before else with_new_names(after, _inverse(paths), _inverse(animations))


def _inverse(names: Mapping[str, str]) -> dict[str, str]:
    return {new: old for old, new in names.items()}
