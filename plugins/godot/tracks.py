"""An Animation resource that shows the same frames whether it plays forwards or backwards."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, groupby

from spritewright.core import Clip, Placement, place
from spritewright.plugins.godot.syntax import boolean, constructed, dictionary, keyed, real, string

Nodes = dict[str, dict[str, str]]
"""The properties of each node, by its path."""

VALUES = "metadata/values"

_END_KEY_LEAD_MS = 0.2
_DISTINCT = 1.05e-5
"""Godot merges two keys unless they are this share of their time apart."""


def animation_resource(
    clip: Clip, poses: Sequence[Nodes], turns: Sequence[Nodes], calls_player: bool
) -> dict[str, str]:
    """A discrete track for each property in `poses`, and one that tells player.gd about every frame.

    Godot applies a discrete key when it passes it, from either side. A value therefore has a key where it
    starts and another just before it ends. The scripts rely on `Sprite:frame` having both for each frame.
    """
    edges = list(accumulate(clip.durations_ms, initial=0))
    starts = [real(ms / 1000) for ms in edges]
    leads = (
        min(max(_END_KEY_LEAD_MS, end * _DISTINCT), ms / 4)
        for ms, end in zip(clip.durations_ms, edges[1:], strict=True)
    )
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
    return properties | _metadata(clip, turns)


def _metadata(clip: Clip, turns: Sequence[Nodes]) -> dict[str, str]:
    """The animation's values, and what player.gd reads. None of it is in tracks, which Godot would blend."""
    flipped = place((0, 0), Placement(), clip.flip)
    by_frame = {
        "moves": [constructed("Vector2", flipped(f.move)) if any(f.move) else "" for f in clip.frames],
        "new_swings": ["true" if frame.new_swing else "" for frame in clip.frames],
        "turns": [keyed({path: keyed(its) for path, its in on.items()}) if on else "" for on in turns],
    }
    metadata = {VALUES: dictionary(clip.values)} if clip.values else {}
    if clip.loop_step:
        metadata["metadata/loop_from"] = str(clip.loop_step)
    for name, column in by_frame.items():
        if entries := [f"{position}: {entry}" for position, entry in enumerate(column) if entry]:
            metadata[f"metadata/{name}"] = "{\n" + ",\n".join(entries) + "\n}"
    return metadata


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
