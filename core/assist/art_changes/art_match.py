"""What became of each recorded picture."""

from collections.abc import Container, Iterable, Mapping

from msgspec import Struct

from spritewright.core.assist.art_changes.record import Content
from spritewright.core.assist.art_changes.series import set_aside


class Candidate(Struct, frozen=True):
    """The sprite that a recorded picture may have become."""

    path: str
    content: Content


class ArtMatch(Struct, frozen=True):
    """The outcome of `match_art`. A recorded path that it does not mention still has its picture."""

    moved: Mapping[str, str] = {}
    """The new path of each picture that is somewhere else."""
    gone: tuple[str, ...] = ()
    """The recorded pictures that have no place in the new art."""
    unsure: Mapping[str, Candidate] = {}
    """Best guesses. A picture that is not `gone` keeps its place until the author decides."""
    changed: tuple[str, ...] = ()
    """The pictures that have a place, but other pixels or another position on their canvas."""
    added: tuple[str, ...] = ()
    """The new paths that no recorded picture has taken, in series that have a recorded one."""

    def new_paths(self, present: Container[str], in_use: Iterable[str] = ()) -> dict[str, str]:
        """The paths to move annotations to, by their old paths.

        A picture that is gone, and whose path another now has, gets an orphan's name that is not `in_use`.
        """
        names = dict(self.moved)
        taken = {*in_use, *self.gone}
        for path in self.gone:
            if path in present:
                names[path] = set_aside(path, taken)
                taken.add(names[path])
        return names
