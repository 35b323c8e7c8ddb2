"""The cases that every runtime helper must pass: a random sheet, commands, and the core's answer to each.

A driver in each language reads one command to a line. These print nothing:

    actor ID ANIMATION SPEED X Y SCALE_X SCALE_Y ANGLE FLIP_X FLIP_Y
    play ID ANIMATION RESTART
    speed ID SPEED
    stand ID ID X               places the first as the second is placed, but X further right
    wait ID SECONDS             updates
    seek ID SECONDS
    rearm ID NAME               with `all` for no name
    save ID                     keeps the actor's state as text
    restore ID                  replaces the actor by a new one, which is given that state

Each of these prints one line:

    update ID SECONDS           the frame from 0, whether it has finished, and the `n` of each frame event
    travel ID                   takes the travel and adds it to the position, and gives that position
    clock ID                    the frame, whether it has finished, the time, and the animation's `n` and `m`
    markers ID                  each marker's `n`, bounds and points
    held ID NAME                the cosine and sine of a point's angle, its flips, and whether it is behind
    overlaps ID NAME ID NAME    1 or 0
    hit ID NAME ID NAME         the `n`, left and top of the marker that hits, or nothing
    fight ID NAME ID NAME SECONDS TIMES
                                the number of hits in a loop of update, travel and one call of hit
    events ID SECONDS           only in JavaScript: updates, and gives the events alone
"""

import math
from functools import cache
from itertools import count, product
from random import Random

from msgspec.structs import replace

from spritewright.core.collisions.hit_table import hit_table, track_of
from spritewright.core.geometry.overlap import placed
from spritewright.core.model.animation import BLANK, FLIPS, LOOPS, Animation, Frame, combine_flips
from spritewright.core.model.annotations import Notes
from spritewright.core.model.atlas import Region, Sprite
from spritewright.core.model.markers import Capsule, Circle, Point, Polygon, Rectangle, cos_sin
from spritewright.core.model.rules import Party
from spritewright.core.model.transform import Placement, place
from spritewright.core.playback.clip import clips_of
from spritewright.core.playback.player import Player
from tests.engines.fights import swings_that_hit
from tests.engines.runtimes.reference import Reference
from tests.support.awkward_sheets import sheet_of

KINDS = ("point", "rectangle", "circle", "capsule", "polygon")
EACH_KIND = 12
RATES = (2, 4, 7, 12, 30, 60)
AN_HOUR = 3600.000371


def random_marker(random, kind, name, number):
    """On a small grid, so that shapes often just touch. Polygons may be flat, concave or self-crossing."""
    x, y, values = random.randint(0, 8), random.randint(0, 8), (("n", number),)
    angle, radius = random.choice((0, 0, 0, 90, -180, 31, -112.5)), random.choice((0, 1, 2.5, 3, 5))
    if kind == "point":
        return Point(name, x, y, values, angle, random.random() < 0.5)
    if kind == "rectangle":
        return Rectangle(name, x / 2, y / 2, random.randint(0, 8), random.randint(0, 8), values, angle)
    if kind == "circle":
        return Circle(name, x, y, radius, values)
    if kind == "capsule":
        dx, dy = random.choice(((0, 0), (6, 0), (0, -5), (4, 3), (-7, 2), (-5, -5)))
        return Capsule(name, x, y, x + dx, y + dy, radius / 2, values)
    corners = range(random.choice((1, 2, 3, 4, 5, 7, 9)))
    return Polygon(name, tuple((random.randint(-2, 10), random.randint(-2, 10)) for _ in corners), values)


