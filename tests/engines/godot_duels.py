"""Duels for godot/duels.gd, and what each tick of one should give, worked out from poses and overlaps."""

import math
from itertools import chain, cycle, pairwise

from spritewright.core.geometry.overlap import overlaps, placed
from spritewright.core.model.transform import Placement, place
from spritewright.core.playback.clip import clip_of
from spritewright.core.playback.pose import pose_of

NUDGES = ((0.03, 0), (-0.03, 0), (0, 0.03), (0, -0.03))
"""Shapes that only touch may not count in Godot, so a duel whose hits change with these proves nothing."""


def party(animation, x=0, y=0, scale=(1, 1), angle=0, speed=1):
    return {"animation": animation, "x": x, "y": y, "scale": scale, "angle": angle, "speed": speed}


def duel(attacker, target, ticks, folder="moves", **others):
    """`orders` are a tick, a method of the attacker's player to call before it, and its arguments."""
    job = {"kind": "duel", "scene": f"{folder}/hero.tscn", "attacker": attacker, "target": target}
    job |= {"ticks": ticks, "markers": ("blade", "hurtbox"), "orders": (), "saved_at": -1}
    return job | {"travels": True, "manual": False, "traced": False} | others


def steps_in_turn(clip, backwards):
    """The position, move and `new_swing` of each step as it begins, for ever if the clip repeats."""
    again = clip.steps[clip.loop_step :] if clip.repeats else ()
    if not backwards:
        for position in chain(clip.steps, cycle(again)):
            yield position, clip.frames[position].move, clip.frames[position].new_swing
        return
    yield clip.steps[-1], (0, 0), False
    for left, position in pairwise(cycle(again[::-1]) if again else clip.steps[::-1]):
        frame = clip.frames[left]
        yield position, (-frame.move[0], -frame.move[1]), frame.new_swing


class Actor:
    def __init__(self, annotations, party, marker, travels):
        self.annotations, self.party, self.marker, self.travels = annotations, party, marker, travels
        self.x, self.y, self.is_paused = party["x"], party["y"], False
        self.play(party["animation"], speed=party["speed"])

    def play(self, name, speed=1):
        self.clip, self.speed, self.is_new = clip_of(self.annotations, name), speed, True
        self.supply, self.steps, self.index, self.left = steps_in_turn(self.clip, speed < 0), [], -1, 0
        self.struck = self.is_paused = False

    def pause(self):
        self.is_paused = True

    def rearm(self):
        self.struck = False

    def seek_to(self, seconds):
        self.play(self.clip.name, self.speed)
        self.left, self.is_new = -seconds, False
        while self.left < 1e-5:
            self.enter()

    def step(self, index):
        while len(self.steps) <= index:
            self.steps.append(next(self.supply, None))
        return self.steps[index]

    def enter(self):
        self.index += 1
        position, move, new_swing = self.step(self.index)
        self.left += self.clip.durations_ms[position] / 1000
        return move, new_swing

    def begun(self, seconds):
        """Lets time pass, and yields the frame that each step begins with."""
        self.left -= 0 if self.is_paused else seconds * abs(self.speed)
        while self.left < 1e-5 and self.step(self.index + 1):
            move, new_swing = self.enter()
            self.travel(move)
            self.struck = self.struck and not new_swing
            yield self.clip.frames[self.position]

    @property
    def position(self):
        return self.step(self.index)[0]

    def travel(self, move):
        if self.travels:
            self.x, self.y = place((0, 0), self.placement(), self.clip.flip)(move)

    def rewind(self):
        """Playing back to the very start undoes the first frame's move too."""
        if self.speed < 0 and self.left < 1e-5 and not self.is_paused:
            self.is_paused = True
            self.travel([-number for number in self.clip.frames[0].move])

    def is_on_an_edge(self):
        """Played backwards, Godot begins a frame a fifth of a millisecond late."""
        return self.speed < 0 and self.clip.durations_ms[self.position] - self.left * 1000 < 0.25

    def placement(self, dx=0, dy=0):
        return Placement(self.x + dx, self.y + dy, *self.party["scale"], self.party["angle"])

    def shapes(self, position, nudge=(0, 0)):
        pose = pose_of(self.annotations, self.clip.frames[position])
        affine = pose.place(self.placement(*nudge), self.clip.flip)
        return [(marker, placed(marker, affine)) for marker in pose.markers if marker.name == self.marker]

    def is_endless(self):
        """Whether the swing outlasts a whole further pass."""
        coming = [self.step(self.index + ahead) for ahead in range(1, len(self.clip.steps) + 2)]
        return all(step and not step[2] and self.shapes(step[0]) for step in coming)

    def strike(self, target):
        """The values of the markers that hit now, or None if it is a near thing."""
        mine = self.shapes(self.position)
        touching = [
            [marker for marker, shape in mine if any(overlaps(shape, other) for _, other in theirs)]
            for theirs in (target.shapes(target.position, nudge) for nudge in NUDGES)
        ]
        if len({bool(each) for each in touching}) > 1:
            return None
        hits = [dict(touching[0][0].values)] if touching[0] and not self.struck else []
        self.struck = bool(touching[0]) or (self.struck and bool(mine) and not self.is_endless())
        return hits


def expected_ticks(annotations, job, ticks_per_second):
    """What the attacker signals in each tick, and where it is; or None if either is a near thing."""
    attacker, target = (
        Actor(annotations, job[role], marker, job["travels"])
        for role, marker in zip(("attacker", "target"), job["markers"], strict=True)
    )
    ticks, late, has_begun = [], [], False
    for tick in range(job["ticks"]):
        for _, method, *arguments in (order for order in job["orders"] if order[0] == tick):
            getattr(attacker, method)(*arguments)
            # Playing another animation cancels a frame that had its first test in an earlier tick.
            late = [] if method == "play" and not has_begun else late
        seconds = 1 / ticks_per_second if tick else 0
        list(target.begun(seconds))
        is_held, attacker.is_new = attacker.is_new and not job["manual"], False
        strikes, events = [], []
        for frame in attacker.begun(0 if is_held else seconds):
            strikes.append(attacker.strike(target))
            events += [dict(frame.values)] if frame.values else []
        attacker.rewind()
        has_begun = bool(strikes)
        strikes = strikes or [attacker.strike(target)]
        if None in strikes or (tick and attacker.is_on_an_edge()):
            return None
        hits = list(chain.from_iterable(strikes))
        # By itself, an area tests a tick's frames as the next tick begins.
        hits, late = (hits, []) if job["manual"] else (late, hits)
        ticks.append(
            {
                "hits": hits,
                "events": events,
                "at": [attacker.x, attacker.y],
                "animation": attacker.clip.name,
                "position": attacker.position,
            }
        )
    return ticks


def difference(ticks, expected):
    """The first tick whose hits, frame values or place are wrong, or None."""
    for tick, (found, wanted) in enumerate(zip(ticks, expected, strict=True)):
        is_there = all(
            math.isclose(a, b, rel_tol=1e-4, abs_tol=0.01)
            for a, b in zip(found["at"], wanted["at"], strict=True)
        )
        if not is_there or any(found[key] != wanted[key] for key in ("hits", "events")):
            return tick, found, wanted
    return None
