"""What a match of the art found, and which questions it leaves for the author."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from spritewright.core.assist.art_changes.art_change import referenced_sprites
from spritewright.core.assist.art_changes.record import recorded_candidate
from spritewright.core.assist.art_changes.series import former_path
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.problem import Problem
from spritewright.core.model.state import DocumentState
from spritewright.core.text import quoted


class ArtStatus(Struct, frozen=True):
    """What matching found, in the paths of the new art."""

    summary: str = ""
    """What happened, in a sentence for the author."""
    is_unsaved: bool = False
    """Whether the work has been changed to fit the art, so that it differs from what its file says."""
    guesses: Mapping[str, str] = {}
    """The best guess for each picture that is unsure."""
    changed: frozenset[str] = frozenset()
    """The sprites that are not as they were recorded."""
    added: frozenset[str] = frozenset()
    """The sprites that are new in their series."""
    inserted: frozenset[str] = frozenset()
    """The added sprites that joined a series which was already there, while the document was open."""


class LooseEnd(Struct, frozen=True):
    """Annotations whose picture is gone or unsure. `path` is the name that they are kept under."""

    path: str
    guess: str | None
    is_orphan: bool
    """Whether no sprite has that path. If one has, it may or may not show the same picture."""


def loose_ends(state: DocumentState, atlas: Atlas, guesses: Mapping[str, str]) -> list[LooseEnd]:
    """The unsure matches, and then the other orphans."""
    art, annotations, ends = state.project.art, state.annotations, []
    for path in referenced_sprites(annotations, state.project):
        is_unsure = path in guesses and recorded_candidate(art.get(path, "")) is not None
        is_orphan = path not in atlas.sprites
        # An unsure frame that has no notes and stays under its path is not worth a question.
        if is_orphan or (is_unsure and (path in annotations.sprites or guesses[path] != path)):
            ends.append(LooseEnd(path, guesses[path] if is_unsure else None, is_orphan))
    return sorted(ends, key=lambda end: (end.guess is None, len(former_path(end.path)), end.path))


def unsure_problems(ends: list[LooseEnd]) -> Iterator[Problem]:
    for end in ends:
        name = quoted(former_path(end.path))
        if end.guess == end.path:
            message = f"{name} may show another picture than the one that its markers were placed on"
        elif end.guess is not None:
            message = f"the picture that was {name} may now be {quoted(end.guess)}"
        else:
            continue
        yield Problem(message, code="unsure", sprite=end.guess if end.is_orphan else end.path)