class RandomSheet:
    """Sprites such as `circle3` have one marker. Those that are animated have several."""

    def __init__(self):
        self.random, self.numbers, self.notes, self.animations = Random(1), count(1), {}, []
        for kind, number in product(KINDS, range(EACH_KIND)):
            self.add_sprite(f"{kind}{number}", (random_marker(self.random, kind, "it", next(self.numbers)),))
        self.notes["wall"] = Notes((0, 0), (Rectangle("body", -99, -99, 198, 198, (("n", 0),)),))
        for style, loop, length in product(("even", "uneven", "move", "bat"), LOOPS, (1, 2, 5, 7)):
            self.add_animation(f"{style}-{loop}{length}", style, loop, length)

    def add_sprite(self, path, markers):
        random = self.random
        pivot = (random.randint(0, 16) / 2, random.randint(0, 8)) if random.random() < 0.8 else None
        self.notes[path] = Notes(pivot, markers)
        return path

    def markers(self, *names):
        kinds = ("point" if name == "hand" else self.random.choice(KINDS[1:]) for name in names)
        return tuple(
            random_marker(self.random, *pair, next(self.numbers)) for pair in zip(kinds, names, strict=True)
        )

    def values(self, *keys):
        return tuple((key, next(self.numbers)) for key in keys if self.random.random() < 0.5)

    def add_animation(self, name, style, loop, length):
        """A `move` uses all that a frame can have. So does a `bat`, which seldom lacks its blade."""
        random, frames = self.random, []
        for at in range(length):
            blades = ["blade"] * (1 if style == "bat" else random.choice((0, 0, 1, 1, 2)))
            path = self.add_sprite(f"{name}/{at}", self.markers("body", *blades, "hand"))
            duration = None if style == "even" else random.choice((None, 7, 30, 125, 250))
            frame = Frame(path, duration, self.values("n"))
            frames.append(
                self.posed(frame, 0.4 if style == "move" else 0.1) if style in ("move", "bat") else frame
            )
        fps, flips = random.choice((8, 12, 24, 12.5)), random.choices(FLIPS, k=3)
        start = random.randrange(length) if style in ("move", "bat") else 0
        if style == "bat" and length == 5:
            # The swing that never ends starts within the lead-in.
            frames, start = [replace(frame, new_swing=at == 1) for at, frame in enumerate(frames)], 3
        self.animations += [
            Animation(
                name, tuple(frames), fps, loop, flips[0], loop_from=start, values=self.values("n", "m")
            ),
            Animation(f"{name}-alias", flip=flips[1], alias_of=name, values=self.values("n")),
            Animation(
                f"{name}-alias-alias", flip=flips[2], alias_of=f"{name}-alias", values=self.values("m")
            ),
        ]

    def posed(self, frame, chance):
        random = self.random
        shift, move = ((random.randint(-6, 6) / 2, random.randint(-2, 2)) for _ in range(2))
        rare = {"sprite": BLANK, "hide": (random.choice(("blade", "hand")),), "new_swing": True}
        common = {
            "markers": self.markers("blade"),
            "offset": shift,
            "flip": random.choice(FLIPS),
            "move": move,
        }
        fields = {key: value for key, value in rare.items() if random.random() < chance}
        frame = replace(frame, **fields, **{key: it for key, it in common.items() if random.random() < 0.6})
        return replace(frame, markers=frame.markers + self.markers("body")) if not frame.sprite else frame


@cache
def sheet():
    made = RandomSheet()
    sprites = [Sprite(path, 8, 8, Region(0, 0, 0, 8, 8)) for path in made.notes]
    whole = sheet_of(sprites, made.notes, made.animations)
    return replace(whole, annotations=replace(whole.annotations, global_markers=(Point("pivot", 3, 5),)))


def clips():
    return clips_of(sheet().annotations)


def random_placement(random, exact):
    """Some are exact in floating point, so that touching is tested. The rest are at any angle and scale."""
    if random.random() < exact:
        x, y, angle = random.randint(-3, 3), random.randint(-3, 3), 90 * random.randint(-4, 4)
        scales = random.choices((1, 1, 1, 1, 2, 0.5, -1, 0), k=2)
    else:
        x, y, angle = random.uniform(-5, 5), random.uniform(-5, 5), random.uniform(-400, 400)
        scales = [random.choice((0, -1, *[1] * 12)) * random.uniform(0.1, 2.5) for _ in range(2)]
    return Placement(x, y, *scales, angle, random.choice(FLIPS))


def spawn(random, script, label, name, speed=1, exact=0.5):
    at = random_placement(random, exact)
    flips = int("h" in at.flip), int("v" in at.flip)
    script.append((("actor", label, name, speed, at.x, at.y, at.scale_x, at.scale_y, at.angle, *flips), None))
    return Reference(sheet().annotations, name, speed, at)


def outline(marker, affine):
    """The helpers give a round shape 32 sides, from the left of its far end."""
    if not isinstance(marker, Circle | Capsule):
        return placed(marker, affine).vertices
    start = marker.x, marker.y
    end, corners = ((marker.x2, marker.y2), 17) if isinstance(marker, Capsule) else (start, 16)
    heading = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
    spokes = [
        (at, cos_sin(heading + turn + n * 11.25))
        for at, turn in ((end, -90), (start, 90))
        for n in range(corners)
    ]
    return [affine((x + marker.radius * cos, y + marker.radius * sin)) for (x, y), (cos, sin) in spokes]


