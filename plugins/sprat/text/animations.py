"""Reading `animations.txt`."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from spritewright.core import Flip, Limits, Loop, Problem, SpritewrightError, quoted, suggestion
from spritewright.plugins.sprat.raw.document import NO_ALIAS, AnimationRecord
from spritewright.plugins.sprat.raw.grammar import FLIPS, LOOPS, MAX_FPS
from spritewright.plugins.sprat.raw.references import first_in_cycle
from spritewright.plugins.sprat.text.finding import Finder
from spritewright.plugins.sprat.text.layout import ANIMATION_KEYWORDS
from spritewright.plugins.sprat.text.lines import QUOTED, Statement, TextFile, skipped, unquote

DEFAULT_FPS = 8
_MAX_RANGE = 100_000
_LEADING_INTEGER = re.compile(r"([+-]?)0*([0-9]+)")
_INDEX = re.compile(r"[+-]?[0-9]{1,10}")
_RANGE = re.compile(rf'({QUOTED}|[^"]+?)\.\.({QUOTED}|[^"]+)')


@dataclass
class Block:
    """An animation as typed. `frames` has the sprite paths of each frame line, by the line's index."""

    statement: Statement
    name: str
    last_line: int
    fps: int = 0
    loop: Loop | None = None
    flip: Flip = ""
    alias_of: str | None = None
    frames: dict[int, tuple[str, ...]] = field(default_factory=dict)


