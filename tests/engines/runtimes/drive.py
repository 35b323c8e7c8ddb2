"""Answers the commands that cases.py describes."""

import json
import math
from pathlib import Path

from spritewright_runtime import Actor, Sheet


def travel(actor):
    x, y = actor.take_travel()
    actor.x, actor.y = actor.x + x, actor.y + y


sheet, actors, states = Sheet("hero.json"), {}, {}
for line in Path("commands.txt").read_text().splitlines():
    match line.split():
        case "actor", label, name, *numbers:
            a = actors[label] = Actor(sheet, name)
            a.speed, a.x, a.y, a.scale_x, a.scale_y, a.angle, a.flip_x, a.flip_y = map(float, numbers)
            a.play(name, restart=True)
        case "play", label, name, restart:
            actors[label].play(name, restart == "1")
        case "speed", label, speed:
            actors[label].speed = float(speed)
        case "stand", label, other, x:
            for name in ("y", "scale_x", "scale_y", "angle", "flip_x", "flip_y"):
                setattr(actors[label], name, getattr(actors[other], name))
            actors[label].x = actors[other].x + float(x)
        case "wait", label, seconds:
            actors[label].update(float(seconds))
        case "seek", label, seconds:
            actors[label].seek(float(seconds))
        case "rearm", label, name:
            actors[label].rearm(None if name == "all" else name)
        case "save", label:
            states[label] = json.dumps(actors[label].save())
        case "restore", label:
            actors[label] = Actor(sheet, "point0")
            actors[label].restore(json.loads(states[label]))
        case "travel", label:
            travel(actors[label])
            print(actors[label].x, actors[label].y)
        case "clock", label:
            a = actors[label]
            print(a.frame, int(a.finished), a.time, a.values().get("n", 0), a.values(a.animation).get("m", 0))
        case "held", label, name:
            s = actors[label].marker(name)
            turn = math.radians(s.angle)
            print(math.cos(turn), math.sin(turn), int(s.flip_x), int(s.flip_y), int(s.behind))
        case "fight", label, name, other, other_name, seconds, times:
            hits = 0
            for _ in range(int(times)):
                actors[label].update(float(seconds))
                travel(actors[label])
                hits += bool(actors[label].hit(name, actors[other], other_name))
            print(hits)
        case "update", label, seconds:
            events = actors[label].update(float(seconds))
            print(actors[label].frame, int(actors[label].finished), *(values["n"] for values in events))
        case "markers", label:
            for s in actors[label].markers():
                print(s.values["n"], s.left, s.top, s.right, s.bottom, *sum(s.points, ()), end=" ")
            print()
        case "overlaps", label, name, other, other_name:
            print(int(actors[label].overlaps(name, actors[other], other_name)))
        case "hit", label, name, other, other_name:
            shape = actors[label].hit(name, actors[other], other_name)
            print(*((shape.values["n"], shape.left, shape.top) if shape else ()))