def add_look(script, label, actor):
    numbers, pose, at = [], actor.pose(), actor.placement
    # The order of the points is that of a marker which has been mirrored with its frame.
    for (marker, shape), own in zip(actor.shapes(), pose.markers_from_pivot(), strict=True):
        points = outline(own, place((0, 0), at, actor.clip.flip))
        numbers += [marker.values[0][1], *shape.box, *(number for point in points for number in point)]
    script.append((("markers", label), numbers))
    point = next((marker for marker in pose.markers if marker.type == "point"), None)
    if point and at.scale_x and at.scale_y:
        flip = combine_flips(combine_flips(at.flip, actor.clip.flip), pose.flip)
        flip_x, flip_y = ("h" in flip) != (at.scale_x < 0), ("v" in flip) != (at.scale_y < 0)
        # With that angle and those flips, what the point holds faces the way that the point does.
        x, y = pose.place(at, actor.clip.flip).turned(cos_sin(point.angle))
        length = math.hypot(x, y) * (-1 if flip_x else 1)
        script.append((("held", label, point.name), [x / length, y / length, flip_x, flip_y, point.behind]))


def add_shape_cases(random, script):
    for _, first, second in product(range(180), KINDS, KINDS):
        a = spawn(random, script, "a", f"{first}{random.randrange(EACH_KIND)}")
        b = spawn(random, script, "b", f"{second}{random.randrange(EACH_KIND)}")
        add_look(script, "a", a)
        script.append((("overlaps", "a", "it", "b", "it"), [bool(a.touching("it", b, "it"))]))


def fight(random, actors, seconds):
    """The commands of a game in which `a` attacks the others. Most actors have their travel applied."""
    script, a = [], actors["a"]
    travelling = [label for label in actors if random.random() < 0.7]
    for _ in range(14):
        chance = random.random()
        if chance < 0.1:
            is_restart = random.random() < 0.5
            script.append((("play", "a", a.clip.name, int(is_restart)), None))
            if is_restart or a.player().finished:
                a.play()
        elif chance < 0.16 and a.speed > 0:
            time = random.uniform(0, 3 * a.clip.seconds)
            script += [(("seek", "a", time), None), (("clock", "a"), a.seek(time))]
        script += [(("update", label, seconds), actor.update(seconds)) for label, actor in actors.items()]
        script += [(("travel", label), actors[label].travel()) for label in travelling]
        if random.random() < 0.1:
            name = random.choice(("all", "blade", "body"))
            script.append((("rearm", "a", name), None))
            a.rearm(name)
        for label in "bc":
            answers = a.hits("blade", actors[label], "body", calls=random.choice((1, 1, 3)))
            script += [(("hit", "a", "blade", label, "body"), answer) for answer in answers]
    return script


def with_rollback(random, script, labels):
    """The script with a part of it played twice, which may start at any point of the game's loop."""
    start, end = sorted(random.sample(range(len(script)), 2))
    saves, restores = ([((verb, label), None) for label in labels] for verb in ("save", "restore"))
    return [*script[:start], *saves, *script[start:end], *restores, *script[start:]]


def add_fights(random, script):
    names = [clip.name for clip in clips()]
    for name, speed in product(names, (1, -1.5)):
        a = spawn(random, script, "a", name, speed)
        actors = {"a": a, **{label: spawn(random, script, label, random.choice(names)) for label in "bc"}}
        script += with_rollback(random, fight(random, actors, 1 / random.choice(RATES)), actors)
        add_look(script, "a", a)
        script.append((("update", "a", AN_HOUR), a.update(AN_HOUR)))
        script.append((("travel", "a"), a.travel()))
        script.append((("clock", "a"), a.clock()))
        script.append((("hit", "a", "body", "a", "body"), []))


def add_contacts(random, script):
    """A target leaves and comes back. Only a swing that never ends hits it again, as that of a still does."""
    for name in ("even-once1/0", *(clip.name for clip in clips() if "alias" not in clip.name)):
        a, b = spawn(random, script, "a", name, exact=1), spawn(random, script, "b", "wall")
        for x in (0, 5000, 0, 0, 5000) * 8:
            seconds = a.clip.durations_ms[a.player().position] / 4137
            b.placement = replace(a.placement, x=a.placement.x + x)
            script += [(("stand", "b", "a", x), None), (("update", "a", seconds), a.update(seconds))]
            script.append((("hit", "a", "body", "b", "body"), *a.hits("body", b, "body", calls=1)))
            script.append((("hit", "a", "body", "b", "absent"), []))


