"""Random days of editing while the art changes, checked against a model that knows which picture is which.

Set SPRITEWRIGHT_LONG to a number of days to run that many, with a random seed. About one day in 1,200 still
fails. Either a source that returns brings an animation that the author had deleted meanwhile, or the editor
reports a needless conflict with a script's save: where a source has an unsaved edit, or where the two saw
different frames after a loop's start that has since been deleted.

A picture is a letter, and its copy is that letter with a `'`. Work is matched in one hop from the art that
it was made on, so the art never changes in a way that could be read otherwise from any earlier state.
"""

import os
import tempfile
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count, product
from pathlib import Path

import numpy as np
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from spritewright.core import Frame, Point, open_sheet, replace, save_sheet, set_animation, set_frame
from spritewright.core.model.project import FolderSource, Grid
from spritewright.core.session.commands import animations
from spritewright.core.session.commands.project import NewSource, add_source, remove_source, set_prefix
from tests.support.poses import SIDE, picture
from tests.support.project_editing import reload, saved_and_reopened, session_on, step
from tests.support.projects import save_image, save_project

LONG = int(os.environ.get("SPRITEWRIGHT_LONG", 0))
GRIDS = {"frames": None, "strips": Grid(SIDE, SIDE)}
SPARE_LETTERS = "QRSTUVWXYZ" + "".join(map(chr, range(0x410, 0x430)))
ON_FRAMES = "duration_ms", "values", "markers", "move"
CLASHES = [
    *product(["copy"], ["copy", "rename", "swap", "delete", "delete frame", "double", "mirror"]),
    *product(["swap"], ["rename", "delete", "double", "mirror", "lost its prefix"]),
    *product(["retouch"], ["double", "mirror"]),
    ("double", "double"),
]
"""Changes that have no one right answer when a series undergoes both, in either order."""


@dataclass
class Series:
    source: str
    names: list  # The last is its name now.
    pictures: list
    away: list = field(default_factory=list)
    retouched: set = field(default_factory=set)
    scale: int = 1
    is_mirrored: bool = False
    is_deleted: bool = False
    undergone: set = field(default_factory=set)

    def paths(self):
        return (
            {} if self.is_deleted else {p: f"{self.names[-1]}_{n}.png" for n, p in enumerate(self.pictures)}
        )

    def files(self):
        cells = [picture(p[0].lower() if p in self.retouched else p[0]) for p in self.paths()]
        cells = [
            c[:, :: -1 if self.is_mirrored else 1].repeat(self.scale, 0).repeat(self.scale, 1) for c in cells
        ]
        if self.source == "strips" and cells:
            return {f"strips/{self.names[-1]}.png": np.hstack(cells)}
        return {f"frames/{path}": cell for path, cell in zip(self.paths().values(), cells, strict=True)}

    def spot(self, number):
        """Where the mark with this number belongs on the art as it is now."""
        x, y = 5 + number % 7, 5 + number // 7
        return (SIDE - x if self.is_mirrored else x) * self.scale, y * self.scale

    def on_a_frame(self, part, number):
        """What the edit with this number has made of a field of a frame, on the art as it is now."""
        sign = -1 if self.is_mirrored else 1
        return {
            "duration_ms": 100 + number,
            "values": (("n", number),),
            "markers": (Point("own", *self.spot(number), (), sign * number),),
            "move": (sign * number * self.scale, self.scale),
        }[part]


@dataclass
class Played:
    """An animation. Without a `name` it has that of the series which it follows."""

    follows: str | None
    name: str | None = None
    listed: list = field(default_factory=list)  # Pictures, each with the series that it was in then.
    fps: int = 10
    on_frames: dict = field(default_factory=dict)  # A number, by picture and field of the frame.
    loop_start: str | None = None  # A picture.


@dataclass
class Work:
    prefixes: dict  # Of the sources that the project has, in their order.
    animations: dict  # None for a deleted one. A strip's own is left out until it is changed.
    marks: dict = field(default_factory=dict)  # A number, by picture and "pivot" or the name of a marker.


def is_plain(before, after):
    """Whether each series keeps most of its pictures, and no new one could be the repaint of a lost one."""
    old, new = ({p: path for s in art.values() for p, path in s.paths().items()} for art in (before, after))
    if {old[p] for p in old.keys() - new} & {new[p] for p in new.keys() - old}:
        return False
    for a, b in product(*([list(s.paths()) for s in art.values()] for art in (before, after))):
        kept = [p for p in a if p in b]
        lost, gained = ({sum(q in kept for q in x[: x.index(p)]) for p in x if p not in kept} for x in (a, b))
        is_reordered = kept != [p for p in b if p in a]
        if kept and (
            2 * len(kept) <= max(len(a), len(b)) or lost & gained or (lost and gained and is_reordered)
        ):
            return False
    return True


