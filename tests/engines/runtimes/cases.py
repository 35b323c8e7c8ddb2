"""The cases that every runtime helper must pass: a random sheet, commands, and the core's answer to each.

A driver in each language reads one command to a line, and prints one line for each of the last four:

    actor ID ANIMATION SPEED X Y SCALE_X SCALE_Y ANGLE FLIP_X FLIP_Y
    play ID ANIMATION RESTART
    update ID SECONDS           the frame from 0, whether it has finished, and the `n` of each frame event
    markers ID                  each marker's `n` and bounds, and its points unless it is a circle
    overlaps ID NAME ID NAME    1 or 0
    hit ID NAME ID NAME         the `n` of the marker that hits, or nothing
"""

from functools import cache
from itertools import count, product
from random import Random

from msgspec.structs import replace

from spritewright.core.geometry.overlap import overlaps, placed
from spritewright.core.model.animation import FLIPS, LOOPS, Animation, Frame
from spritewright.core.model.annotations import Notes
from spritewright.core.model.atlas import Region, Sprite
from spritewright.core.model.markers import Circle, Point, Polygon, Rectangle
from spritewright.core.model.transform import Placement, place
from spritewright.core.playback.clip import Clip, clip_of
from spritewright.core.playback.player import Player
from tests.support.awkward_sheets import sheet_of

KINDS = ("point", "rectangle", "circle", "polygon")
EACH_KIND = 12
AN_HOUR = 3600.000371


def random_marker(random, kind, name, number):
    """On a small grid, so that shapes often just touch. Polygons may be flat, concave or self-crossing."""
    x, y, values = random.randint(0, 8), random.randint(0, 8), (("n", number),)
    if kind == "point":
        return Point(name, x, y, values)
    if kind == "rectangle":
        return Rectangle(name, x / 2, y / 2, random.randint(0, 8), random.randint(0, 8), values)
    if kind == "circle":
        return Circle(name, x, y, random.choice((0, 1, 2.5, 3, 5)), values)
    corners = range(random.choice((1, 2, 3, 4, 5, 7, 9)))
    return Polygon(name, tuple((random.randint(-2, 10), random.randint(-2, 10)) for _ in corners), values)


@cache
def sheet():
    """Sprites such as `circle3` have one marker. Those that are animated have up to three."""
    random, numbers, notes, animations = Random(1), count(1), {}, []

    def add_sprite(path, kinds_and_names):
        markers = tuple(random_marker(random, *pair, next(numbers)) for pair in kinds_and_names)
        pivot = (random.randint(0, 16) / 2, random.randint(0, 8)) if random.random() < 0.8 else None
        notes[path] = Notes(pivot, markers)
        return path

    for kind, number in product(KINDS, range(EACH_KIND)):
        add_sprite(f"{kind}{number}", [(kind, "it")])
    for loop, length, is_even in product(LOOPS, (1, 2, 5, 7), (True, False)):
        name, frames = f"{loop}{length}{'even' * is_even}", []
        for at in range(length):
            names = ["body", *["blade"] * random.choice((0, 0, 1, 1, 2))]
            path = add_sprite(f"{name}/{at}", [(random.choice(KINDS[1:]), it) for it in names])
            duration = None if is_even else random.choice((None, 7, 30, 125, 250))
            frames.append(Frame(path, duration, (("n", next(numbers)),) * random.randint(0, 1)))
        animations += [
            Animation(name, tuple(frames), random.choice((8, 12, 24, 12.5)), loop, random.choice(FLIPS)),
            Animation(f"{name}-alias", flip=random.choice(FLIPS), alias_of=name),
            Animation(f"{name}-alias-alias", flip=random.choice(FLIPS), alias_of=f"{name}-alias"),
        ]
    made = sheet_of([Sprite(path, 8, 8, Region(0, 0, 0, 8, 8)) for path in notes], notes, animations)
    return replace(made, annotations=replace(made.annotations, global_markers=(Point("pivot", 3, 5),)))


def random_placement(random):
    """Half are exact in floating point, so that touching is tested. The rest are at any angle and scale."""
    if random.random() < 0.5:
        x, y, angle = random.randint(-3, 3), random.randint(-3, 3), 90 * random.randint(-4, 4)
        scales = random.choices((1, 1, 1, 1, 2, 0.5, -1, 0), k=2)
    else:
        x, y, angle = random.uniform(-5, 5), random.uniform(-5, 5), random.uniform(-400, 400)
        scales = [random.choice((0, -1, *[1] * 12)) * random.uniform(0.1, 2.5) for _ in range(2)]
    return Placement(x, y, *scales, angle, random.choice(FLIPS))


