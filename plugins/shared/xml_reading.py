"""Reading XML within the limits, into elements that remember where they stand in the file."""

import codecs
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from xml.parsers import expat

from msgspec import Struct

from spritewright.core import Limits, SpritewrightError, quoted, read_metadata, round_half_away

_OPEN_VALUE = re.compile(r'(\w+)\s*=\s*"([^"]*)\Z')
_RAW = re.compile(r"<|&(?!#?\w+;)")
_WIDE_CODECS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Element(Struct, eq=False, gc=False):
    """An XML element, to be treated as immutable.

    One that was read has a position in its file, and one made by `edited` has an `original`.
    """

    tag: str
    attributes: Mapping[str, str] = {}
    children: Sequence["Element"] = ()
    text: str = ""
    line: int = 0
    column: int = 0
    start: int = -1
    close: int = -1
    original: "Element | None" = None

    def all(self, tag: str) -> list["Element"]:
        return [child for child in self.children if child.tag == tag]

    def first(self, tag: str) -> "Element | None":
        for child in self.children:
            if child.tag == tag:
                return child
        return None

    def edited(
        self, attributes: Mapping[str, str | None] = {}, children: Iterable["Element"] | None = None
    ) -> "Element":
        """A copy with these children and these attributes, of which None removes one.

        Itself if nothing differs.
        """
        merged = self.attributes
        if attributes:
            merged = {key: text for key, text in {**merged, **attributes}.items() if text is not None}
        inner = tuple(self.children if children is None else children)
        if merged == self.attributes and inner == tuple(self.children):
            return self
        return Element(self.tag, merged, inner, self.text, original=self if self.line else self.original)


class XmlDocument(Struct, frozen=True):
    """A parsed XML file with its bytes.

    `data` is in `codec`. A UTF-16 file is held as UTF-8, and `wide_codec` says what it was.
    """

    path: Path
    root: Element
    data: bytes
    codec: str
    wide_codec: str | None

    def error(self, message: str, element: Element, field: str = "") -> SpritewrightError:
        place = element.original or element
        return SpritewrightError(message, self.path, line=place.line, column=place.column, field=field)

    def required(self, element: Element, key: str) -> str:
        if key not in element.attributes:
            raise self.error(f"<{element.tag}> lacks this attribute", element, key)
        return element.attributes[key]

    def parse_number(self, text: str, element: Element, key: str) -> float:
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if abs(number) <= Limits.coordinate:
            return int(number) if number.is_integer() else number
        limit = f" within the limit of {Limits.coordinate:,}" if math.isfinite(number) else ""
        raise self.error(f"expected a number{limit}, found {quoted(text)}", element, key)

    def number(self, element: Element, key: str, default: float | None = None) -> float:
        text = self.required(element, key) if default is None else element.attributes.get(key)
        return (default or 0) if text is None else self.parse_number(text, element, key)

    def length(self, element: Element, key: str, default: int | None = None) -> int:
        """A number that may not be negative, rounded to a whole one."""
        number = self.number(element, key, default)
        if number < 0:
            raise self.error(f"expected 0 or more, found {number}", element, key)
        return round_half_away(number)


class _FoundRootError(Exception):
    """The exception that stops the parser at the root element. Expat has no other way to stop."""


def root_tag(data: bytes) -> str | None:
    """The name of the outermost element if this starts as XML does, without reading further."""
    found: list[str] = []

    def stop(name: str, *_: object) -> None:
        found.append(name)
        raise _FoundRootError

    parser = expat.ParserCreate()
    parser.StartElementHandler = parser.StartDoctypeDeclHandler = stop
    with suppress(_FoundRootError, expat.ExpatError, ValueError, LookupError):
        parser.Parse(data[:65536].lstrip())
    return found[0] if found else None


def read_xml(path: Path, tag: str, sprite_tag: str) -> XmlDocument:
    """Parses a file whose root element must be `tag`. Each `sprite_tag` counts towards the limit.

    Entities are refused, never expanded or fetched.
    """
    data = read_metadata(path)
    wide_codec = _WIDE_CODECS.get(data[:2])
    try:
        if wide_codec:
            data = data.decode(wide_codec).encode()
        Limits.require(path, sprites=len(re.findall(rf"<{sprite_tag}\s".encode(), data)))
        root, declared = _parse(data, path, "utf-8" if wide_codec else None)
    except expat.ExpatError as error:
        message = f"this is not well-formed XML: {expat.errors.messages[error.code]}"
        line = b"".join(data.splitlines()[error.lineno - 1 : error.lineno]).decode(errors="replace")
        if "\ufffd" in line:
            message += "; if the text is not UTF-8, save the file as UTF-8"
        elif raw := _raw_character(line, error.offset):
            message = f"this is not well-formed XML: {raw}"
        raise SpritewrightError(message, path, line=error.lineno, column=error.offset + 1) from None
    except (ValueError, LookupError) as error:
        raise SpritewrightError(f"cannot decode the text ({error}); save the file as UTF-8", path) from None
    if b"\0" in data:
        raise SpritewrightError("this is UTF-16 without a byte-order mark; save the file as UTF-8", path)
    document = XmlDocument(path, root, data, declared if declared and not wide_codec else "utf-8", wide_codec)
    if root.tag != tag:
        raise document.error(f"expected a <{tag}> element, found {quoted(root.tag)}", root)
    return document


def _raw_character(line: str, column: int) -> str | None:
    """A message about an unescaped `<` or `&` in the attribute at this place, if there is one.

    Adobe Animate writes a symbol's name without escaping it, and HaxeFlixel's parser lets that pass.
    """
    pair = _OPEN_VALUE.search(line[max(column - 200, 0) : column])
    if pair and (raw := _RAW.search(value := pair[2] + line[column:].partition('"')[0])):
        escape = "&lt;" if raw[0] == "<" else "&amp;"
        return f"{pair[1]}={quoted(value)} has a raw {raw[0]}; write it as {escape}"
    return None


def _parse(data: bytes, path: Path, encoding: str | None) -> tuple[Element, str | None]:
    """The root element, and the encoding that the file declares."""
    parser = expat.ParserCreate(encoding)
    parser.buffer_text = True
    open_elements: list[tuple[Element, list[Element]]] = [(Element(""), [])]
    texts: list[str] = []
    declared: list[str | None] = [None]

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > Limits.nesting:
            Limits.require(path, nesting=len(open_elements))
        line, column = parser.CurrentLineNumber, parser.CurrentColumnNumber + 1
        element = Element(tag, attributes, (), "", line, column, parser.CurrentByteIndex)
        open_elements[-1][1].append(element)
        open_elements.append((element, []))
        texts.clear()

    def end(_: str) -> None:
        element, children = open_elements.pop()
        element.close = parser.CurrentByteIndex
        if children:
            element.children = tuple(children)
        elif texts:
            element.text = "".join(texts)

    def refuse_declaration(*_: object) -> None:
        message = "XML that declares entities or attributes of its own is not read"
        raise SpritewrightError(message, path, line=parser.CurrentLineNumber)

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = texts.append
    parser.XmlDeclHandler = lambda _version, name, _standalone: declared.append(name)
    # A default attribute is copied to every element, so it multiplies as an entity does.
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse_declaration
    parser.Parse(data, True)
    return open_elements[0][1][0], declared[-1]
