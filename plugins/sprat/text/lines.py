"""Statements, one to a line, and changing some lines of a file while the rest keep their bytes."""

import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core import Problem, Severity, SpritewrightError, quoted, read_metadata, read_text

QUOTED = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_QUOTED = re.compile(QUOTED)
_WORD = re.compile(rf'(?:{QUOTED}|[^ \t"]++)++|"')
_ESCAPE = re.compile(r'\\(["\\])|\\.')
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_NUMBERS = re.compile(r"[+-]?[0-9]{1,10}(?:,[+-]?[0-9]{1,10})*+")
_LONE_CR = re.compile(r"\r[^\r\n]")


class TextFile(Struct, frozen=True):
    """A text file split into lines. Each of `lines` has its line end."""

    path: Path
    lines: tuple[str, ...] = ()
    has_bom: bool = False

    @classmethod
    def read(cls, path: Path) -> "TextFile":
        data = read_metadata(path)
        text = read_text(path, data)
        if lone := _LONE_CR.search(text):
            message = "a line ends in CR alone; save the file with LF or CRLF line ends"
            raise SpritewrightError(message, path, line=text.count("\n", 0, lone.start()) + 1)
        return cls(path, tuple(_LINE.findall(text)), data.startswith(BOM_UTF8))

    def data(self) -> bytes:
        return BOM_UTF8 * self.has_bom + "".join(self.lines).encode()

    def count(self, *keywords: str) -> int:
        """How many lines start with one of these words, without parsing any."""
        starts = tuple(keyword + blank for keyword in keywords for blank in " \t")
        return sum(line.lstrip(" \t").startswith(starts) for line in self.lines)

    def statements(self) -> Iterator["Statement"]:
        for index, line in enumerate(self.lines):
            text = line.rstrip(" \t\r\n")
            if text and not text.lstrip(" \t").startswith("#"):
                yield Statement(self.path, index, text, _WORD.findall(text))


class Statement(Struct, frozen=True):
    """One line of a text file, split into words.

    `index` counts lines from 0. `words` are as typed, with any quotes.
    """

    path: Path
    index: int
    text: str
    words: list[str]

    @property
    def keyword(self) -> str:
        """The first word, or the first two of an item such as `- frame`."""
        return " ".join(self.words[:2]) if self.words[0] == "-" else self.words[0]

    def error(self, message: str, at: int = 0) -> SpritewrightError:
        """An error about the word at position `at`."""
        starts = [match.start() for match in _WORD.finditer(self.text)]
        column = 1 + (starts[at] if at < len(starts) else len(self.text))
        return SpritewrightError(message, self.path, line=self.index + 1, column=column)

    def problem(self, message: str, code: str, at: int = 0, severity: Severity = "warning") -> Problem:
        return replace(Problem.from_error(self.error(message, at), code), severity=severity)

    def expected(self, what: str, at: int) -> SpritewrightError:
        found = quoted(self.words[at]) if at < len(self.words) else "the end of the line"
        return self.error(f"expected {what}, found {found}", at)

    def word(self, at: int) -> str:
        return self.words[at] if at < len(self.words) else ""

    def name(self, at: int, what: str = "a name", *, needs_quotes: bool = False) -> str:
        word = self.word(at)
        if '"' in self.words[at:]:
            raise self.error("this quote is never closed", self.words.index('"', at))
        name = unquote(word)
        if "\0" in word or not name or (needs_quotes and name == word):
            raise self.expected(f"{what} in quotes" if needs_quotes else what, at)
        return name

    def numbers(self, at: int, shape: str, text: str | None = None) -> list[int]:
        """The integers of a word, or of `text` within it, where `shape` is such as `X,Y`."""
        text = self.word(at) if text is None else text
        if text.count(",") != shape.count(",") or not _NUMBERS.fullmatch(text):
            raise self.expected(f"{shape} in whole numbers", at)
        return list(map(int, text.split(",")))

    def end(self, at: int) -> None:
        if at < len(self.words):
            raise self.expected("the end of the line", at)


def skipped(error: SpritewrightError) -> Problem:
    """The warning for a faulty line, which the sprat tools skip too."""
    message = f"{error.message}; the line is ignored"
    return Problem(message, "warning", "ignored-line", error.path, error.line, error.column)


def unquote(word: str) -> str:
    if not _QUOTED.fullmatch(word):
        return word
    return _ESCAPE.sub(lambda match: match[1] or match[0], word[1:-1]) if "\\" in word else word[1:-1]


def quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


class Edits:
    """Changes to a file, by the line numbers that it had at first. A text may hold several lines."""

    def __init__(self, file: TextFile) -> None:
        self._file = file
        self._replaced: dict[int, str | None] = {}
        self._after: dict[int, list[str]] = defaultdict(list)
        self._at_end: list[str] = []
        self.last = len(file.lines) - 1

    def replace(self, index: int, text: str | None) -> None:
        """Replaces a line, or with None deletes it."""
        self._replaced[index] = text

    def insert_after(self, index: int, text: str) -> None:
        """Inserts a text after a line, or with -1 at the top of the file."""
        self._after[index].append(text)

    def append(self, text: str) -> None:
        self._at_end.append(text)

    def sync(
        self, old: Sequence[tuple[int, Hashable]], new: Sequence[tuple[str, Hashable]], top: int
    ) -> None:
        """Turns the `old` lines into the `new` texts, leaving alone those whose meaning is in both.

        Each line and text comes with its meaning. `top` is the line that the first one would follow.
        """
        for before, after in aligned([key for _, key in old], [key for _, key in new]):
            if before is None:
                assert after is not None
                self.insert_after(top, new[after][0])
                continue
            top = old[before][0]
            if after is None or old[before][1] != new[after][1]:
                self.replace(top, None if after is None else new[after][0])

    def applied(self) -> TextFile:
        lines = self._file.lines
        newline = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"

        def spelled(texts: Sequence[str], indent: str = "") -> list[str]:
            return [indent + line + newline for text in texts for line in text.split("\n")]

        result = spelled(self._after[-1])
        for index, line in enumerate(lines):
            if index not in self._replaced:
                result.append(line)
            elif (text := self._replaced[index]) is not None:
                result += spelled([text], line[: len(line) - len(line.lstrip(" \t"))])
            if index in self._after:
                result += spelled(self._after[index])
        result += spelled(self._at_end)
        result[:-1] = [line if line.endswith("\n") else line + newline for line in result[:-1]]
        return replace(self._file, lines=tuple(result))


def aligned(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int | None, int | None]]:
    """Pairs of positions, in order: an item that stays or is replaced, one that goes, or one that comes."""
    # The matcher takes quadratic time over many scattered changes, so it is kept for items that moved.
    if len(old) == len(new):
        changed = [index for index in range(len(old)) if old[index] != new[index]]
        if {old[index] for index in changed}.isdisjoint([new[index] for index in changed]):
            yield from enumerate(range(len(old)))
            return
    for _, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        for offset in range(max(old_end - old_start, new_end - new_start)):
            before, after = old_start + offset, new_start + offset
            yield before if before < old_end else None, after if after < new_end else None
