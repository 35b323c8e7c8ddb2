"""Aseprite's slices as markers, pivots and nine-slices, and back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from spritewright.core import Marker, NineSlice, Notes, OneLine, Rectangle, Sprite
from spritewright.plugins.shared.aseprite.track import CARRIER_NAMES, Track, is_empty, spans, user_data
from spritewright.plugins.shared.frame_json import Document
from spritewright.plugins.shared.model_terms import Values, Vec


class Slices:
    """Every slice of a file, frame by frame."""

    def __init__(self, documents: Iterable[Document], length: int, holds: bool) -> None:
        self._length = length
        self._holds = holds
        self._tracks: list[Track] = []
        self._by_name: defaultdict[str, list[Track]] = defaultdict(list)
        self._shown: defaultdict[int, list[Track]] = defaultdict(list)
        for document in documents:
            track = self._add(document, all(map(is_empty, document.get("keys", ()))))
            for key, frames in spans(document, length, holds):
                track.cells.update(dict.fromkeys(frames, key))
            for position in track.cells:
                self._shown[position].append(track)

    def notes(self, position: int, sprite: Sprite) -> Notes:
        markers = [t.marker(key) for t in self._shown[position] if not t.carries(key := t.cells[position])]
        return Notes(self._pivot(position), tuple(markers), self._insets(position, sprite))

    def is_crowded(self, position: int) -> bool:
        """Whether several slices give the frame a pivot, or several a nine-slice."""
        fields = [f for track in self._shown[position] for f in CARRIER_NAMES if f in track.cells[position]]
        return len(set(fields)) < len(fields)

    def cut(self, length: int) -> None:
        """Forgets the frames from this position on."""
        for position in range(length, self._length):
            for track in self._shown.pop(position, ()):
                track.put(position, None)

    def copy(self, origin: int, position: int) -> None:
        """Gives a new frame the keys of another."""
        for track in self._shown[origin]:
            self._put(track, position, track.cells[origin])

    def add_notes(self, position: int, sprite: Sprite, notes: Notes) -> None:
        """Adds the keys for a frame that has none yet."""
        for marker in notes.markers:
            if isinstance(marker, Rectangle):
                self._put_marker(None, position, marker)
        if notes.pivot:
            self._set_field("pivot", _point(notes.pivot), None, position, sprite)
        if notes.slice:
            self._set_field("center", _centre(notes.slice, sprite), None, position, sprite)

    def set_notes(self, position: int, sprite: Sprite, notes: Notes) -> None:
        """Gives a frame these notes by changing as few keys as possible."""
        holders = {field: self._holder(field, position) for field in CARRIER_NAMES}
        self._set_markers(position, notes.markers)
        if self._pivot(position) != notes.pivot:
            pivot = notes.pivot and _point(notes.pivot)
            self._set_field("pivot", pivot, holders["pivot"], position, sprite)
        if self._insets(position, sprite) != notes.slice:
            centre = notes.slice and _centre(notes.slice, sprite)
            self._set_field("center", centre, holders["center"], position, sprite)

    def documents(self, length: int, is_resized: bool, on_every_frame: bool) -> list[Document]:
        """The slices to write.

        One that an edit left without keys is gone, and keys beyond every frame stay.
        """
        documents = []
        for track in self._tracks:
            if not (track.is_edited or (is_resized and track.cells)):
                documents.append(track.document)
                continue
            keys = track.keys(length, self._holds, on_every_frame)
            end = max(length, self._length)
            keys += [OneLine(key) for key in track.document.get("keys", ()) if key.get("frame", 0) >= end]
            if keys:
                documents.append(track.document | {"keys": keys})
        return documents

    def _add(self, document: Document, is_stray: bool) -> Track:
        track = Track(document, is_stray)
        self._tracks.append(track)
        self._by_name[track.name].append(track)
        return track

    def _put(self, track: Track, position: int, key: Document | None) -> None:
        if key is None:
            self._shown[position].remove(track)
        elif position not in track.cells:
            self._shown[position].append(track)
        track.put(position, key)

    def _free_track(self, name: str, position: int, is_stray: bool, values: Values = ()) -> Track:
        for track in self._by_name[name]:
            if position not in track.cells and track.is_stray == is_stray:
                return track
        data = {"data": user_data(values)} if values else {}
        return self._add({"name": name, "color": "#0000ffff", **data}, is_stray)

    def _holder(self, field: str, position: int) -> Track | None:
        """The slice that gives the frame its pivot or nine-slice: ours if there is one, else the first."""
        holder = None
        for track in self._shown[position]:
            if track.cells[position].get(field) and (not holder or track.name == CARRIER_NAMES[field]):
                holder = track
        return holder

    def _on_frame(self, field: str, position: int) -> Document | None:
        """The field measured from the frame's corner instead of the slice's."""
        if holder := self._holder(field, position):
            key = holder.cells[position]
            return _shifted(key[field], key["bounds"]["x"], key["bounds"]["y"])
        return None

    def _pivot(self, position: int) -> Vec | None:
        pivot = self._on_frame("pivot", position)
        return (pivot["x"], pivot["y"]) if pivot else None

    def _insets(self, position: int, sprite: Sprite) -> NineSlice | None:
        if not (centre := self._on_frame("center", position)):
            return None
        right, bottom = sprite.width - centre["x"] - centre["w"], sprite.height - centre["y"] - centre["h"]
        return NineSlice(centre["x"], centre["y"], int(right), int(bottom)).fitted(
            sprite.width, sprite.height
        )

    def _set_markers(self, position: int, markers: Sequence[Marker]) -> None:
        spare = [track for track in self._shown[position] if not track.carries(track.cells[position])]
        changed = []
        for marker in markers:
            if same := next((t for t in spare if t.marker(t.cells[position]) == marker), None):
                spare.remove(same)
            elif isinstance(marker, Rectangle):
                changed.append(marker)
        for marker in changed:
            kind = marker.name, not (marker.w and marker.h)
            if namesake := next((track for track in spare if (track.name, track.is_stray) == kind), None):
                spare.remove(namesake)
            self._put_marker(namesake, position, marker)
        for track in spare:
            self._put(track, position, None)

    def _put_marker(self, track: Track | None, position: int, marker: Rectangle) -> None:
        track = track or self._free_track(marker.name, position, not (marker.w and marker.h), marker.values)
        key = {**track.cells.get(position, {}), "bounds": _bounds(marker)}
        key.pop("data", None)
        if marker.values != track.values:
            key["data"] = user_data(marker.values)
        self._put(track, position, key)

    def _set_field(self, field: str, value: Any, holder: Track | None, position: int, sprite: Sprite) -> None:
        """Puts the field on a slice.

        `holder` is the slice that had it before the edit, and is used if it still exists.
        """
        if not value:
            while track := self._holder(field, position):
                key = {name: item for name, item in track.cells[position].items() if name != field}
                is_used = track.carries(key) or not track.carries(track.cells[position])
                self._put(track, position, key if is_used else None)
        elif holder and position in holder.cells:
            key = holder.cells[position]
            self._put(
                holder, position, key | {field: _shifted(value, -key["bounds"]["x"], -key["bounds"]["y"])}
            )
        else:
            whole = {"x": 0, "y": 0, "w": sprite.width or 1, "h": sprite.height or 1}
            carrier = self._free_track(CARRIER_NAMES[field], position, is_stray=False)
            self._put(carrier, position, {"bounds": whole, field: value})


def _shifted(shape: Document, dx: float, dy: float) -> Document:
    return shape | {"x": int(shape["x"] + dx), "y": int(shape["y"] + dy)}


def _point(point: Vec) -> Document:
    return {"x": point[0], "y": point[1]}


def _bounds(box: Rectangle) -> Document:
    x, y = box.x + box.w if box.w < 0 else box.x, box.y + box.h if box.h < 0 else box.y
    return {"x": x, "y": y, "w": abs(box.w), "h": abs(box.h)}


def _centre(insets: NineSlice, sprite: Sprite) -> Document:
    w, h = sprite.width - insets.left - insets.right, sprite.height - insets.top - insets.bottom
    return {"x": insets.left, "y": insets.top, "w": w, "h": h}
