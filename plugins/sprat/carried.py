"""Puppets and tiles, which the model has no place for: keeping their references true through edits."""

from collections.abc import Hashable
from operator import itemgetter

from msgspec.structs import replace

from spritewright.core import Report
from spritewright.plugins.shared.pairing import pair_up
from spritewright.plugins.sprat.raw.document import (
    NO_ALIAS,
    AnimationRecord,
    Document,
    Record,
    stored_at,
)

_UNCHANGED_VARIANT = -1


def report_left_out(old: Document, report: Report, *, puppets: bool = True, tiles: bool = True) -> None:
    if puppets and old.puppets:
        report.lose("puppets are left out", *(puppet["name"] for puppet in old.puppets))
    if tiles and (old.tiles or old.tile_flags):
        report.lose("tiles are left out", *(tile["name"] for tile in old.tiles))


def carry_over(new: Document, old: Document, report: Report) -> Document:
    """`new` with the puppets and tiles of `old`, as far as its version holds them."""
    dialect = new.dialect
    assert dialect is not None
    report_left_out(old, report, puppets=not dialect.has_puppets, tiles=not dialect.has_tiles)
    if not (old.puppets or old.tiles or old.tile_flags):
        return new
    if float(old.scale) != float(new.scale) and old.puppets and dialect.has_puppets:
        report.lose("positions in puppets keep their old scale", *(puppet["name"] for puppet in old.puppets))
    remapping = _Remapping(old, new, report)
    if dialect.has_puppets:
        new = replace(new, puppets=tuple(map(remapping.puppet, old.puppets)))
    if dialect.has_tiles:
        new = replace(new, tile_flags=old.tile_flags, tiles=tuple(map(remapping.tile, old.tiles)))
    return new


class _Remapping:
    """The new indices of the sprites and animations that records refer to.

    A renamed sprite is recognised by its pixels, and a renamed animation by its frames.
    """

    def __init__(self, old: Document, new: Document, report: Report) -> None:
        self.old = old
        self.new = new
        self.report = report
        self.sprites = pair_up(old.sprites, new.sprites, [lambda sprite: sprite.path])
        has_not_moved = all(old.sprites[a].region == new.sprites[b].region for a, b in self.sprites.items())
        if has_not_moved and old.atlases == new.atlases:
            self.sprites = pair_up(
                old.sprites,
                new.sprites,
                [lambda sprite: sprite.path, lambda sprite: stored_at(sprite.region)],
            )
        self.animations = pair_up(
            [(animation.name, self._content(animation, is_new=False)) for animation in old.animations],
            [(animation.name, self._content(animation, is_new=True)) for animation in new.animations],
            [itemgetter(0), itemgetter(1)],
        )

    def _content(self, animation: AnimationRecord, is_new: bool) -> Hashable:
        frames = _frames(self.new if is_new else self.old, animation)
        if not is_new:
            frames = tuple(self.sprites[index] for index in frames if index in self.sprites)
        return frames, animation.flip, animation.alias == NO_ALIAS

    def tile(self, tile: Record) -> Record:
        themes = []
        for theme in tile["themes"]:
            kept = [self._variation(v) for v in theme["variations"] if v["sprite_index"] in self.sprites]
            if len(kept) < len(theme["variations"]):
                self.report.lose("tile variations whose sprite no longer exists are left out", tile["name"])
            themes.append({**theme, "variations": tuple(kept)})
        return {**tile, "themes": tuple(themes)}

    def _variation(self, variation: Record) -> Record:
        index = self.sprites[variation["sprite_index"]]
        before, after = self.old.sprites[variation["sprite_index"]], self.new.sprites[index]
        names = {before.name: after.name, before.path: after.path}
        return {**variation, "name": names.get(variation["name"], variation["name"]), "sprite_index": index}

    def puppet(self, puppet: Record) -> Record:
        parts = []
        positions: dict[tuple[int, int], int] = {}
        for part_index, part in enumerate(puppet["parts"]):
            kept: list[Record] = []
            for position, variant in enumerate(part["variants"]):
                index = (self.animations if variant["kind"] else self.sprites).get(variant["index"])
                positions[part_index, position] = _UNCHANGED_VARIANT if index is None else len(kept)
                if index is None:
                    what = "puppet variants whose sprite or animation no longer exists are left out"
                    self.report.lose(what, f"{puppet['name']}/{part['name']}/{variant['name']}")
                else:
                    kept.append({**variant, "index": index})
            parts.append({**part, "variants": tuple(kept)})
        remapped = {**puppet, "parts": tuple(parts)}
        if "poses" in puppet:
            remapped["poses"] = tuple(_pose(pose, positions) for pose in puppet["poses"])
        self._report_loose_joints(puppet, remapped)
        return remapped

    def _report_loose_joints(self, before: Record, after: Record) -> None:
        for joint in before["joints"]:
            for end in ("child", "parent"):
                part, name = joint[end], joint[f"{end}_marker"]
                if _has_marker(self.old, before, part, name) and not _has_marker(self.new, after, part, name):
                    self.report.lose("puppet joints name markers that their parts no longer have", name)


def _pose(pose: Record, positions: dict[tuple[int, int], int]) -> Record:
    sets = [{**s, "variant": positions.get((s["part"], s["variant"]), s["variant"])} for s in pose["sets"]]
    return {**pose, "sets": tuple(sets)}


def _frames(document: Document, animation: AnimationRecord) -> tuple[int, ...]:
    while animation.alias != NO_ALIAS:
        animation = document.animations[animation.alias]
    return animation.frames


def _has_marker(document: Document, puppet: Record, part: int, name: str) -> bool:
    """Whether any sprite that the part can show has the marker."""
    if not 0 <= part < len(puppet["parts"]):
        return False
    markers = list(document.global_markers)
    for variant in puppet["parts"][part]["variants"]:
        index = variant["index"]
        for sprite in _frames(document, document.animations[index]) if variant["kind"] else (index,):
            markers += document.sprites[sprite].markers
    return any(marker.name == name for marker in markers)