def add_turns(random, script):
    """An actor that turns back undoes the travel of the frames that it leaves."""
    for clip, _ in product(clips(), range(2)):
        a = spawn(random, script, "a", clip.name)
        there, back = (random.uniform(0, clip.seconds) for _ in range(2))
        (x, y), time, start = (0, 0), there - back, clip.step_start(clip.loop_step)
        # A loop goes from its own start, or from that of its lead-in, back to the end of the pass.
        turning = start if there >= start else 0
        while clip.repeats and time < turning:
            lead_x, lead_y = clip.travel[clip.loop_step - 1] if turning else (0, 0)
            x, y = x + lead_x - clip.travel[-1][0], y + lead_y - clip.travel[-1][1]
            time, turning = time + clip.seconds - turning, start
        player = Player(clip, max(time, 0), speed=-1)
        if not player.finished:
            x, y = x + clip.travel_at(time)[0], y + clip.travel_at(time)[1]
        to_world = place((0, 0), a.placement, clip.flip)
        script += [(("wait", "a", there), None), (("travel", "a"), to_world(clip.travel_at(there)))]
        script += [
            (("speed", "a", -1), None),
            (("wait", "a", back), None),
            (("travel", "a"), to_world((x, y))),
        ]
        script.append((("clock", "a"), a.clock(player)))
        if not clip.repeats:
            script += [(("speed", "a", 1), None), (("wait", "a", clip.seconds), None)]
            script.append((("travel", "a"), to_world(clip.travel[-1])))


def add_hit_tables(random, script):
    """The plainest loop gives the hit table's hits, at any frame rate."""
    annotations = sheet().annotations
    for clip, _ in product((clip for clip in clips() if not clip.repeats), range(4)):
        start = []
        a, b = spawn(random, start, "a", clip.name), spawn(random, start, "b", "even-once1")
        parties = Party(clip.name, "blade", a.placement), Party(b.clip.name, "body", b.placement)
        hits = swings_that_hit(hit_table(*(track_of(annotations, party) for party in parties)))
        for rate in (0.2, 3, 60):
            script += [
                *start,
                (("fight", "a", "blade", "b", "body", 1 / rate, int(clip.seconds * rate) + 9), [hits]),
            ]


@cache
def script():
    """Each command, as words, with the numbers that it must print or None."""
    commands = []
    for seed, add in enumerate((add_shape_cases, add_fights, add_contacts, add_turns, add_hit_tables), 2):
        add(Random(seed), commands)
    return commands


def in_engine_terms(words, expected):
    """An engine counts frames in its own way, and mirrors a frame's pixels where the core flips the frame."""
    if words[0] == "update":
        return [(("events", *words[1:]), expected[2:])]
    return [] if words[0] in ("clock", "held") else [(words, expected)]


@cache
def engine_script(format_name):
    """Fights for the actors of Phaser or PixiJS. No shapes merely touch, and no update ends on a boundary."""
    random, commands, names = Random(7), [], [clip.name for clip in clips()]
    for clip, speed in product(clips(), (1, -1.5)):
        # Phaser plays a ping-pong backwards from its last frame, and not from the end of its pass.
        if speed < 0 and "pingpong" in clip.loop and format_name == "phaser":
            continue
        a = spawn(random, commands, "a", clip.name, speed, exact=0)
        actors = {"a": a, **{it: spawn(random, commands, it, random.choice(names), exact=0) for it in "bc"}}
        # Phaser plays at most 61 frames in one update.
        seconds = 1 / random.choice(RATES[1:]) + 0.00013719
        commands += with_rollback(random, fight(random, actors, seconds), actors)
        add_look(commands, "a", a)
    return [command for pair in commands for command in in_engine_terms(*pair)]


def as_text(script):
    return "\n".join(" ".join(map(str, words)) for words, _ in script)


def numbers_in(output):
    return [[float(word) for word in line.split()] for line in output.split("\n")]


def assert_answered(script, output, file, tolerance=1e-4):
    questions = [(line, *command) for line, command in enumerate(script, 1) if command[1] is not None]
    for (line, words, expected), answer in zip(questions, numbers_in(output), strict=True):
        is_same = len(answer) == len(expected) and math.dist(answer, expected) < tolerance
        assert is_same, f"line {line} of {file}, {words}: {answer} is not {expected}"
