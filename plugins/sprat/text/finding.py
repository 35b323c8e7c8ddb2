"""How the sprat tools find the sprite that a markers or animations file names."""

from collections.abc import Iterator, Sequence

from spritewright.plugins.shared.paths import sprite_name


class Finder:
    """A lookup from the references in the text files to sprites.

    `paths` are in sheet order, which is what frame numbers count.
    """

    def __init__(self, paths: Sequence[str]) -> None:
        self.paths = paths
        self._by_name = {sprite_name(path): path for path in paths}
        self._by_path: dict[str, str] = {}
        for path in paths:
            tails = list(_tails(path))
            self._by_path[tails[0]] = self._by_path[tails[-1]] = path
            for tail in tails[1:-1]:
                self._by_path.setdefault(tail, path)

    def find(self, reference: str, root: str) -> str | None:
        joined = f"{root}/{reference}" if root and not reference.startswith("/") else reference
        for tail in _tails(joined):
            if tail in self._by_path:
                return self._by_path[tail]
        return self._by_name.get(reference)

    def reference(self, path: str, root: str) -> str | None:
        """A text that finds this sprite. There is none for `a.png` before `x/a.png`."""
        if path and self.find(path, root) == path:
            return path
        name = sprite_name(path)
        return name if name and self.find(name, root) == path else None


def _tails(path: str) -> Iterator[str]:
    """The whole path, then with one leading component fewer each time."""
    path, separator = path.replace("\\", "/"), "/"
    while separator:
        yield path
        _, separator, path = path.partition("/")
