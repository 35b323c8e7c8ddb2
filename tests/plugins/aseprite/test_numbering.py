"""Every way in which Aseprite's exporter numbers frames, from a model of its `DocExporter`."""

import json
from dataclasses import dataclass, field

import pytest

import spritewright.core as sw


@dataclass
class Art:
    title: str
    length: int
    tags: dict = field(default_factory=dict)
    slices: dict = field(default_factory=dict)
    """For each slice, its x by the frame of each key."""
    layers: tuple = ("body", "hat")
    empty: tuple = ()


def samples(art, pattern, split_layers, split_tags, only_tag):
    for tag in [only_tag] if only_tag else list(art.tags) if split_tags else [None]:
        start, end = art.tags[tag] if tag else (0, art.length - 1)
        for layer in art.layers if split_layers else [""]:
            for number, frame in enumerate(range(start, end + 1)):
                around = [name for name, (a, b) in art.tags.items() if a <= frame <= b]
                inner = tag or min(around, key=lambda name: art.tags[name][1] - art.tags[name][0], default="")
                default = "{title}" + " ({layer})" * bool(layer) + " #{tag}" * bool(tag)
                name = (pattern or default + " {frame}" * (end > start) + ".aseprite").format(
                    title=art.title,
                    layer=layer,
                    tag=inner,
                    frame=number,
                    frame1=number + 1,
                    tagframe=frame - art.tags[inner][0] if inner else number,
                )
                if frame not in art.empty:
                    yield name, (art.title, layer, frame)


def export(path, *arts, pattern="", split_layers=False, split_tags=False, only_tag=None):
    """Returns the document, layer and frame of each sprite in turn."""
    found = [sample for art in arts for sample in samples(art, pattern, split_layers, split_tags, only_tag)]
    frames = [
        {"filename": name, "frame": {"x": 8 * at, "y": 0, "w": 8, "h": 8}, "duration": 100}
        for at, (name, _) in enumerate(found)
    ]
    meta = {
        "app": "https://www.aseprite.org/",
        "image": "a.png",
        "frameTags": [{"name": n, "from": a, "to": b} for art in arts for n, (a, b) in art.tags.items()],
        "layers": [{"name": layer} for art in arts for layer in art.layers],
        "slices": [
            {
                "name": name,
                "keys": [{"frame": f, "bounds": {"x": x, "y": 1, "w": 1, "h": 1}} for f, x in keys.items()],
            }
            for art in arts
            for name, keys in art.slices.items()
        ],
    }
    path.write_text(json.dumps({"frames": frames, "meta": meta}))
    return [origin for _, origin in found]


HERO = Art("hero", 6, {"idle": (0, 1), "attack 2": (2, 4), "fall": (5, 5)}, {"hit": {2: 1, 4: 3}})
NESTED = Art("hero", 7, {"all": (1, 5), "wind": (2, 3), "end": (5, 6)}, {"hit": {0: 1, 3: 2, 6: 3}})
GAPS = Art("hero", 6, HERO.tags, HERO.slices, empty=(0, 3))
DOG = Art("dog", 3, {"idle": (0, 0), "bark": (1, 2)}, {"hit": {1: 5}})
ROCK = Art("rock1", 1)
EXPORTS = [
    *(
        (arts, {"split_layers": layers, "split_tags": tags})
        for arts in ([HERO], [NESTED], [GAPS], [HERO, DOG], [DOG, NESTED])
        for layers in (False, True)
        for tags in (False, True)
    ),
    ([ROCK, HERO, DOG], {}),
    ([HERO], {"only_tag": "attack 2"}),
    ([HERO], {"only_tag": "fall"}),
    ([HERO], {"pattern": "{frame1}"}),
    ([HERO], {"pattern": "{tag}:{frame}"}),
    ([HERO], {"pattern": "{title}"}),
    ([GAPS], {"pattern": "{frame}"}),
    ([NESTED], {"pattern": "{tag}_{tagframe}"}),
    ([NESTED], {"pattern": "{tag}_{tagframe}", "split_tags": True}),
    ([HERO], {"pattern": "{layer}/{tag}_{tagframe}.png", "split_layers": True}),
    ([HERO], {"pattern": "{layer}-{frame1}", "split_layers": True}),
    ([HERO, DOG], {"pattern": "{tag}_{tagframe}"}),
    ([HERO, DOG], {"pattern": "{title}/{tag}/{tagframe}"}),
    ([HERO, DOG], {"pattern": "{title}_{frame1}.png"}),
    ([HERO, DOG], {"pattern": "{frame}"}),
]


