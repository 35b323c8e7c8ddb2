"""Telling the markers that Follow and Interpolate placed from the author's keys.

A guess is recorded with a hash of its shapes. Any edit of the shapes, in any program, makes it a key.
"""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec.structs import replace

from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.markers import Marker
from spritewright.core.model.plain import marker_to_json
from spritewright.core.model.project import Guess, Guesses

KeyStatus = Literal["absent", "key", "guess", "unsure"]

UNSURE_BELOW = 0.7
"""A guess with less confidence than this is flagged."""


def shapes_digest(markers: Iterable[Marker]) -> str:
    """A hash of the markers' geometry, without names or values.

    Projects store it, so it must never change.
    """
    bare = (replace(marker, name="", values=()) for marker in markers)
    text = repr([sorted(marker_to_json(marker).items()) for marker in bare])
    return hashlib.blake2b(text.encode(), digest_size=4).hexdigest()


def key_statuses(
    annotations: Annotations, guesses: Guesses, paths: Iterable[str], name: str
) -> list[KeyStatus]:
    """What the marker is on each of these sprites."""

    def status(path: str) -> KeyStatus:
        notes = annotations.notes(path)
        if guess := _guess(notes, guesses.get(path, {}), name):
            return "unsure" if guess.unsure else "guess"
        return "key" if notes.marker(name) else "absent"

    return [status(path) for path in paths]


def confidence_of(annotations: Annotations, guesses: Guesses, path: str, name: str) -> float:
    """How likely the marker is to be right on this sprite: 1 for a key, and 0 where it is absent."""
    notes = annotations.notes(path)
    guess = _guess(notes, guesses.get(path, {}), name)
    if guess is None:
        return float(notes.marker(name) is not None)
    if guess.confidence is None:
        return 0 if guess.unsure else UNSURE_BELOW
    return guess.confidence


def with_key_statuses(
    guesses: Guesses,
    annotations: Annotations,
    name: str,
    changes: Mapping[str, KeyStatus],
    confidence: Mapping[str, float] = {},
) -> Guesses:
    """Records what the marker, as `annotations` have it, now is on some sprites."""
    result = dict(guesses)
    for path, status in changes.items():
        notes = annotations.notes(path)
        result[path] = own = _valid(notes, guesses.get(path, {}))
        if status in ("guess", "unsure"):
            own[name] = Guess(_digest(notes, name), status == "unsure", confidence.get(path))
        else:
            own.pop(name, None)
    return {path: own for path, own in result.items() if own}


def carried(guesses: Guesses, before: Annotations, after: Annotations) -> Guesses:
    """The guesses after an edit that corrects nothing, such as moving markers along with their art.

    They stay guesses instead of becoming keys. Those that were already out of date are dropped.
    """
    result = {}
    for path, own in guesses.items():
        notes = after.notes(path)
        result[path] = {
            name: replace(guess, shape=_digest(notes, name))
            for name, guess in _valid(before.notes(path), own).items()
            if notes.marker(name)
        }
    return {path: own for path, own in result.items() if own}


def _digest(notes: Notes, name: str) -> str:
    return shapes_digest(marker for marker in notes.markers if marker.name == name)


def _guess(notes: Notes, own: Mapping[str, Guess], name: str) -> Guess | None:
    """The guess recorded for a marker. After a rename it is found by its shape, under the old name."""
    candidates = [guess for old, guess in own.items() if old == name or not notes.marker(old)]
    digest = _digest(notes, name) if candidates else None
    return next((guess for guess in candidates if guess.shape == digest), None)


def _valid(notes: Notes, own: Mapping[str, Guess]) -> dict[str, Guess]:
    names = dict.fromkeys(marker.name for marker in notes.markers)
    return {name: guess for name in names if (guess := _guess(notes, own, name))}
