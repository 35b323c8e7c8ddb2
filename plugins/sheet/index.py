"""The text of an index: one `FILE LAYER FIRST COUNT TILE_W TILE_H` on each line."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core import Limits, Problem, SpritewrightError, is_safe_name, quoted, read_text

IMAGE, ROTATED = LAYERS = ("image", "rotated")
MAX_COUNT = 65_536

_NUMBERS = {
    "first frame": (0, Limits.sprites - 1),
    "frame count": (1, MAX_COUNT),
    "tile width": (1, Limits.image_side),
    "tile height": (1, Limits.image_side),
}
_FIELDS = ("file", "layer", *_NUMBERS)
_HEADER = (
    "# Sprite sheet index. Tiles are cut row by row from the top-left corner of each image.\n"
    "# file, layer (image or rotated), first frame, frame count, tile width, tile height\n"
)
_LINE = re.compile(r"(?!\Z)([^\r\n]*)(\r\n|\n|\r|\Z)")
_WORD = re.compile(r"[^ \t\v\f]+")
_NUMBER = re.compile(r"([+-]?)0*([0-9]{1,18})(?![0-9])")
_OPENING = re.compile(
    rb"(?:[ \t]*+(?:#[^\r\n]*+)?[\r\n])*+[ \t]*+[^\s{<]\S*+[ \t]+(?:image|rotated)(?:[ \t]+\+?\d+){4}", re.I
)
_LATER_GRAMMAR = b"GLOB2_SPRITES"


class Entry(Struct, frozen=True):
    """One line of an index: a run of frames of one layer, cut from one image."""

    file: str
    layer: str
    first: int
    count: int
    w: int
    h: int
    line: int = 0

    @property
    def end(self) -> int:
        return self.first + self.count

    def __str__(self) -> str:
        return f"{self.file} {self.layer} {self.first} {self.count} {self.w} {self.h}"


class Index(Struct, frozen=True):
    """A parsed `.sheet` file.

    `faults` are the lines that we can read, but that make the game ignore the whole index.
    """

    data: bytes
    entries: tuple[Entry, ...]
    faults: tuple[Problem, ...]


def looks_like_index(data: bytes) -> bool:
    return data.startswith(_LATER_GRAMMAR) or _OPENING.match(data, 0, 65_536) is not None


def parse_index(data: bytes, path: Path) -> Index:
    text = read_text(path, data)
    if text.startswith(_LATER_GRAMMAR.decode()):
        raise SpritewrightError("GLOB2_SPRITES indexes use another grammar, which is not read", path, line=1)
    entries: list[Entry] = []
    faults: dict[str, int] = {"a byte-order mark": 1} if data.startswith(BOM_UTF8) else {}
    tiles = dict.fromkeys(LAYERS, 0)
    for number, line in enumerate(_LINE.finditer(text), 1):
        content, ending = line.groups()
        if _is_entry(content):
            entry = _parse_entry(content, path, number)
            tiles[entry.layer] += entry.count
            Limits.require(path, sprites=max(entry.end, tiles[entry.layer]))
            entries.append(entry)
        if fault := _fault(content, ending):
            faults.setdefault(fault, number)
    if not entries:
        raise SpritewrightError("the index has no entries", path)
    problems = (
        Problem(f"the game cannot load an index with {fault}", "error", "sheet-syntax", path, line)
        for fault, line in faults.items()
    )
    return Index(data, tuple(entries), tuple(problems))


def spell_index(entries: Iterable[Entry]) -> bytes:
    return (_HEADER + "".join(f"{entry}\n" for entry in entries)).encode(errors="replace")


def respell_index(index: Index, new_names: Mapping[str, str]) -> bytes:
    """The index with its images renamed and its faults mended. Every other line stays as it is."""
    entries = {entry.line: entry for entry in index.entries}
    lines = []
    for number, line in enumerate(_LINE.finditer(index.data.decode("utf-8-sig")), 1):
        content, ending = line.groups()
        is_faulty = bool(_fault(content, ending))
        if entry := entries.get(number):
            if is_faulty or new_names[entry.file] != entry.file:
                content = str(replace(entry, file=new_names[entry.file]))
        elif is_faulty:
            content = content.strip()
        lines.append(content + ("\n" if ending == "\r" or (is_faulty and not content) else ending))
    return "".join(lines).encode()


def _is_entry(content: str) -> bool:
    return content.strip()[:1] not in ("", "#")


def _fault(content: str, ending: str) -> str:
    if ending == "\r":
        return "a line that ends in CR alone"
    if not content:
        return "an empty line that ends in CRLF, except on Windows" if ending == "\r\n" else ""
    if content.isspace():
        return "a line of only blanks"
    if not _is_entry(content):
        return "" if content[0] == "#" else "an indented comment"
    file, layer = _WORD.findall(content)[:2]
    if layer not in LAYERS:
        return "a layer that is not in lower case"
    return "a backslash in a file name, except on Windows" if "\\" in file else ""


def _parse_entry(content: str, path: Path, line: int) -> Entry:
    words = dict(zip(_FIELDS, _WORD.finditer(content), strict=False))

    def refusal(field: str, reason: str) -> SpritewrightError:
        column = words[field].start() if field in words else len(content)
        return SpritewrightError(reason, path, line=line, column=column + 1, field=field)

    if len(words) < len(_FIELDS):
        raise refusal(_FIELDS[len(words)], f"missing; a line has six fields: {', '.join(_FIELDS)}")
    file, layer = words["file"][0], words["layer"][0]
    if not is_safe_name(file):
        raise refusal("file", f"{quoted(file)} is not a file inside the index's folder")
    if layer.lower() not in LAYERS:
        hint = "; a file name cannot contain blanks" if {*LAYERS} & {*content.split()[2:]} else ""
        raise refusal("layer", f"expected image or rotated, found {quoted(layer)}{hint}")
    numbers = []
    for field, (least, most) in _NUMBERS.items():
        word = words[field][0]
        # The game stops reading at the last number's last digit.
        digits = (_NUMBER.match if field == _FIELDS[-1] else _NUMBER.fullmatch)(word)
        if digits is None:
            raise refusal(field, f"expected an integer, found {quoted(word)}")
        numbers.append(int(digits[1] + digits[2]))
        if not least <= numbers[-1] <= most:
            raise refusal(field, f"{numbers[-1]} is outside the limits, {least} to {most:,}")
    first, count, w, h = numbers
    return Entry(file, layer.lower(), first, count, w, h, line)
