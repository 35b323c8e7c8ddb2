"""Writing a `Document`, and keeping the spacing of a file that was not written the usual way."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import assert_never

from msgspec.structs import asdict

from spritewright.core import Capsule, Circle, Marker, Point, Polygon, Rectangle, numbers_of
from spritewright.plugins.sprat.raw.document import NO_ALIAS, Document, RawFile, Record, SpriteRecord, trim_of
from spritewright.plugins.sprat.raw.grammar import FILL_MODES, MAGIC, Dialect, fields_of

_Lines = list[tuple[str, str]]
"""Each line after a key for the record that it belongs to, which stays the same when the line changes."""

_LINE_END = re.compile(rb"[ \t\r\n]*\n|[ \t\r]*\Z|")


def spell_scale(scale: float, dialect: Dialect) -> str:
    return f"{scale:.8g}" if dialect.level >= 6 else f"{float(f'{scale:.8g}'):.17g}"


def spell(document: Document, original: RawFile | None = None) -> bytes:
    """The bytes of a document.

    Records that `original` has too keep theirs, and others follow its line ends.
    """
    if original is not None and document == original.document:
        return original.data
    lines = _Speller(document).lines()
    if original is not None:
        old_lines = _Speller(original.document).lines()
        if _joined(old_lines) != original.data:
            return _respaced(lines, old_lines, original)
    return _joined(lines)


def _joined(lines: _Lines) -> bytes:
    return "".join([f"{line}\n" for _, line in lines]).encode()


def _respaced(lines: _Lines, old_lines: _Lines, original: RawFile) -> bytes:
    data = original.data
    texts: dict[tuple[str, str], deque[tuple[bytes, bytes]]] = defaultdict(deque)
    margins: dict[str, list[tuple[bytes, bytes]]] = defaultdict(list)
    start = 0
    for (key, line), end in zip(old_lines, original.ends, strict=True):
        line_end = _LINE_END.match(data, end)
        assert line_end is not None
        text = data[start:end]
        texts[key, line].append((text, line_end[0]))
        margins[key].append((text[: len(text) - len(text.lstrip())], line_end[0]))
        start = line_end.end()
    newline = b"\r\n" if data.startswith(b"\r\n", data.find(b"\n") - 1) else b"\n"
    pieces = []
    seen: Counter[str] = Counter()
    is_separated = True
    for key, line in lines:
        if texts[key, line]:
            text, ending = texts[key, line].popleft()
        else:
            indent, ending = margins[key][seen[key]] if seen[key] < len(margins[key]) else (b"", newline)
            text = indent + line.encode()
        seen[key] += 1
        pieces += [b"" if is_separated or text[:1].isspace() else newline, text, ending]
        is_separated = ending.endswith(b"\n")
    return b"".join([*pieces, data[start:]])


class _Speller:
    """A writer of records. It counts the totals as it goes, and so writes the sheet record last."""

    def __init__(self, document: Document) -> None:
        assert document.dialect is not None
        self.document = document
        self.dialect = document.dialect
        self.totals: Counter[str] = Counter()
        self.string_bytes = 0

    def lines(self) -> _Lines:
        document = self.document
        body = [("atlas", line) for line in self._records("atlas", map(asdict, document.atlases))]
        body += [("tile", line) for line in self._records("tile_flag", document.tile_flags)]
        body += [("tile", line) for line in self._records("tile", document.tiles)]
        body += [("marker", self._marker(marker)) for marker in document.global_markers]
        for sprite in document.sprites:
            key = f"sprite {sprite.path}"
            body.append((key, self._sprite(sprite)))
            body += [(key, self._marker(marker)) for marker in sprite.markers]
        for animation in document.animations:
            loop = [animation.loop] if self.dialect.has_loops else []
            numbers = animation.fps, animation.flip, *loop, animation.alias, len(animation.frames)
            text = " ".join(map(str, numbers + animation.frames))
            body.append((f"anim {animation.name}", f"anim {text} {self._string(animation.name)}"))
        body += [("puppet", line) for line in self._records("puppet", document.puppets)]
        return [(MAGIC, f"{MAGIC} {self.dialect.version}"), ("sheet", self._sheet()), *body]

    def _sheet(self) -> str:
        document = self.document
        paths = document.normal_path + document.collision_path
        values = {
            "scale": document.scale,
            "extrude": document.extrude,
            "multipack": int(document.multipack),
            "collision_atlas_scale": document.collision_scale,
            "atlas_count": len(document.atlases),
            "sprite_count": len(document.sprites),
            "animation_count": len(document.animations),
            "puppet_count": len(document.puppets),
            "tile_flag_count": len(document.tile_flags),
            "tile_count": len(document.tiles),
            "global_marker_count": len(document.global_markers),
            "marker_total": len(document.global_markers) + sum(len(s.markers) for s in document.sprites),
            "frame_total": sum(len(animation.frames) for animation in document.animations),
            "string_byte_total": self.string_bytes + len(paths.encode()),
            "normal_atlas_path": document.normal_path,
            "collision_atlas_path": document.collision_path,
        }
        return next(self._records("sheet", [{**self.totals, **values}]))

    def _string(self, text: str) -> str:
        length = len(text.encode())
        self.string_bytes += length
        return f"{length}:{text}"

    def _sprite(self, sprite: SpriteRecord) -> str:
        region, insets = sprite.region, sprite.slice
        place = f"{region.page} {region.x} {region.y} {region.w} {region.h} {region.rotation}"
        left, top, right, bottom = trim_of(region, sprite.width, sprite.height)
        trim = f"{left} {top} {right} {bottom}"
        pivot = "0 0" if sprite.pivot is None else f"{sprite.pivot[0]} {sprite.pivot[1]}"
        cuts = "0 0 0 0 0 0 0"
        if insets is not None:
            modes = f"{FILL_MODES.index(insets.h_mode)} {FILL_MODES.index(insets.v_mode)}"
            cuts = f"1 {insets.left} {insets.top} {insets.right} {insets.bottom} {modes}"
        ending = f"{len(sprite.markers)} {self._string(sprite.name)} {self._string(sprite.path)}"
        if self.dialect.has_globals:
            has_pivot = int(sprite.pivot is not None)
            return f"sprite {place} {trim} {has_pivot} {pivot} {cuts} {sprite.alias} {ending}"
        alias = "" if sprite.alias == NO_ALIAS else self.document.sprites[sprite.alias].path
        return f"sprite {place} {trim} {pivot} {cuts} {ending} {self._string(alias)}"

    def _marker(self, marker: Marker) -> str:
        name = self._string(marker.name)
        match marker:
            case Point(x=x, y=y):
                return f"marker 0 {x} {y} 0 0 0 0 {name}"
            case Circle(x=x, y=y, radius=radius):
                return f"marker 1 {x} {y} {radius} 0 0 0 {name}"
            case Rectangle(x=x, y=y, w=w, h=h):
                return f"marker 2 {x} {y} 0 {w} {h} 0 {name}"
            case Polygon(vertices=vertices):
                self.totals["vertex_total"] += len(vertices)
                numbers = " ".join(map(str, numbers_of(marker)))
                return f"marker 3 0 0 0 0 0 {len(vertices)} {numbers} {name}"
            case Capsule():
                raise AssertionError("capsules are not among this format's features")
            case _:
                assert_never(marker)

    def _records(self, tag: str, records: Iterable[Record]) -> Iterator[str]:
        fields = fields_of(tag, self.dialect)
        for record in records:
            words: list[object] = [tag]
            for field in fields:
                if field.owns or field.inline:
                    items = record.get(field.name, ())
                    count = len(items) // (field.inline or 1)
                    self.totals[field.total] += count
                    words += [count, *(items if field.inline else ())]
                elif field.kind.form == "string":
                    words.append(self._string(record[field.name]))
                else:
                    words.append(record.get(field.name, field.default))
            yield " ".join(map(str, words))
            for field in fields:
                if field.owns:
                    yield from self._records(field.owns, record.get(field.name, ()))
