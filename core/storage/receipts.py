"""The hashes of what exports have written, by which a file is later known as ours and unchanged.

A build lists its pages in a hidden file beside them, which travels with a checkout. Every export also leaves
a receipt for all its files in Spritewright's own folder, since `convert` and `unpack` add nothing hidden to
the user's. A list or a receipt that is missing or damaged names nothing.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from spritewright.core.errors import SpritewrightError
from spritewright.core.storage.cache import digest_of_bytes
from spritewright.core.storage.home import own_folder
from spritewright.core.storage.line_ends import without_crlf
from spritewright.core.storage.paths import real_path
from spritewright.core.storage.read_files import read_bytes, read_text
from spritewright.core.storage.write_files import write_files

PAGE_LIST_NAME = ".spritewright-pages"

Hashes = dict[str, str]
"""The `content_hash` of each file, by its path from the export's folder."""


def content_hash(data: bytes) -> str:
    return digest_of_bytes(without_crlf(data))


def has_hash(path: Path, hashed: str | None) -> bool:
    with suppress(SpritewrightError):
        return hashed is not None and content_hash(read_bytes(path)) == hashed
    return False


def read_page_list(folder: Path) -> dict[str, Hashes]:
    """The pages of each export in the folder, by the export's file name."""
    with suppress(SpritewrightError, msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(read_text(folder / PAGE_LIST_NAME), type=dict[str, Hashes])
    return {}


class Receipt:
    """What has been written on this machine for the export at `path`, made from `origin` if that matters."""

    def __init__(self, path: Path, origin: Path | None = None) -> None:
        key = ascii([str(real_path(part)) for part in (path, origin) if part])
        self._file = own_folder("data") / "receipts" / digest_of_bytes(key.encode())
        self._hashes: Hashes = {}
        with suppress(SpritewrightError, msgspec.DecodeError):
            self._hashes = msgspec.msgpack.decode(read_bytes(self._file), type=Hashes)

    def covers(self, name: str, path: Path) -> bool:
        """Whether the file is still as it was written under this name."""
        return has_hash(path, self._hashes.get(ascii(name)))

    def add(self, files: Mapping[str, bytes]) -> None:
        """Earlier files stay on it, since a page that is not needed today may be needed again."""
        self._hashes |= {ascii(name): content_hash(data) for name, data in files.items()}
        with suppress(SpritewrightError):
            write_files({self._file: msgspec.msgpack.encode(self._hashes)})
