"""The option `runtime`, with which an export also writes its engine's helper: a source file, as it is."""

from importlib.resources import files
from typing import NamedTuple

from spritewright.core import Option, SpritewrightError, Target

RUNTIME = Option(
    "runtime", False, "Also write a helper for the game: hitboxes, frame events and live reload."
)


class Helper(NamedTuple):
    """A source file that ships in a package."""

    package: str
    name: str

    def source(self) -> bytes:
        """The file's content, with the same line ends on every system whatever Git has made of them."""
        return files(self.package).joinpath(self.name).read_text(encoding="utf-8").encode()

    def files_for(self, target: Target) -> dict[str, bytes]:
        """The helper under its name, if the export asks for it."""
        if not target.options.get(RUNTIME.name):
            return {}
        if target.path.name.casefold() == self.name.casefold():
            raise SpritewrightError("this is the name of the helper; choose another", target.path)
        return {self.name: self.source()}


JAVASCRIPT = Helper(__package__, "spritewright_runtime.js")
C_SHARP = Helper(__package__, "SpritewrightRuntime.cs")
