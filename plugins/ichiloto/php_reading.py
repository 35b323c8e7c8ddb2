"""Finding the array that a PHP script returns, and its literals, without running anything."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from spritewright.core import Limits, SpritewrightError, quoted

_OPEN_TAG = re.compile(r"<\?php(?=\s)|<\?=", re.I)
_TOKEN = re.compile(
    r"""(?P<skip> \s+ | (?://|\#(?!\[))(?:[^\r\n?]|\?(?!>))*+ | /\*.*?\*/ )
      | (?P<single> '(?:[^'\\]|\\.)*+' )
      | (?P<double> "(?:[^"\\{]|\\.|\{\$[^{}]*+\}|\{)*+" )
      | (?P<document> <<<[ \t]*(?P<quote>["']?)(?P<label>\w+)(?P=quote)(?=[\r\n]).*?\n[ \t]*+(?P=label)\b )
      | (?P<number> 0[xXbBoO][0-9a-fA-F_]+ | (?:\d[\d_]*+\.?[\d_]*+|\.\d+)(?:[eE][+-]?\d+)? )
      | (?P<word> [$\\]?[\w\x80-\U0010ffff]+ )
      | (?P<html> \?>.*?(?:<\?php|<\?=|\Z) )
      | (?P<command> `(?:[^`\\]|\\.)*+` )
      | (?P<unclosed> ['"`] | /\* | <<< )
      | (?P<sign> => | . )""",
    re.X | re.S | re.A,
)
_ESCAPE = re.compile(
    r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]{1,2})|u\{([0-9a-fA-F]{1,6})\}|(.))|(\$[^\W\d]|\{\$|\$\{)", re.S
)
_SIMPLE_ESCAPES = dict(zip('nrtvef\\$"', '\n\r\t\v\x1b\f\\$"', strict=True))
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_CONSTANTS = {"true": True, "false": False, "null": None}

Scalar = bool | int | float | str | None


class Token(Struct, frozen=True, gc=False):
    """A word, literal or sign of a script, and where it starts."""

    kind: str
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Node(Struct, frozen=True):
    """A value and its span in the text: an array (`items`), a `value`, or else code that needs running."""

    start: int
    end: int
    value: Scalar = None
    items: "tuple[Item, ...] | None" = None
    is_code: bool = False

    def get(self, key: str) -> "Node | None":
        """The value of a key of this array. As in PHP, the last of several equal keys counts."""
        return next((i.value for i in reversed(self.items or ()) if i.key and i.key.value == key), None)


class Item(Struct, frozen=True):
    """One entry of an array. `key` is None where the script gives none."""

    key: Node | None
    value: Node

    @property
    def start(self) -> int:
        return (self.key or self.value).start


class Script:
    """A PHP file. Bytes that are not UTF-8 are carried as surrogates, so that none is ever changed."""

    def __init__(self, data: bytes, path: Path) -> None:
        self.path = path
        self.text = data.decode(errors="surrogateescape")
        self._tokens = list(self._scan())
        self._partners = self._pair_brackets()
        self.returned = self._find_returned()

    def refusal(self, message: str, at: int, field: str = "") -> SpritewrightError:
        line, column = self.text.count("\n", 0, at) + 1, at - self.text.rfind("\n", 0, at)
        return SpritewrightError(message, self.path, line=line, column=column, field=field)

    def source(self, node: Node) -> str:
        return self.text[node.start : node.end]

    def _scan(self) -> Iterator[Token]:
        if (tag := _OPEN_TAG.search(self.text)) is None:
            raise SpritewrightError("not a PHP script in UTF-8: there is no <?php", self.path)
        for match in _TOKEN.finditer(self.text, tag.end()):
            if match.lastgroup == "unclosed":
                raise self.refusal(f"this {match[0]} is never closed", match.start())
            if match.lastgroup != "skip":
                yield Token(match.lastgroup or "", match[0], match.start())

    def _pair_brackets(self) -> dict[int, int]:
        partners: dict[int, int] = {}
        opened: list[int] = []
        for at, token in enumerate(self._tokens):
            if token.text in _CLOSERS:
                opened.append(at)
                Limits.require(self.path, nesting=len(opened))
            elif token.text in _CLOSERS.values():
                if not opened or _CLOSERS[self._tokens[opened[-1]].text] != token.text:
                    raise self.refusal(f"this {token.text} closes nothing", token.start)
                partners[opened.pop()] = at
        if opened:
            token = self._tokens[opened[-1]]
            raise self.refusal(f"this {token.text} is never closed", token.start)
        return partners

    def _outermost(self, first: int, end: int) -> Iterator[int]:
        """The tokens of a range that are not inside its brackets."""
        while first < end:
            yield first
            first = self._partners.get(first, first) + 1

    def _find_returned(self) -> Node:
        """The array of `return [...]`, or of `return $name` where that was assigned once and left alone."""
        tokens = self._tokens
        top = list(self._outermost(0, len(tokens)))

        def expression(first: int) -> Node | None:
            stops = (
                at for at in top if at >= first and (tokens[at].text == ";" or tokens[at].kind == "html")
            )
            end = next(stops, first)
            return self._node(first, end) if first < end else None

        start = next((at for at in top if tokens[at].text.lower() == "return"), None)
        if start is None:
            raise SpritewrightError("the script returns nothing, and should return an array", self.path)
        node = expression(start + 1)
        if node and (name := self.source(node)).startswith("$"):
            uses = [at for at in range(start) if tokens[at].text == name]
            if len(uses) == 1 and uses[0] in top and tokens[uses[0] + 1].text == "=":
                node = expression(uses[0] + 2)
        if node is None or node.items is None:
            raise self.refusal("expected return [...]; with the array written out", tokens[start].start)
        return node

    def _node(self, first: int, end: int) -> Node:
        tokens = self._tokens
        span = tokens[first].start, tokens[end - 1].end
        is_long = tokens[first].text.lower() == "array"
        opener = first + is_long
        if self._partners.get(opener) == end - 1 and tokens[opener].text == "[("[is_long]:
            return Node(*span, items=tuple(self._items(opener + 1, end - 1)))
        try:
            return Node(*span, value=_scalar(tokens[first:end]))
        except ValueError:
            return Node(*span, is_code=True)

    def _items(self, first: int, end: int) -> Iterator[Item]:
        commas = [at for at in self._outermost(first, end) if self._tokens[at].text == ","]
        for start, stop in zip([first, *(at + 1 for at in commas)], [*commas, end], strict=True):
            if start == end:
                return
            arrow = next((at for at in self._outermost(start, stop) if self._tokens[at].text == "=>"), None)
            if start == stop or arrow in (start, stop - 1):
                token = self._tokens[stop if arrow != start else start]
                raise self.refusal(f"expected a value before {quoted(token.text)}", token.start)
            if arrow is None:
                yield Item(None, self._node(start, stop))
            else:
                yield Item(self._node(start, arrow), self._node(arrow + 1, stop))


def _scalar(tokens: list[Token]) -> Scalar:
    """The value of a literal. Raises `ValueError` for anything else."""
    match tokens:
        case [Token("single", text)]:
            return re.sub(r"\\([\\'])", r"\1", text[1:-1])
        case [Token("double", text)]:
            unescaped = _ESCAPE.sub(_unescape, text[1:-1])
            return unescaped.encode(errors="surrogateescape").decode(errors="surrogateescape")
        case [Token("number", text)]:
            return _number(text)
        case [Token("sign", "-" | "+" as sign), Token("number", text)]:
            return -_number(text) if sign == "-" else _number(text)
        case [Token("word", text)] if text.lower() in _CONSTANTS:
            return _CONSTANTS[text.lower()]
    raise ValueError


def _number(text: str) -> int | float:
    if re.fullmatch(r"0[xXbBoO].*|[\d_]+", text):
        whole = int(text, 8 if re.match(r"0[\d_]", text) else 0)
        # PHP turns an integer that is too large into a float.
        return whole if whole < 2**63 else float(min(whole, 10**300))
    return float(text)


def _unescape(match: re.Match[str]) -> str:
    octal, hexadecimal, code_point, letter, variable = match.groups()
    if variable:
        raise ValueError
    if letter:
        return _SIMPLE_ESCAPES.get(letter, match[0])
    if code_point:
        return chr(int(code_point, 16))
    return bytes([int(octal, 8) % 256 if octal else int(hexadecimal, 16)]).decode(errors="surrogateescape")
