"""An Animation resource that shows the same frames whether it plays forwards or backwards."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, groupby

from spritewright.core import Clip
from spritewright.plugins.godot.syntax import boolean, dictionary, real, string

Pose = dict[str, dict[str, str]]
"""The properties of each node, by its path."""

_END_KEY_LEAD_MS = 0.2


def animation_resource(clip: Clip, poses: Sequence[Pose], calls_player: bool) -> dict[str, str]:
    """A discrete track for each property, and one that tells the player's script about every frame.

    Godot applies a discrete key when it passes it, from either side. A value therefore has a key where it
    starts and another just before it ends. area.gd relies on `Sprite:frame` having these two for each frame.
    """
    edges = list(accumulate(clip.durations_ms, initial=0))
    starts = [real(ms / 1000) for ms in edges]
    leads = (min(_END_KEY_LEAD_MS, ms / 4) for ms in clip.durations_ms)
    ends = [real((ms - lead) / 1000) for ms, lead in zip(edges[1:], leads, strict=True)]

    values: dict[str, dict[int, str]] = {}
    for position, pose in enumerate(poses):
        for node, node_properties in pose.items():
            for key, value in node_properties.items():
                values.setdefault(f"{node}:{key}", {})[position] = value
    tracks = []
    for path, by_position in values.items():
        runs = [(value, list(run)) for value, run in groupby(by_position, by_position.__getitem__)]
        keys = [(time, value) for value, run in runs for time in (starts[run[0]], ends[run[-1]])]
        tracks.append(_track("value", path, keys, starts[-1]))
    if calls_player:
        calls = (
            (times[position], _call(clip, position, times is ends))
            for position in range(len(poses))
            for times in (starts, ends)
        )
        tracks.append(_track("method", "AnimationPlayer", calls, starts[-1]))

    properties = {
        "resource_name": string(clip.name),
        "length": starts[-1],
        "loop_mode": str(int(clip.repeats)),
    }
    for number, track in enumerate(tracks):
        properties |= {f"tracks/{number}/{key}": value for key, value in track.items()}
    return properties


def _call(clip: Clip, position: int, is_end: bool) -> str:
    values = dictionary(clip.frames[position].values)
    return f'{{"args": [&{string(clip.name)}, {position}, {boolean(is_end)}, {values}], "method": &"_reach"}}'


def _track(kind: str, path: str, keys: Iterable[tuple[str, str]], length: str) -> Mapping[str, str]:
    times, values = zip(*keys, strict=True)
    # Playing backwards starts with a look at the very end, which finds only a key that is there.
    times, values = (*times, length), (*values, values[-1])
    fields = [
        f'"times": PackedFloat32Array({", ".join(times)})',
        f'"transitions": PackedFloat32Array({", ".join("1" * len(times))})',
        *(['"update": 1'] if kind == "value" else []),
        f'"values": [{", ".join(values)}]',
    ]
    return {
        "type": f'"{kind}"',
        "path": f"NodePath({string(path)})",
        "keys": "{\n" + ",\n".join(fields) + "\n}",
    }