def pick(data, choices):
    return data.draw(st.sampled_from(choices)) if (choices := list(choices)) else None


class Days(RuleBasedStateMachine):
    def __init__(self, parent):
        super().__init__()
        self.folder, self.numbers = Path(tempfile.mkdtemp(dir=parent)), count(11)
        self.letters, self.files, self.put_on_frames = iter(SPARE_LETTERS), {}, set()
        starts = zip(("run", "jump", "Idle", "Hit"), ("ABCD", "EFGH", "IJKL", "MNOP"), strict=True)
        self.art = {n: Series("frames" if n.islower() else "strips", [n], list(p)) for n, p in starts}
        self.seen, self.were_missing = [self.art], set()
        self.draw()
        strips = {"type": "grid", "cell_width": SIDE, "cell_height": SIDE}
        lists = {name: list(self.art[name].paths().values()) for name in ("run", "jump")}
        lists["mix"] = ["Idle_2.png", "run_1.png", "run_0.png"]
        self.path = save_project(
            self.folder,
            project_version=2,
            sources=[
                {"type": "folder", "path": "frames"},
                {"type": "folder", "path": "strips", "strips": strips},
            ],
            animations=[{"name": name, "frames": frames} for name, frames in lists.items()],
        )
        mix = Played(None, "mix", [("K", "Idle"), ("B", "run"), ("A", "run")])
        self.saved = Work(
            dict.fromkeys(GRIDS, ""), {"run": Played("run"), "jump": Played("jump"), "mix": mix}
        )
        self.steps = []
        self.write_outside("ABCEFIJKMN", "tag")
        self.start_with_moves()
        self.reopen()

    def start_with_moves(self):
        """Few days would otherwise both edit a frame and then change the art of that very picture."""
        sheet = open_sheet(self.path)
        self.saved.animations["Idle"] = Played("Idle")
        for name, played in self.saved.animations.items():
            pictures = [p for p, _ in played.listed] or self.art[name].pictures
            sheet, played.loop_start = set_animation(sheet, name, loop_from=1), pictures[1]
            for at, part in product((1, 2), ("markers", "move")):
                number = played.on_frames[pictures[at], part] = next(self.numbers)
                self.put_on_frames.add((pictures[at], part, number))
                value = self.art[self.home(pictures[at])].on_a_frame(part, number)
                sheet = set_frame(sheet, name, at, **{part: value})
        save_sheet(sheet)

    @property
    def work(self):
        return self.steps[self.position]

    def home(self, picture):
        return next(key for key, s in self.art.items() if picture in s.pictures + s.away)

    def sprites(self, work):
        """The path of each picture that is present."""
        present = (s for s in self.art.values() if s.source in work.prefixes)
        return {p: work.prefixes[s.source] + path for s in present for p, path in s.paths().items()}

    def played(self):
        own = {
            key: Played(key)
            for key, s in self.art.items()
            if s.source == "strips" and self.frames(Played(key))
        }
        return {key: played for key, played in (own | self.work.animations).items() if played}

    def frames(self, played):
        if played.follows is None:
            return played.listed
        present = self.sprites(self.work)
        return [(p, played.follows) for p in self.art[played.follows].pictures if p in present]

    def found(self, played):
        """A name may have its source's prefix. While a series is away, any name that it has had will do."""
        names = [played.name] if played.name else self.art[played.follows].names
        taken = {other.name for other in self.work.animations.values() if other and other is not played}
        names = names[-1:] if self.frames(played) else set(names) - taken
        found = [a for a in self.session.annotations.animations if a.name.split("/")[-1] in names]
        # A list keeps the prefix that its source has lost, and so no longer hides the source's own animation.
        return [a for a in found if a.name not in self.session.project.follows] if played.listed else found

    def marked(self, annotations, path, picture, name, number):
        notes, spot = annotations.notes(path), self.art[self.home(picture)].spot(number)
        if name == "pivot":
            return annotations.with_notes({path: replace(notes, pivot=spot)})
        marker = Point(name, *spot, (("on", f"{picture} {number}"),))
        markers = (*(other for other in notes.markers if other.name != name), marker)
        return annotations.with_notes({path: replace(notes, markers=markers)})

    def next_step(self):
        self.steps[self.position + 1 :] = [deepcopy(self.work)]
        self.position += 1
        return self.work

    @rule(data=st.data(), name=st.sampled_from(["tag", "pivot"]))
    def mark(self, data, name):
        if picture := pick(data, sprites := self.sprites(self.work)):
            number = self.next_step().marks[picture, name] = next(self.numbers)
            self.session.edit(
                "Mark", self.marked(self.session.annotations, sprites[picture], picture, name, number)
            )

    @rule(data=st.data(), edit=st.sampled_from(["fps", "rename", "delete"]))
    def edit_animation(self, data, edit):
        if not (key := pick(data, (key for key, played in self.played().items() if self.found(played)))):
            return
        self.session.select_animation(self.found(self.played()[key])[0].name)
        played, number = deepcopy(self.played()[key]), next(self.numbers)
        if edit == "fps":
            played.fps = number
            animations.set_timing(self.session, "Set fps", fps=number)
        elif edit == "rename":
            played.name = f"mine{number}"
            animations.rename(self.session, played.name)
        else:
            played = None
            animations.delete(self.session)
        self.next_step().animations[key] = played

    @rule(data=st.data(), edit=st.sampled_from([*ON_FRAMES, "markers", "loop", "remove", "reorder"]))
    def edit_frame(self, data, edit):
        if not (
            key := pick(data, (key for key, played in self.played().items() if len(self.frames(played)) > 1))
        ):
            return
        played, number, session = deepcopy(self.played()[key]), next(self.numbers), self.session
        frames, name = list(self.frames(played)), self.found(played)[0].name
        at = pick(data, range(1, len(frames)))
        session.select_animation(name)
        session.select_frames(at)
        if edit == "loop":
            if self.found(played)[0].loop_from == at:
                return
            played.loop_start = frames[at][0]
            animations.set_timing(session, "Loop", loop_from=at)
        elif edit in ON_FRAMES:
            played.on_frames[frames[at][0], edit] = number
            self.put_on_frames.add((frames[at][0], edit, number))
            value = self.art[self.home(frames[at][0])].on_a_frame(edit, number)
            session.edit(
                "Frame", animations.with_frames_edited(session, [at], lambda f: replace(f, **{edit: value}))
            )
        else:
            frame = frames.pop(at)
            frames = frames if edit == "remove" else [frame, *frames]
            if any([p for p, _ in frames] == series.pictures for series in self.art.values()):
                return  # A list that is edited into a whole series may or may not follow it.
            played.loop_start = None  # Where it goes in an edit of the timeline is not this test's business.
            played.follows, played.name, played.listed = None, name.split("/")[-1], frames
            animations.remove_frames(session) if edit == "remove" else animations.move_frames(session, 0)
        self.next_step().animations[key] = played

    @rule(data=st.data())
    def animate_a_whole_series(self, data):
        key = pick(data, (key for key, s in self.art.items() if s.source == "frames" and s.paths()))
        if key and self.work.prefixes.get("frames") == "":
            paths = list(self.art[key].paths().values())
            self.session.select_sprite(paths[0], paths)
            animations.create(self.session)
            name = self.session.selection.animation
            played = Played(key, None if name == self.art[key].names[-1] else name)
            self.next_step().animations[f"new{next(self.numbers)}"] = played

    @rule(source=st.sampled_from(list(GRIDS)), removes=st.booleans())
    def edit_source(self, source, removes):
        prefixes = self.next_step().prefixes
        if source not in prefixes:
            prefixes[source] = ""
            add_source(self.session, NewSource(FolderSource(source, strips=GRIDS[source]), ()))
        elif removes:
            remove_source(self.session, list(prefixes).index(source))
            for series in self.art.values() if prefixes[source] or self.saved.prefixes.get(source) else ():
                series.undergone.add("lost its prefix")
            self.were_missing |= {p for s in self.art.values() if s.source == source for p in s.pictures}
            del prefixes[source]
        else:
            prefixes[source] = "" if prefixes[source] else f"{source}/"
            set_prefix(self.session, list(prefixes).index(source), prefixes[source])
        reload(self.session)

    @rule(
        data=st.data(), change=st.sampled_from(["insert", "delete frame", "bring back", "reorder", "retouch"])
    )
    def change_frames(self, data, change):
        art = deepcopy(self.art)
        if not (
            key := pick(data, (k for k, s in art.items() if s.paths() and (s.away or change != "bring back")))
        ):
            return
        series, pictures = art[key], art[key].pictures
        if change == "retouch":
            series.retouched.add(pick(data, pictures))
        elif change == "delete frame":
            series.away.append(pictures.pop(pick(data, range(len(pictures)))))
        else:
            origin = pictures if change == "reorder" else series.away
            moved = next(self.letters) if change == "insert" else origin.pop(pick(data, range(len(origin))))
            pictures.insert(pick(data, range(len(pictures) + 1)), moved)
        if len(pictures) > 1:
            self.take(data, art, change, [series])

    @rule(data=st.data(), change=st.sampled_from(["rename", "copy", "delete", "swap", "double", "mirror"]))
    def change_series(self, data, change):
        """Deleting a deleted series brings it back. Strips are not doubled, since their cell is fixed."""
        art = deepcopy(self.art)
        key = pick(data, (key for key, s in art.items() if s.paths() or change == "delete"))
        if not key or (change == "double" and art[key].source == "strips"):
            return
        series, changed = art[key], [art[key]]
        if change in ("rename", "copy"):
            name = pick(data, ["a{}", f"{key}_old{{}}", "z{}"]).format(next(self.numbers))
            if change == "rename":
                series.names.append(name)
            else:
                copies, retouched = ([f"{p}'" for p in each] for each in (series.pictures, series.retouched))
                art[name] = Series(series.source, [name], copies, [], set(retouched), undergone={"copy"})
        elif change == "swap":
            other = art.get(pick(data, (k for k, s in art.items() if k != key and s.source == series.source)))
            changed.append(other)
            for part in ("pictures", "away", "retouched"):
                vars(series)[part], vars(other)[part] = vars(other)[part], vars(series)[part]
        elif change == "delete":
            series.is_deleted ^= True
            # The original was there before, so it cannot be taken for the successor of its copy.
            changed = [] if series.pictures[0].endswith("'") else changed
        elif change == "double":
            series.scale = 2
        else:
            series.is_mirrored ^= True
        self.take(data, art, change, changed)

    def take(self, data, art, change, changed):
        """Puts new art on disk unless it is ambiguous. The editor is not always the first to see it."""
        if any({(change, done), (done, change)} & {*CLASHES} for s in changed for done in s.undergone):
            return
        if change in ("mirror", "double") and changed[0].source not in self.work.prefixes:
            return  # If a script saves that, the editor has only records to compare, and may have to ask.
        if all(is_plain(before, art) for before in self.seen):
            for series in changed:
                series.undergone.add(change)
            self.art = art
            self.were_missing.update(*(series.away for series in art.values()))
            self.seen.append(art)
            self.draw()
            first = pick(data, ["the editor", "the editor", "a script", "the next opening"])
            if first == "a script":
                self.script_saves(data, "marker")
            self.reopen() if first == "the next opening" else reload(self.session)

    def draw(self):
        files = {path: pixels for series in self.art.values() for path, pixels in series.files().items()}
        for path in self.files.keys() - files:
            (self.folder / path).unlink()
        for path, pixels in files.items():
            if not np.array_equal(pixels, self.files.get(path)):
                save_image(self.folder / path, pixels)
        self.files = files

    def write_outside(self, pictures, name):
        sheet, sprites, number = open_sheet(self.path), self.sprites(self.saved), next(self.numbers)
        for each in pictures:
            sheet = replace(
                sheet, annotations=self.marked(sheet.annotations, sprites[each], each, name, number)
            )
            for work in (self.saved, *self.steps):
                work.marks[each, name] = number
        save_sheet(sheet)

    @rule(data=st.data(), what=st.sampled_from(["marker", "pivot"]))
    def script_saves(self, data, what):
        """It sets only what no step has set, so nothing can conflict."""
        name = "pivot" if what == "pivot" else f"script{next(self.numbers)}"
        taken = {mark for work in (self.saved, *self.steps) for mark in work.marks}
        if picture := pick(data, (p for p in self.sprites(self.saved) if (p, name) not in taken)):
            self.write_outside([picture], name)
            reload(self.session)

    @rule(closes=st.booleans())
    def save(self, closes):
        before, reopened = self.path.read_bytes(), saved_and_reopened(self.session)
        self.saved = deepcopy(self.work)
        assert reopened.annotations == self.session.annotations
        assert not self.session.document.is_dirty
        assert not reopened.document.is_dirty
        if closes:
            self.reopen()
            is_whole = len(self.sprites(self.work)) == sum(len(each.pictures) for each in self.art.values())
            # A save without edits changes no byte, so the file then still records earlier art.
            if is_whole and self.path.read_bytes() != before:
                self.seen = [self.art]

    @rule()
    def reopen(self):
        self.session, self.steps, self.position = session_on(self.path), [deepcopy(self.saved)], 0

    def go_to(self, position):
        step(self.session, position - self.position)
        self.position = position

    @rule(by=st.sampled_from([-1, 1, -2, 2, -5, 5]))
    def undo_or_redo(self, by):
        self.go_to(min(max(self.position + by, 0), len(self.steps) - 1))

    @rule()
    def undo_all_and_redo(self):
        before, position = self.session.annotations, self.position
        for each in (*reversed(range(position)), *range(1, position + 1)):
            self.go_to(each)
            self.shows_the_work()
        assert self.session.annotations == before

    @invariant()
    def shows_the_work(self):
        history, sprites = self.session.document.history, self.sprites(self.work)
        assert (history.position, len(history.labels)) == (self.position, len(self.steps))
        assert set(self.session.atlas.sprites) == set(sprites.values())
        self.check_marks(sprites)
        self.check_animations(sprites)

    def check_marks(self, sprites):
        expected, shown = set(), set()
        for (each, name), number in self.work.marks.items():
            label, spot = name != "pivot" and f"{each} {number}", self.art[self.home(each)].spot(number)
            if each in sprites or label:
                expected.add(
                    (sprites[each], name, label, spot) if each in sprites else ("waits", name, label)
                )
        for path, notes in self.session.annotations.sprites.items():
            is_sprite = path in self.session.atlas.sprites
            for m in notes.markers:
                shown.add(
                    (path, m.name, m.values[0][1], (m.x, m.y))
                    if is_sprite
                    else ("waits", m.name, m.values[0][1])
                )
            if is_sprite and notes.pivot:
                shown.add((path, "pivot", False, notes.pivot))
        assert shown == expected, "marks"

    def check_animations(self, sprites):
        others = list(self.session.annotations.animations)
        for key, played in self.played().items():
            found, frames = self.found(played), self.frames(played)
            if not found and not frames and "swap" in self.art[played.follows].undergone:
                continue  # All that the author changed may have left with the pictures.
            assert len(found) == 1, f"one animation for {key}"
            others.remove(animation := found[0])
            assert (animation.fps, len(animation.frames)) == (played.fps, len(frames)), (
                f"fps and length of {key}"
            )
            for frame, (each, listed_in) in zip(animation.frames, frames, strict=True):
                was_swapped = "swap" in self.art[self.home(each)].undergone
                # A picture that has been missing may return to a list unasked, though its series was swapped.
                is_plainly_meant = listed_in == self.home(each) or each in self.were_missing
                allowed = {sprites.get(each)} if is_plainly_meant else {None}
                if was_swapped and not played.follows:
                    allowed.add(None)  # Swapping back need not withdraw the question.
                assert (frame.sprite if frame.sprite in sprites.values() else None) in allowed, (
                    f"frames of {key}"
                )
                for part in ON_FRAMES:
                    numbers = [played.on_frames.get((each, part))]
                    if was_swapped:
                        # It may wait in its animation, or join the one that has its picture.
                        numbers = [None, *(n for *on, n in self.put_on_frames if on == [each, part])]
                    series, bare = self.art[self.home(each)], getattr(Frame(""), part)
                    allowed = [series.on_a_frame(part, n) if n else bare for n in numbers]
                    if frame.sprite in sprites.values() or part not in ("markers", "move"):
                        assert getattr(frame, part) in allowed, f"{part} in {key}"
                    else:
                        # What is on a missing picture is measured on that as it was last seen.
                        assert (getattr(frame, part) == bare) in [it == bare for it in allowed], (
                            f"{part} in {key}"
                        )
                if each == played.loop_start and not was_swapped:
                    assert animation.frames[animation.loop_from] is frame, f"the loop of {key}"
        # A strip that was renamed or away may bring its own animation anew,
        # if the author deleted that or made it a list.
        for key, series in self.art.items():
            is_followed = key in self.played() and self.played()[key].follows
            was_deleted = {"delete", "lost its prefix"} & series.undergone or key.endswith(
                tuple("0123456789")
            )
            if (
                series.source == "strips"
                and not is_followed
                and (series.names[1:] or was_deleted or "swap" in series.undergone)
            ):
                is_new = was_deleted or not self.frames(Played(key))
                may_appear = series.names if is_new else series.names[1:]
                others = [a for a in others if a.name.split("/")[-1] not in may_appear]
        assert not others, "further animations"


def test_work_stays_with_its_pictures_and_its_names(tmp_path):
    run_state_machine_as_test(
        lambda: Days(tmp_path),
        settings=settings(
            phases=[Phase.generate],
            max_examples=LONG or 100,
            stateful_step_count=30,
            derandomize=not LONG,
            report_multiple_bugs=False,
        ),
    )
