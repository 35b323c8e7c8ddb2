"""The lines of an atlas, grouped into pages and regions: each a name followed by `key: values` lines."""

import re
from codecs import BOM_UTF8
from pathlib import Path

from msgspec import Struct

from spritewright.core import Limits, Problem, SpritewrightError, quoted, read_metadata, read_text

MARKER_PREFIX = "marker."
BLANKS = "".join(map(chr, range(33)))
"""What Java trims from a line."""

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_PLACE = re.compile(rb"\n[ \t]*(?:bounds|xy):")
_ENGINE_KEYS = frozenset(
    {"bounds", "offsets", "xy", "size", "orig", "offset", "rotate", "index", "split", "pad"}
    | {"format", "filter", "repeat", "pma"}
)
_PAIR = r"-?[0-9]{1,7}\s*,\s*-?[0-9]{1,7}"
_OWN_VALUES = {
    "pivot": re.compile(_PAIR),
    "sprite": re.compile("[0-9]{1,7}"),
    "fps": re.compile("[1-9][0-9]?|100"),
    "loop": re.compile("[01]"),
    MARKER_PREFIX: re.compile(_PAIR + r"(\s*,\s*[0-9]{1,7}){0,2}"),
}


class Entry(Struct, frozen=True, gc=False):
    """A `key: value` line.

    `row` counts the file's lines from 0. `key` is empty if the file uses one of our own keys for something
    else.
    """

    key: str
    text: str
    row: int


class Block(Struct, eq=False):
    """A page or a region. `keyed` has the first entry of each key."""

    name: str
    row: int
    entries: list[Entry] = []
    keyed: dict[str, Entry] = {}

    @property
    def end(self) -> int:
        return (self.entries[-1].row if self.entries else self.row) + 1


class AtlasText(Struct, frozen=True):
    """An atlas file split into lines and blocks.

    `lines` keep their ends. `pages` pairs each page with its regions.
    """

    path: Path
    has_bom: bool
    lines: list[str]
    pages: list[tuple[Block, list[Block]]]
    problems: list[Problem]

    def error(self, message: str, row: int, key: str = "") -> SpritewrightError:
        return SpritewrightError(message, self.path, line=row + 1, field=key)

    def numbers(self, entry: Entry, *counts: int, least: int = -Limits.coordinate) -> list[int]:
        try:
            numbers = list(map(int, entry.text.split(",", 4)))
        except ValueError:
            numbers = []
        if len(numbers) not in counts:
            wanted = "a whole number" if counts == (1,) else f"{' or '.join(map(str, counts))} whole numbers"
            raise self.error(f"expected {wanted}, found {quoted(entry.text)}", entry.row, entry.key)
        if min(numbers) < least or max(numbers) > Limits.coordinate:
            message = f"{quoted(entry.text)} is outside the limits of {least:,} to {Limits.coordinate:,}"
            raise self.error(message, entry.row, entry.key)
        return numbers

    def misread(self, message: str, row: int) -> None:
        """Records a fault that we can read past, but that libGDX gets wrong."""
        self.problems.append(Problem(message, "error", "libgdx-misreads", self.path, row + 1))


def parse_atlas(path: Path) -> AtlasText:
    data = read_metadata(path)
    Limits.require(path, sprites=len(_PLACE.findall(data)) - data.count(b"sprite:"))
    text = AtlasText(path, data.startswith(BOM_UTF8), _LINE.findall(read_text(path, data)), [], [])
    if text.has_bom:
        text.misread("libGDX takes the byte-order mark for an image's name; save the file without it", 0)
    for block in _blocks(text):
        is_region = "bounds" in block.keyed or "xy" in block.keyed
        follows_blank = not text.pages or not text.lines[block.row - 1].strip(BLANKS)
        if is_region and text.pages:
            if follows_blank:
                text.misread("libGDX takes a name after a blank line for a page; remove that line", block.row)
            text.pages[-1][1].append(block)
        elif is_region:
            raise text.error(f"expected an image's name before the region {quoted(block.name)}", block.row)
        elif follows_blank and not block.keyed.keys() & {"rotate", "index", "offsets"}:
            if text.lines[block.row].rstrip("\r\n") != block.name:
                text.misread("libGDX takes the blanks around an image's name for part of it", block.row)
            text.pages.append((block, []))
        else:
            message = f"the region {quoted(block.name)} has no bounds; a page needs a blank line before it"
            raise text.error(message, block.row)
    if not any(regions or page.entries for page, regions in text.pages):
        raise SpritewrightError("expected an image's name and then its regions, but found no regions", path)
    return text


def _blocks(text: AtlasText) -> list[Block]:
    """Each name with the entries below it.

    Entries before the first name are a header, which libGDX ignores.
    """
    blocks: list[Block] = []
    for row, line in enumerate(text.lines):
        key, colon, values = line.partition(":")
        key = key.strip(BLANKS)
        if colon and blocks:
            _add_entry(text, blocks[-1], Entry(key, values.strip(BLANKS), row))
        elif key and not colon:
            blocks.append(Block(key, row))
    return blocks


def _add_entry(text: AtlasText, block: Block, entry: Entry) -> None:
    if not text.lines[entry.row - 1].strip(BLANKS):
        text.misread("libGDX starts a new page at a blank line; remove the one before this key", entry.row)
    if entry.key not in _ENGINE_KEYS:
        entry = _custom_entry(text, entry)
    if block.keyed.setdefault(entry.key, entry) is not entry and entry.key in _ENGINE_KEYS:
        message = f"stated twice for {quoted(block.name)}; a name with a colon in it is taken for a key"
        raise text.error(message, entry.row, entry.key)
    block.entries.append(entry)


def _custom_entry(text: AtlasText, entry: Entry) -> Entry:
    """The entry for a key that libGDX does not know.

    It takes any value there, so a strange one only warns.
    """
    values = _OWN_VALUES.get(MARKER_PREFIX if entry.key.startswith(MARKER_PREFIX) else entry.key)
    if values is None and (lower := entry.key.lower()) in _ENGINE_KEYS:
        text.misread(f"libGDX reads the key {quoted(entry.key)} only in lower case", entry.row)
        return Entry(lower, entry.text, entry.row)
    if values is None or values.fullmatch(entry.text):
        return entry
    message = f"{quoted(entry.text)} is no value for {quoted(entry.key)}, so the line is kept but not used"
    text.problems.append(Problem(message, code="unread-key", path=text.path, line=entry.row + 1))
    return Entry("", entry.text, entry.row)