class Reference:
    """An actor as the core has it. It knows its place from the total time, and never steps a clock."""

    def __init__(self, name, speed, placement):
        self.speed, self.placement = speed, placement
        self.play(name)

    def play(self, name):
        annotations = sheet().annotations
        is_still = name in sheet().atlas.sprites
        self.clip = Clip(name, (Frame(name),), 1, "once", "") if is_still else clip_of(annotations, name)
        self.player = Player(self.clip, speed=self.speed).restarted()
        self.order = self.clip.steps[:: 1 if self.speed > 0 else -1]
        self.played, self.begun, self.shown, self.struck = 0, 0, range(1), set()

    def frame(self, turn):
        """The frame that is shown at the first, second or a later turn since `play`."""
        return self.clip.frames[self.order[turn % len(self.order)]]

    def update(self, seconds):
        self.played += seconds * abs(self.speed)
        # The nudge settles a time that is on a boundary but for rounding.
        played = self.played + 5e-10
        player = self.player.advanced(played / abs(self.speed))
        step = self.clip.step_at(player.time, reverse=self.speed < 0)
        passes = int(played // self.clip.seconds) if self.clip.repeats else 0
        turn = passes * len(self.order) + (step if self.speed > 0 else len(self.order) - 1 - step)
        begun, self.begun = range(self.begun, turn + 1), turn + 1
        self.shown = begun or range(turn, turn + 1)
        return [player.position, player.finished, *(n for at in begun for _, n in self.frame(at).values)]

    def update_after_pause(self, seconds):
        """Of many whole passes, the helpers report the events of only one."""
        one_pass = self.clip.seconds / abs(self.speed)
        return self.update(one_pass + seconds % one_pass)

    def shapes(self, name=None, turn=None):
        annotations, path = sheet().annotations, self.frame(self.shown[-1] if turn is None else turn).sprite
        affine = place(annotations.pivot(path), self.placement, self.clip.flip)
        return [(m, placed(m, affine)) for m in annotations.notes(path).markers if name in (None, m.name)]

    def markers(self):
        numbers = []
        for marker, shape in self.shapes():
            points = () if marker.type == "circle" else shape.vertices
            numbers += [marker.values[0][1], *shape.box, *(number for point in points for number in point)]
        return numbers

    def touching(self, name, other, other_name, turn=None):
        theirs = [shape for _, shape in other.shapes(other_name)]
        return [m for m, shape in self.shapes(name, turn) if any(overlaps(shape, it) for it in theirs)]

    def hit(self, name, other, other_name):
        for turn in self.shown:
            first = turn
            while first and sheet().annotations.notes(self.frame(first - 1).sprite).marker(name):
                first -= 1
            if (first, other) not in self.struck and (found := self.touching(name, other, other_name, turn)):
                self.struck.add((first, other))
                return [found[0].values[0][1]]
        return []


def spawn(random, script, label, name, speed=1):
    at = random_placement(random)
    flips = int("h" in at.flip), int("v" in at.flip)
    script.append((("actor", label, name, speed, at.x, at.y, at.scale_x, at.scale_y, at.angle, *flips), None))
    return Reference(name, speed, at)


def add_shape_cases(random, script):
    for _, first, second in product(range(250), KINDS, KINDS):
        a = spawn(random, script, "a", f"{first}{random.randrange(EACH_KIND)}")
        b = spawn(random, script, "b", f"{second}{random.randrange(EACH_KIND)}")
        script.append((("markers", "a"), a.markers()))
        script.append((("overlaps", "a", "it", "b", "it"), [bool(a.touching("it", b, "it"))]))


def add_fights(random, script):
    names = [animation.name for animation in sheet().annotations.animations]
    for name, speed in product(names, (1, -1.5)):
        a = spawn(random, script, "a", name, speed)
        targets = {label: spawn(random, script, label, random.choice(names)) for label in "bc"}
        actors = {"a": a, **targets}
        longest = min(actor.clip.seconds for actor in actors.values()) * 1.25
        seconds = min(1 / random.choice((4, 7, 12, 30, 60)), longest)
        for _ in range(14):
            if random.random() < 0.1:
                is_restart = random.random() < 0.5
                is_over = not a.clip.repeats and a.played + 5e-10 >= a.clip.seconds
                script.append((("play", "a", name, int(is_restart)), None))
                if is_restart or is_over:
                    a.play(name)
            script += [(("update", label, seconds), actor.update(seconds)) for label, actor in actors.items()]
            for label, target in targets.items():
                script.append((("hit", "a", "blade", label, "body"), a.hit("blade", target, "body")))
        script.append((("update", "a", AN_HOUR), a.update_after_pause(AN_HOUR)))
        script.append((("hit", "a", "body", "a", "body"), []))
        script.append((("markers", "a"), a.markers()))


@cache
def script():
    """Each command, as words, with the numbers that it must print or None."""
    commands = []
    add_shape_cases(Random(2), commands)
    add_fights(Random(3), commands)
    return commands
