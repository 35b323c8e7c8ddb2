"""An actor as the core has it, for the cases that the helpers must pass."""

from collections import defaultdict
from itertools import count

from msgspec.structs import replace

from spritewright.core.geometry.overlap import overlaps, placed
from spritewright.core.model.animation import Frame
from spritewright.core.model.transform import place
from spritewright.core.playback.clip import Clip, clip_of
from spritewright.core.playback.player import Player
from spritewright.core.playback.pose import pose_of

NUDGE = 5e-10
"""Settles a time that is on a boundary but for rounding."""
OWED_UPDATES = 8


class Reference:
    """It knows its place from the total time, and never steps a clock.

    A *turn* counts the frames that have begun since `play`.
    """

    def __init__(self, annotations, name, speed, placement):
        self.annotations, self.speed, self.placement = annotations, speed, placement
        self.is_still = not annotations.animation(name)
        self.clip = clip = (
            Clip(name, (Frame(name),), 1, "once", "") if self.is_still else clip_of(annotations, name)
        )
        self.lap_steps = len(clip.steps) - clip.loop_step
        self.lap_seconds = clip.seconds - clip.step_start(clip.loop_step)
        # Backwards, a loop starts at its end and never comes to its lead-in.
        self.first_steps = len(clip.steps) if speed > 0 else self.lap_steps
        self.first_seconds = clip.seconds if speed > 0 else self.lap_seconds
        self.swing_numbers, self.touched, self.owed = count(), set(), defaultdict(list)
        self.play()

    def play(self):
        self.played, self.begun, self.shown, self.swings = 0, 0, [0], {}
        self.come = self.stood = (0, 0) if self.speed > 0 else self.travel_on(0)
        self.add_swings([0])

    def seek(self, seconds):
        """Only for an actor that plays forwards."""
        player = Player(self.clip).advanced(seconds)
        self.played = player.time
        self.shown, self.swings, self.begun = [self.turn()], {}, self.turn() + 1
        self.come = self.travel_on(self.turn())
        self.add_swings(self.shown)
        return self.clock(player)

    def player(self):
        return (
            Player(self.clip, speed=self.speed).restarted().advanced((self.played + NUDGE) / abs(self.speed))
        )

    def clock(self, player=None):
        player, values = player or self.player(), dict(self.clip.values)
        return [player.position, player.finished, player.time, values.get("n", 0), values.get("m", 0)]

    def laps_by(self, played):
        """How often the loop has returned."""
        return max(int((played + NUDGE - self.first_seconds) // self.lap_seconds) + 1, 0) * self.clip.repeats

    def turn(self):
        step, laps = self.clip.step_at(self.player().time, self.speed < 0), self.laps_by(self.played)
        if self.speed > 0:
            return step + laps * self.lap_steps
        return len(self.clip.steps) - 1 - step + laps * self.lap_steps

    def step_on(self, turn):
        """The step of a turn, and how often the loop has returned."""
        laps, into = (
            divmod(turn - self.first_steps, self.lap_steps) if turn >= self.first_steps else (-1, turn)
        )
        if self.speed < 0:
            return len(self.clip.steps) - 1 - into, laps + 1
        return (into if laps < 0 else self.clip.loop_step + into), laps + 1

    def frame(self, turn):
        return self.clip.frames[self.clip.steps[self.step_on(turn)[0]]]

    def pose(self, turn=None):
        return pose_of(self.annotations, self.frame(self.shown[-1] if turn is None else turn))

    def travel_on(self, turn):
        clip, (step, laps) = self.clip, self.step_on(turn)
        if self.speed > 0:
            return clip.travel_at(clip.step_start(step) + laps * self.lap_seconds + 1e-4)
        (x, y), (end_x, end_y) = clip.travel[step], clip.travel[-1]
        lead_x, lead_y = clip.travel[clip.loop_step - 1] if clip.loop_step else (0, 0)
        return x - laps * (end_x - lead_x), y - laps * (end_y - lead_y)

    def goes_on(self, name, turn):
        """Whether the marker's swing on this turn is that of the turn before."""
        is_new = self.frame(turn if self.speed > 0 else turn - 1).new_swing
        return not is_new and all(name in {m.name for m in self.pose(at).markers} for at in (turn - 1, turn))

    def is_endless(self, name, turn):
        ahead = range(turn + 1, turn + 2 * len(self.clip.steps) + 1)
        return self.is_still or (self.clip.repeats and all(self.goes_on(name, at) for at in ahead))

    def add_swings(self, turns, before=None):
        for turn in turns:
            self.swings[turn] = {
                name: self.swings[before][name]
                if before is not None and self.goes_on(name, before + 1)
                else next(self.swing_numbers)
                for name in {marker.name for marker in self.pose(turn).markers}
            }
            before = turn

    def rearm(self, name):
        swings = self.swings[self.tested[-1]]
        swings |= {each: next(self.swing_numbers) for each in swings if name in ("all", each)}

    def update(self, seconds):
        laps_before, before, lap = self.laps_by(self.played), self.shown[-1], self.lap_seconds
        self.played += seconds * abs(self.speed)
        turn = self.turn()
        # After a pause, the helpers leave out all whole laps but one.
        returning = self.first_steps + laps_before * self.lap_steps
        surplus = self.played - self.first_seconds - laps_before * lap
        left_out = (
            int(surplus // lap) - 1 if self.clip.repeats and surplus > max(2 * lap, min(1, 100 * lap)) else 0
        )
        begun = [
            *range(self.begun, min(returning, turn + 1)),
            *range(returning + left_out * self.lap_steps, turn + 1),
        ]
        self.add_swings([at for at in begun if at != before], before)
        self.begun, self.shown, self.is_travelling = turn + 1, begun or [turn], False
        self.stood, self.come = self.come, self.travel_on(turn)
        self.tested = self.shown
        if self.speed < 0 and self.player().finished:
            # Back at the start, it has moved off the place of its first frame, which it goes on showing.
            self.come, self.tested = (0, 0), [*begun, None]
            self.swings.setdefault(None, dict(self.swings[turn]))
        for hits in self.owed.values():
            hits[:] = [(age + 1, answer) for age, answer in hits if age < OWED_UPDATES]
        return [*self.clock()[:2], *(n for at in begun for _, n in self.frame(at).values)]

    def travel(self):
        move = self.come[0] - self.stood[0], self.come[1] - self.stood[1]
        x, y = place((0, 0), self.placement, self.clip.flip)(move)
        self.placement, self.is_travelling = replace(self.placement, x=x, y=y), True
        return [x, y]

    def shapes(self, name=None, turn=None):
        """Those that show, or those of a turn, where the actor stood on it."""
        pose, back = self.pose(turn), (0, 0)
        if turn is not None and self.is_travelling:
            x, y = self.travel_on(turn)
            back = x - self.come[0], y - self.come[1]
        affine = pose.place(self.placement, self.clip.flip, back)
        return [(marker, placed(marker, affine)) for marker in pose.markers if name in (None, marker.name)]

    def touching(self, name, other, other_name, turn=None):
        theirs = [shape for _, shape in other.shapes(other_name)]
        return [pair for pair in self.shapes(name, turn) if any(overlaps(pair[1], it) for it in theirs)]

    def hits(self, name, other, other_name, calls):
        """The answers to so many calls of `hit` after an update."""
        owed = self.owed[other]
        for turn in self.tested:
            if name not in self.swings[turn]:
                continue
            key, found = (self.swings[turn][name], other), self.touching(name, other, other_name, turn)
            if found and key not in self.touched:
                self.touched.add(key)
                owed.append((0, [found[0][0].values[0][1], *found[0][1].box[:2]]))
            elif not found and turn is not None and self.is_endless(name, turn):
                self.touched.discard(key)
        return [owed.pop(0)[1] if owed else [] for _ in range(calls)]
