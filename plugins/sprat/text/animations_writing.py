"""Bringing `animations.txt` up to date with a sheet."""

from collections.abc import Sequence

from msgspec.structs import replace

from spritewright.core import Animation, Report
from spritewright.plugins.sprat.legal import name_on_a_line
from spritewright.plugins.sprat.raw.grammar import MAX_FPS
from spritewright.plugins.sprat.text.animations import DEFAULT_FPS, Animations, Block, parse_animations
from spritewright.plugins.sprat.text.finding import Finder
from spritewright.plugins.sprat.text.lines import Edits, TextFile, aligned, quote


def updated_animations(
    file: TextFile, animations: Sequence[Animation], finder: Finder, report: Report, *, in_layout: bool
) -> TextFile:
    old = parse_animations(file, finder, in_layout=in_layout)
    new = _expressible(animations, report)
    writer = _Writer(file, old, finder)
    # The sprat tools give an alias the default fps, so this is what brings a `.sprat` back as it was.
    alias_fps = next((animation.fps for animation in new if animation.alias_of is not None), DEFAULT_FPS)
    if not file.lines and alias_fps != DEFAULT_FPS and alias_fps in range(1, MAX_FPS + 1):
        writer.edits.insert_after(-1, f"fps {int(alias_fps)}")
    writer.sync(new)
    return writer.edits.applied()


def _expressible(animations: Sequence[Animation], report: Report) -> list[Animation]:
    """The animations with distinct names that fit on a line, and with flips on aliases only."""
    reserved = {animation.name for animation in animations}
    taken: set[str] = set()

    def unused(wanted: str, own: str | None) -> str:
        name, number = wanted, 1
        while name in taken or (name != own and name in reserved):
            number += 1
            name = f"{wanted}-{number}"
        taken.add(name)
        return name

    names = [unused(name_on_a_line(animation.name, report), animation.name) for animation in animations]
    renamed = {
        animation.name: name for animation, name in reversed(list(zip(animations, names, strict=True)))
    }
    result = []
    for animation, name in zip(animations, names, strict=True):
        if name != renamed[animation.name]:
            report.change("animations that share a name are numbered", animation.name)
        if animation.alias_of is not None:
            result.append(replace(animation, name=name, frames=(), alias_of=renamed[animation.alias_of]))
        elif animation.flip:
            report.change("flipped animations are written as aliases of unflipped ones", animation.name)
            source = replace(animation, name=unused(f"{name}-unflipped", None), flip="")
            result += [source, replace(animation, name=name, frames=(), alias_of=source.name)]
        else:
            result.append(replace(animation, name=name))
    return result


class _Writer:
    def __init__(self, file: TextFile, old: Animations, finder: Finder) -> None:
        self.edits = Edits(file)
        self.old = old
        self.finder = finder
        self.index_of = {path: index for index, path in enumerate(finder.paths)}

    def sync(self, animations: Sequence[Animation]) -> None:
        blocks = self.old.blocks
        top = blocks[0].statement.index - 1 if blocks else self.edits.last
        for before, after in aligned([block.name for block in blocks], [each.name for each in animations]):
            if before is not None:
                block = blocks[before]
                self._update(block, None if after is None else animations[after])
                top = block.last_line
            elif after is not None:
                self.edits.insert_after(top, self._heading(animations[after]))
                for frame in animations[after].frames:
                    self.edits.insert_after(top, self._frame(frame.sprite, top))

    def _update(self, block: Block, animation: Animation | None) -> None:
        top = block.statement.index
        if animation is None or not self._says(block, animation):
            self.edits.replace(top, self._heading(animation) if animation else None)
        # A line of several frames stays as it is for as long as they follow one another.
        runs = {paths[0]: paths for paths in block.frames.values() if len(paths) > 1}
        paths = tuple(frame.sprite for frame in animation.frames) if animation else ()
        if paths == tuple(path for line in block.frames.values() for path in line):
            return
        new = []
        position = 0
        while position < len(paths):
            run = runs.get(paths[position], ())
            if not run or paths[position : position + len(run)] != run:
                run = (paths[position],)
            new.append(("\n".join(self._frame(path, top) for path in run), run))
            position += len(run)
        self.edits.sync(list(block.frames.items()), new, top)

    def _says(self, block: Block, animation: Animation) -> bool:
        if (block.name, block.alias_of, block.flip) != (animation.name, animation.alias_of, animation.flip):
            return False
        timing = block.fps or self.old.fps, block.loop or self.old.loop
        return block.alias_of is not None or timing == (animation.fps, animation.loop)

    def _heading(self, animation: Animation) -> str:
        if animation.alias_of is not None:
            flip = f" flip {animation.flip}" if animation.flip else ""
            return f"animation {quote(animation.name)} alias {quote(animation.alias_of)}{flip}"
        loop = "" if animation.loop == self.old.loop else f" {animation.loop}"
        return f"animation {quote(animation.name)} {animation.fps}{loop}"

    def _frame(self, path: str, line: int) -> str:
        reference = self.finder.reference(path, self.old.root_after(line))
        return f"- frame {quote(reference) if reference else self.index_of[path]}"
