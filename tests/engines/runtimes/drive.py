"""Answers the commands that cases.py describes."""

from pathlib import Path

from spritewright_runtime import Actor, Sheet

sheet, actors = Sheet("hero.json"), {}
for line in Path("commands.txt").read_text().splitlines():
    match line.split():
        case "actor", label, name, *numbers:
            a = actors[label] = Actor(sheet, name)
            a.speed, a.x, a.y, a.scale_x, a.scale_y, a.angle, a.flip_x, a.flip_y = map(float, numbers)
            a.play(name, restart=True)
        case "play", label, name, restart:
            actors[label].play(name, restart == "1")
        case "update", label, seconds:
            events = actors[label].update(float(seconds))
            print(actors[label].frame, int(actors[label].finished), *(values["n"] for values in events))
        case "markers", label:
            for s in actors[label].markers():
                points = () if s.type == "circle" else sum(s.points, ())
                print(s.values["n"], s.left, s.top, s.right, s.bottom, *points, end=" ")
            print()
        case "overlaps", label, name, other, other_name:
            print(int(actors[label].overlaps(name, actors[other], other_name)))
        case "hit", label, name, other, other_name:
            shape = actors[label].hit(name, actors[other], other_name)
            print(shape.values["n"] if shape else "")