@pytest.mark.parametrize(
    ("arts", "how"), EXPORTS, ids=lambda it: str(it if isinstance(it, dict) else len(it))
)
def test_tags_and_slices_land_on_the_frames_of_their_own_document(tmp_path, arts, how):
    origins = export(tmp_path / "a.json", *arts, **how)
    sheet = sw.open_sheet(tmp_path / "a.json")
    origin_of = dict(zip(sheet.atlas.sprites, origins, strict=True))
    wanted = [
        [(art.title, layer, frame) for frame in range(start, end + 1) if (art.title, layer, frame) in origins]
        for art in arts
        for start, end in art.tags.values()
        for layer in (art.layers if how.get("split_layers") else [""])
    ]
    animations = sheet.annotations.animations
    assert [[origin_of[frame.sprite] for frame in a.frames] for a in animations] == list(filter(None, wanted))
    assert len({animation.name for animation in animations}) == len(animations)
    for path, (title, _, frame) in origin_of.items():
        keys = next(art for art in arts if art.title == title).slices.get("hit", {})
        in_force = [x for start, x in keys.items() if start <= frame][-1:]
        assert [marker.x for marker in sheet.annotations.notes(path).markers] == in_force


def test_the_first_layer_keeps_the_tags_name(tmp_path):
    export(tmp_path / "a.json", DOG, split_layers=True)
    names = [animation.name for animation in sw.open_sheet(tmp_path / "a.json").annotations.animations]
    assert names == ["idle", "idle (hat)", "bark", "bark (hat)"]


def test_documents_without_tags_are_an_animation_each(tmp_path):
    export(tmp_path / "a.json", Art("cat", 2), ROCK, Art("dog", 3))
    animations = sw.open_sheet(tmp_path / "a.json").annotations.animations
    assert [(animation.name, len(animation.frames)) for animation in animations] == [("cat", 2), ("dog", 3)]


def test_a_slice_that_could_be_either_documents_is_named(tmp_path):
    export(
        tmp_path / "a.json",
        Art("cat", 2, slices={"a": {0: 1}, "b": {0: 1}}),
        Art("dog", 2, slices={"c": {0: 1}}),
    )
    (problem,) = [p for p in sw.open_sheet(tmp_path / "a.json").warnings if p.code == "unknown-document"]
    assert 'has "b", so' in problem.message


def test_an_export_too_large_to_work_out_says_so(tmp_path):
    export(tmp_path / "a.json", *(Art(f"foe{n}", 2, {"idle": (0, 1)}) for n in range(750)))
    assert "too large" in sw.open_sheet(tmp_path / "a.json").warnings[0].message


def test_tags_that_a_script_has_made_to_count_through_the_file_are_left_alone(tmp_path):
    export(tmp_path / "a.json", Art("cat", 2, {"purr": (0, 1)}), Art("dog", 2, {"bark": (2, 3)}))
    bark = sw.open_sheet(tmp_path / "a.json").annotations.animation("bark")
    assert [frame.sprite for frame in bark.frames] == ["dog 0.aseprite", "dog 1.aseprite"]


@pytest.mark.parametrize("how", [{}, {"split_layers": True, "split_tags": True}])
def test_a_save_keeps_the_bytes_or_else_every_edit(tmp_path, how):
    path = tmp_path / "a.json"
    export(path, HERO, DOG, **how)
    before, sheet = path.read_bytes(), sw.open_sheet(path)
    sw.save_sheet(sheet)
    assert path.read_bytes() == before
    last = list(sheet.atlas.sprites)[-1]
    edited = sheet.annotations.with_notes({last: sw.Notes(markers=(sw.Rectangle("bite", 1, 2, 3, 4),))})
    written = sw.save_sheet(sw.replace(sheet, annotations=edited))
    assert "count frames through the whole file" in written.changes[0]
    assert sw.open_sheet(path).annotations == edited