@dataclass
class Animations:
    """A parsed animations file. `roots` has the folder of each `root` line, by the line's index."""

    blocks: list[Block] = field(default_factory=list)
    fps: int = DEFAULT_FPS
    loop: Loop = "loop"
    roots: dict[int, str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def root_after(self, line: int) -> str:
        return next((root for index, root in reversed(self.roots.items()) if index <= line), "")

    def aliases(self) -> list[int]:
        index_of = {block.name: index for index, block in enumerate(self.blocks)}
        return [NO_ALIAS if block.alias_of is None else index_of[block.alias_of] for block in self.blocks]

    def records(self, sprite_index: dict[str, int]) -> tuple[AnimationRecord, ...]:
        """The animations as the sprat tools write them.

        An alias has the default fps and its source's loop mode.
        """
        aliases = self.aliases()
        sources = list(range(len(aliases)))
        records = []
        for index, block in enumerate(self.blocks):
            while aliases[sources[index]] != NO_ALIAS:
                sources[index] = sources[aliases[sources[index]]]
            loop = LOOPS.index(self.blocks[sources[index]].loop or self.loop)
            frames = tuple(sprite_index[path] for paths in block.frames.values() for path in paths)
            fps, flip = block.fps or self.fps, FLIPS.index(block.flip)
            records.append(AnimationRecord(block.name, fps, flip, loop, aliases[index], frames))
        return tuple(records)


def parse_animations(file: TextFile, finder: Finder, *, in_layout: bool) -> Animations:
    return _Reader(finder, in_layout).read(file)


class _FatalError(Exception):
    """A wrapper that carries an error past the handler that turns other errors into warnings."""


class _Reader:
    def __init__(self, finder: Finder, in_layout: bool) -> None:
        self.finder = finder
        self.in_layout = in_layout
        self.result = Animations()
        self.current: Block | None = None

    def read(self, file: TextFile) -> Animations:
        statements = list(file.statements())
        _require_few_frames(statements)
        for statement in statements:
            try:
                self._statement(statement)
            except SpritewrightError as error:
                self.result.problems.append(skipped(error))
            except _FatalError as fatal:
                raise fatal.args[0] from None
        self._check_names()
        return self.result

    def _statement(self, statement: Statement) -> None:
        keyword, result = statement.keyword, self.result
        if keyword == "root":
            is_empty = statement.word(1) == '""'
            result.roots[statement.index] = (
                "" if is_empty else statement.name(1, "a folder", needs_quotes=True)
            )
        elif keyword == "fps":
            result.fps = self._fps(statement, 1) or result.fps
        elif keyword == "loop":
            result.loop = _loop(statement, 1)
        elif keyword == "animation":
            self._animation(statement)
        elif keyword == "- frame":
            self._frames(statement)
        elif not self.in_layout:
            hint = suggestion(keyword, sorted({"root", *ANIMATION_KEYWORDS}))
            raise statement.error(f"unknown statement {quoted(keyword)}{hint}")

    def _warn(self, statement: Statement, message: str, at: int) -> None:
        self.result.problems.append(statement.problem(message, "ignored-value", at))

    def _fps(self, statement: Statement, at: int) -> int:
        """The frame rate in a word, or 0 for the default."""
        match = _LEADING_INTEGER.match(statement.word(at))
        if match is None:
            raise statement.expected("frames per second", at)
        fps = 0 if match[1] == "-" else int(match[2][:4])
        if fps > MAX_FPS:
            raise _FatalError(statement.expected(f"at most {MAX_FPS} frames per second", at))
        if match[0] != statement.word(at):
            self._warn(statement, f"{quoted(statement.word(at))} is read as {match[0]}", at)
        return fps

    def _animation(self, statement: Statement) -> None:
        self.current = None
        block = Block(statement, statement.name(1), statement.index)
        if statement.word(2) == "alias":
            block.alias_of = statement.name(3)
            flip = statement.word(5).replace("vh", "hv")
            if statement.word(4) == "flip" and flip in FLIPS[1:]:
                block.flip = FLIPS[FLIPS.index(flip)]
            if len(statement.words) > (at := 6 if block.flip else 4):
                rest = quoted(" ".join(statement.words[at:]))
                self._warn(statement, f"an alias takes only flip h, v or hv, so {rest} is ignored", at)
        else:
            self.current = block
            for at, word in enumerate(statement.words[2:], 2):
                if _LEADING_INTEGER.match(word):
                    block.fps = self._fps(statement, at)
                elif word in LOOPS:
                    block.loop = _loop(statement, at)
                else:
                    self._warn(statement, f"{quoted(word)} is no loop mode{suggestion(word, LOOPS)}", at)
        self.result.blocks.append(block)

    def _frames(self, statement: Statement) -> None:
        if self.current is None:
            raise statement.error("a frame must follow an animation that is not an alias")
        self.current.last_line = statement.index
        statement.name(2, "a sprite")
        root = self.result.root_after(statement.index)
        paths: list[str] = []
        for at, word in enumerate(statement.words[2:], 2):
            missing = []
            for item in _items(word):
                if isinstance(item, int):
                    path = self.finder.paths[item] if 0 <= item < len(self.finder.paths) else None
                else:
                    path = self.finder.find(item, root)
                paths += [path] if path else []
                missing += [] if path else [str(item)]
            if missing:
                more = f" and {len(missing) - 1:,} more" if len(missing) > 1 else ""
                self._warn(statement, f"no sprite matches the frame {quoted(missing[0])}{more}", at)
        if paths:
            self.current.frames[statement.index] = tuple(paths)

    def _check_names(self) -> None:
        blocks = self.result.blocks
        by_name: dict[str, Block] = {}
        for block in blocks:
            if (first := by_name.setdefault(block.name, block)) is not block:
                message = f"{quoted(block.name)} is already defined on line {first.statement.index + 1}"
                raise block.statement.error(message, 1)
        for block in blocks:
            if block.alias_of is not None and block.alias_of not in by_name:
                message = (
                    f"there is no animation {quoted(block.alias_of)}{suggestion(block.alias_of, by_name)}"
                )
                raise block.statement.error(message, 3)
        if (cyclic := first_in_cycle(self.result.aliases())) is not None:
            raise blocks[cyclic].statement.error("the aliases form a cycle", 3)


def _loop(statement: Statement, at: int) -> Loop:
    for loop in LOOPS:
        if loop == statement.word(at):
            return loop
    raise statement.expected(f"one of {', '.join(LOOPS)}", at)


def _require_few_frames(statements: list[Statement]) -> None:
    """Refuses too many frames before any range is expanded."""
    total = 0
    for statement in statements:
        if statement.keyword == "- frame":
            for at, word in enumerate(statement.words[2:], 2):
                total += (".." in word and len(_range(word)[0])) or 1
                if total > Limits.frames:
                    raise statement.error(f"this is above the limit of {Limits.frames:,} frames", at)


def _items(word: str) -> Iterable[int | str]:
    """The indexes or paths that a word stands for. One that only looks like a range is a path."""
    if _INDEX.fullmatch(word):
        return [int(word)]
    numbers, item = _range(word)
    return map(item, numbers) if numbers else [unquote(word)]


def _range(word: str) -> tuple[range, Callable[[int], int | str]]:
    """The numbers, none if the word is no range, and the index or the path that each stands for."""
    ends = _RANGE.fullmatch(word) if ".." in word else None
    if ends and _INDEX.fullmatch(ends[1]) and _INDEX.fullmatch(ends[2]):
        return _between(int(ends[1]), int(ends[2])), int
    first, last = (_numbered(unquote(end)) for end in ends.groups()) if ends else (None, None)
    if not (first and last and first[::2] == last[::2]):
        return range(0), int
    before, digits, after = first
    width = len(digits) if digits.startswith("0") else 0
    return _between(int(digits), int(last[1])), lambda number: f"{before}{number:0{width}}{after}"


def _numbered(name: str) -> tuple[str, str, str] | None:
    """What comes before the last run of digits, the digits, and what follows them."""
    match = re.match(r"([^0-9]*+)([0-9]{1,10}+)(?![0-9])(.*)", name[::-1], re.DOTALL)
    return (match[3][::-1], match[2][::-1], match[1][::-1]) if match else None


def _between(first: int, last: int) -> range:
    """The numbers from `first` to `last` in either direction, or none if they are too many for a range."""
    step = 1 if last >= first else -1
    return range(first, last + step, step) if abs(last - first) < _MAX_RANGE else range(0)
