"""Writing XML: a new file, or one that was read with only its edited elements spelt anew."""

import re
from collections.abc import Mapping

from spritewright.plugins.shared.xml_reading import Element, XmlDocument

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
"""Characters that XML cannot hold even as references. Replace them before writing."""

_SPECIAL = re.compile('[&<>"\t\n\r]')
_REFERENCES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_ATTRIBUTE = re.compile(rb"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
_START_TAG = re.compile(rb"(?P<name><[^\s/>]+)(?P<pairs>(?:%s)*)(?P<end>\s*/?>)" % _ATTRIBUTE.pattern)
_LINE_START = re.compile(rb"\r?\n[ \t]*\Z")


def new_xml(root: Element) -> bytes:
    return ('<?xml version="1.0" encoding="UTF-8"?>\n' + _spelt(root, "\n", " ") + "\n").encode(
        errors="replace"
    )


def rewritten_xml(document: XmlDocument, root: Element) -> bytes:
    """The document with `root`, an edit of its own. Comments, layout and all else stay as they are."""
    data, rewriter = document.data, _Rewriter(document)
    body = rewriter.element(root, b"\r\n" if b"\r\n" in data else b"\n")
    data = data[: document.root.start] + body + data[rewriter.end(document.root) :]
    return data.decode().encode(document.wide_codec) if document.wide_codec else data


def _escaped(text: str) -> str:
    return _SPECIAL.sub(_reference, text)


def _reference(match: re.Match[str]) -> str:
    return _REFERENCES.get(match[0]) or f"&#{ord(match[0])};"


def _pairs(attributes: Mapping[str, str]) -> str:
    if _SPECIAL.search("".join(attributes.values())):
        attributes = {key: _escaped(text) for key, text in attributes.items()}
    return "".join([f' {key}="{text}"' for key, text in attributes.items()])


def _spelt(element: Element, line_start: str, step: str) -> str:
    opening = f"<{element.tag}{_pairs(element.attributes)}"
    if not element.children:
        return opening + "/>"
    inner = line_start + step
    children = inner.join([_spelt(child, inner, step) for child in element.children])
    return f"{opening}>{inner}{children}{line_start}</{element.tag}>"


class _Rewriter:
    """A writer that copies the unchanged parts of an XML file.

    A `line_start` is the line end and indentation before an element.
    """

    def __init__(self, document: XmlDocument) -> None:
        self._data = document.data
        self._codec = document.codec
        first_line = self._line_start(document.root.children[0]) if document.root.children else None
        self._step = first_line.lstrip(b"\r\n") if first_line else b" "

    def end(self, element: Element) -> int:
        if not element.children and (tag := self._start_tag(element))["end"].endswith(b"/>"):
            return tag.end()
        return self._data.index(b">", element.close) + 1

    def element(self, element: Element, line_start: bytes) -> bytes:
        if element.line:
            return self._data[element.start : self.end(element)]
        if element.original is None:
            return self._encoded(_spelt(element, line_start.decode(), self._step.decode()))
        original = element.original
        tag = self._start_tag(original)
        opening = tag["name"] + self._attributes(tag["pairs"], original, element)
        if not tag["end"].endswith(b"/>"):
            content = self._content(element, original, tag.end(), line_start)
            return opening + tag["end"] + content + self._data[original.close : self.end(original)]
        if not element.children:
            return opening + tag["end"]
        inner = line_start + self._step
        content = b"".join(inner + self.element(child, inner) for child in element.children)
        return opening + b">" + content + line_start + b"</" + tag["name"][1:] + b">"

    def _attributes(self, pairs: bytes, original: Element, element: Element) -> bytes:
        before, after = original.attributes, element.attributes
        if before == after:
            return pairs

        def updated(pair: re.Match[bytes]) -> bytes:
            key = pair[1].decode(self._codec)
            if key not in after:
                return b""
            if after[key] == before[key]:
                return pair[0]
            return pair[0].removesuffix(pair[2]) + self._encoded(f'"{_escaped(after[key])}"')

        added = {key: text for key, text in after.items() if key not in before}
        return _ATTRIBUTE.sub(updated, pairs) + self._encoded(_pairs(added))

    def _content(self, element: Element, original: Element, position: int, line_start: bytes) -> bytes:
        """The children of an edited element.

        Each brings along the text that stood before it, and a removed one leaves its comments behind.
        """
        kept = {child.original or child for child in element.children}
        gaps: dict[Element, bytes] = {}
        orphaned = b""
        for child in original.children:
            gap = orphaned + self._data[position : child.start]
            gaps[child], orphaned = (gap, b"") if child in kept else (b"", gap.rstrip())
            position = self.end(child)
        tail = orphaned + self._data[position : original.close]
        inner = (self._line_start(original.children[0]) if original.children else None) or (
            line_start + self._step
        )
        parts = [
            gaps.get(child.original or child, inner) + self.element(child, inner)
            for child in element.children
        ]
        return b"".join(parts) + tail

    def _start_tag(self, element: Element) -> re.Match[bytes]:
        tag = _START_TAG.match(self._data, element.start)
        assert tag, "the parser found a start tag here"
        return tag

    def _line_start(self, element: Element) -> bytes | None:
        found = _LINE_START.search(self._data, max(0, element.start - 100), element.start)
        return found[0] if found else None

    def _encoded(self, text: str) -> bytes:
        return text.encode(self._codec, "xmlcharrefreplace")
