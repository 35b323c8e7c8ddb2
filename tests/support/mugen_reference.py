"""What the game shows of an `.air` on each tick, worked out without our reader, and the same of a sheet."""

import re
from bisect import bisect_right
from itertools import accumulate

import spritewright.core as sw

TICKS = 400


def number(text):
    found = re.match(r"\s*[-+]?\d+", text)
    return int(found[0]) if found else 0


def actions_in(data):
    """By name: the frames, as picture, offset, flip, boxes and ticks, and the index of the loop's start."""
    text = re.sub(r";.*", "", data.removeprefix(b"\xef\xbb\xbf").decode("latin-1").lower())
    stated = []
    for name, body in re.findall(r"(?ms)^[ \t]*\[begin action ([^\]]*)\](.*?)(?=^[ \t]*\[|\Z)", text):
        frames, loops, defaults, own, boxes, room = [], [0], {}, {}, [], 0
        for line in filter(None, map(str.strip, body.split("\n"))):
            if room and re.match(r"clsn.*=.*,.*,.*,", line):
                x1, y1, x2, y2 = map(number, line.split("=")[1].split(",")[:4])
                boxes.append((min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)))
                room -= 1
                continue
            room = 0
            if found := re.match(r"clsn([12])(default)?.*?:(.*)", line):
                own[found[1]], room = (boxes := []), number(found[3])
                defaults |= {found[1]: boxes} if found[2] else {}
            elif line.startswith("loopstart"):
                loops.append(len(frames))
            elif re.match(r"[-\d](.*,){4}", line):
                group, image, x, y, ticks, flips, *_ = *line.split(","), ""
                flip = "".join(axis for axis in "hv" if flips.count(axis) % 2)
                key, in_effect = (number(group) % 65536, number(image) % 65536), defaults | own
                both = in_effect.get("1", []), in_effect.get("2", [])
                frames.append((key, (number(x), number(y)), flip, both, number(ticks)))
                own = {}
        copy = re.search(r"copy action (\d+)", body)
        loop = max((at for at in loops if at < len(frames)), default=0)
        stated.append((str(number(name)), frames, loop, copy and copy[1]))
    first = {}
    for at, (name, *_) in enumerate(stated):
        first.setdefault(name, at)

    def resolved(at, seen=()):
        _, frames, loop, copy = stated[at]
        source = copy or (not frames and at + 1 < len(stated) and stated[at + 1][0])
        return resolved(first[source], (*seen, at)) if source in first and at not in seen else (frames, loop)

    return {name: resolved(at) for name, at in first.items()}


def game_ticks(frames, loop, pictures):
    """What is drawn and what collides on each tick. `pictures` has the keys that the `.sff` has."""
    at, shown = 0, []
    if frames and frames[-1][4] != -1 and all(frame[4] <= 0 for frame in frames[loop:]):
        return None
    while frames and len(shown) < TICKS:
        key, offset, flip, boxes, ticks = frames[at]
        is_last = at == len(frames) - 1
        look = key if key in pictures else None, offset, flip, boxes
        shown += [look] * min(TICKS if is_last and ticks == -1 else ticks, TICKS)
        at = loop if is_last else at + 1
    return shown[:TICKS]


def our_ticks(annotations, clip, axes):
    """The same of a clip, through the one transform. `axes` has each sprite's axis in the `.sff`."""
    looks = []
    for frame in clip.frames:
        pose = sw.pose_of(annotations, frame)
        affine, boxes = pose.place(sw.Placement(), clip.flip), {"hitbox": [], "hurtbox": []}
        for box in pose.markers:
            (x1, y1), (x2, y2) = affine((box.x, box.y)), affine((box.x + box.w, box.y + box.h))
            boxes[box.name].append((min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)))
        flip = "h" * (affine.a < 0) + "v" * (affine.d < 0)
        offset = affine(axes[frame.sprite] if frame.sprite else (0, 0))
        looks.append((key_of(frame.sprite), offset, flip, tuple(boxes.values())))
    if not looks:
        return []
    steps = list(clip.steps)
    steps += steps[clip.loop_step :] * (TICKS // len(steps[clip.loop_step :]) if clip.repeats else 0)
    ends = list(accumulate(clip.durations_ms[at] for at in steps))
    return [looks[steps[min(bisect_right(ends, (t + 0.5) / 0.06), len(steps) - 1)]] for t in range(TICKS)]


def key_of(path):
    return tuple(map(int, path.removesuffix(".png").split("_"))) if path else None


def mismatches(annotations, data, as_read):
    """The names of the actions that the text `data` plays otherwise than the annotations do."""
    axes = {path: notes.pivot for path, notes in as_read.annotations.sprites.items()}
    pictures, actions = set(map(key_of, axes)), actions_in(data)
    clips = {clip.name: clip for clip in sw.clips_of(annotations)}
    assert list(actions) == list(clips)
    return [
        name
        for name, action in actions.items()
        if game_ticks(*action, pictures) != our_ticks(annotations, clips[name], axes)
    ]
