import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.model.animation import LOOPS, Animation, Frame
from spritewright.core.model.annotations import NineSlice, Notes
from spritewright.core.model.atlas import Region
from spritewright.core.model.markers import Rectangle
from spritewright.core.playback.clip import clips_of
from tests.support.awkward_sheets import export
from tests.support.json_sheets import entry, parsed, save_edited, strip, written

HIT = Rectangle("hit", 1, 2, 3, 4)


def aseprite(folder, tags=(), slices=(), count=8):
    frames = {str(at): entry(at, duration=100) for at in range(count)}
    meta = {"app": "https://www.aseprite.org/", "image": "a.png", "frameTags": tags, "slices": slices}
    return written(folder / "a.json", {"frames": frames, "meta": meta})


def tag(start, end, name="tag", **more):
    return {"name": name, "from": start, "to": end, "direction": "forward", **more}


def key(frame, x=1, y=2, w=3, h=4, **more):
    return {"frame": frame, "bounds": {"x": x, "y": y, "w": w, "h": h}, **more}


def played(annotations):
    """What each animation shows for how long, and whether it then repeats."""
    return [
        ([(clip.frames[at].sprite, pytest.approx(clip.durations_ms[at])) for at in clip.steps], clip.repeats)
        for clip in clips_of(annotations)
    ]


@pytest.mark.parametrize(
    ("direction", "repeat", "order", "repeats"),
    [
        ("forward", "0", "34567", True),
        ("reverse", "0", "76543", True),
        ("pingpong", "0", "34567654", True),
        ("pingpong_reverse", "0", "76543456", True),
        ("forward", "1", "34567", False),
        ("reverse", "2", "7654376543", False),
        ("pingpong", "1", "34567", False),
        ("pingpong_reverse", "2", "765434567", False),
        ("pingpong", 3, "3456765434567", False),
        ("forward", "65535", "34567", True),
    ],
)
def test_tags_play_as_in_aseprite(direction, repeat, order, repeats, tmp_path):
    sheet = read_sheet(aseprite(tmp_path, [tag(3, 7, direction=direction, repeat=repeat)]))
    assert played(sheet.annotations) == [([(frame, 100) for frame in order], repeats)]


def test_ping_pong_is_written_out_for_a_target_without_it(tmp_path, cli):
    path = aseprite(tmp_path, [tag(3, 7, direction="pingpong")])
    assert cli("convert", path, tmp_path / "out.json", "--to", "pixi", "--metadata-only").code == 0
    assert parsed(tmp_path / "out.json")["animations"] == {"tag": list("34567654")}


@pytest.mark.parametrize(("reading", "frames"), [("hold", ["2", "3", "4"]), ("frame", ["2"])])
def test_a_key_holds_until_the_next_or_for_its_frame(reading, frames, tmp_path, cli):
    path = aseprite(tmp_path, slices=[{"name": "hit", "keys": [key(2), key(5, w=0, h=0)]}])
    sprites = json.loads(cli("info", path, "--json", "--read", f"slice_keys={reading}").out)["sprites"]
    assert [sprite["path"] for sprite in sprites if sprite["markers"]] == frames


def test_pivot_centre_and_user_data_come_from_the_slice(tmp_path):
    inner = {"pivot": {"x": 4, "y": 5}, "center": {"x": 2, "y": 3, "w": 4, "h": 1}}
    slices = [{"name": "body", "data": "solid", "keys": [key(0, 1, 0, 10, 12, **inner)]}]
    marker = Rectangle("body", 1, 0, 10, 12, (("data", "solid"),))
    notes = read_sheet(aseprite(tmp_path, slices=slices)).annotations.notes("7")
    assert notes == Notes((5, 5), (marker,), NineSlice(3, 3, 5, 8))


def test_a_stray_slice_is_listed_exported_and_deletable(tmp_path):
    path = aseprite(tmp_path, slices=[{"name": "stray", "keys": [key(0, w=0, h=0)]}])
    notes = {"0": Notes(markers=(Rectangle("stray", 1, 2, 0, 0),))}
    assert read_sheet(path).annotations.sprites == notes
    export(strip(["0", "1"], notes), tmp_path / "out.json", "aseprite")
    assert read_sheet(tmp_path / "out.json").annotations.sprites == notes
    save_edited(path, {"0": Notes()})
    assert parsed(path)["meta"]["slices"] == []


def test_inner_padding_is_removed(tmp_path):
    padded = entry(duration=50, trimmed=False, spriteSourceSize={"x": 0, "y": 0, "w": 8, "h": 8})
    (sprite,) = read_sheet(written(tmp_path / "a.json", {"frames": [padded]})).atlas.sprites.values()
    assert (sprite.width, sprite.region) == (8, Region(0, 2, 2, 8, 8))


def test_repeated_names_never_shift_the_tags(tmp_path):
    frames = [entry(at, filename="hero", duration=50) for at in range(3)]
    path = written(tmp_path / "a.json", {"frames": frames, "meta": {"frameTags": [tag(1, 2)]}})
    assert read_sheet(path).annotations.animations == (
        Animation("tag", (Frame("hero #1"), Frame("hero #2")), 20),
    )
    path.write_text(aseprite(tmp_path).read_text().replace('"1":', '"0":'))
    with pytest.raises(SpritewrightError, match="appears twice"):
        read_sheet(path)


def test_a_hash_whose_keys_were_sorted_is_warned_of(tmp_path):
    path = aseprite(tmp_path, [tag(0, 3)], count=11)
    assert read_sheet(path).warnings == ()
    path.write_text(json.dumps(parsed(path), sort_keys=True))
    assert [warning.code for warning in read_sheet(path).warnings] == ["frame-order"]


def test_tags_and_keys_beyond_the_frames_are_warned_of(tmp_path):
    sheet = read_sheet(aseprite(tmp_path, [tag(6, 10**15)], [{"name": "hit", "keys": [key(20)]}]))
    assert [warning.code for warning in sheet.warnings] == ["tag-range", "slice-range"]
    assert sheet.annotations.animations[0].frames == (Frame("6"), Frame("7"))


def test_slices_that_would_make_millions_of_markers_are_refused(tmp_path):
    path = aseprite(tmp_path, slices=[{"name": "hit", "keys": [key(0)]}] * 1500, count=1500)
    with pytest.raises(SpritewrightError, match="limit of 2,000,000"):
        read_sheet(path)


def test_an_untagged_file_plays_and_gains_no_tag_by_other_edits(tmp_path):
    path = aseprite(tmp_path, count=2)
    saved = save_edited(path, {"1": Notes(markers=(HIT,))})
    assert saved.animations == (Animation("a", (Frame("0"), Frame("1"))),)
    assert parsed(path)["meta"]["frameTags"] == []


def test_an_export_keys_each_frame_and_ends_with_a_zero_size_key(tmp_path):
    export(strip(list("abcde"), dict.fromkeys("cd", Notes(markers=(HIT,)))), tmp_path / "a.json", "aseprite")
    assert parsed(tmp_path / "a.json")["meta"]["slices"][0]["keys"] == [key(2), key(3), key(4, 0, 0, 0, 0)]


def test_an_export_shares_frames_between_tags_where_it_can(tmp_path):
    a, b, c = map(Frame, "abc")
    animations = [Animation("on", (a, b, c)), Animation("back", (c, b)), Animation("skip", (a, c))]
    export(strip(list("abc"), animations=animations), tmp_path / "a.json", "aseprite", array=True)
    document = parsed(tmp_path / "a.json")
    assert [frame["sprite"] for frame in document["frames"]] == list("abcac")
    tags = [(tag["from"], tag["to"], tag["direction"]) for tag in document["meta"]["frameTags"]]
    assert tags == [(0, 2, "forward"), (1, 2, "reverse"), (3, 4, "forward")]


def test_what_tags_cannot_hold_is_reported(tmp_path):
    animations = [
        Animation("fine", (Frame("a", 12.5),)),
        Animation("none"),
        Animation("left", flip="h", alias_of="fine"),
    ]
    losses = " ".join(export(strip(["a"], animations=animations), tmp_path / "a.json", "aseprite").losses)
    assert all(words in losses for words in ("whole milliseconds", "without frames", "flips"))


def test_an_edit_touches_only_its_own_tag_and_key(tmp_path):
    tags = [tag(0, 1, "a", color="#ff0000ff", repeat="3"), tag(2, 3, "b", data="own")]
    slices = [{"name": "hit", "color": "#00ff00ff", "keys": [key(0, pivot={"x": 1, "y": 1}, own=1)]}]
    path = aseprite(tmp_path, tags, slices, count=4)
    a, b = read_sheet(path).annotations.animations
    moved = Notes((2, 3), (replace(HIT, x=0),))
    save_edited(path, {"3": moved}, [replace(a, name="renamed"), replace(b, fps=20)])
    document = parsed(path)
    assert [frame["duration"] for frame in document["frames"].values()] == [100, 100, 50, 50]
    assert document["meta"]["frameTags"] == [tags[0] | {"name": "renamed"}, tags[1]]
    keys = [*slices[0]["keys"], key(3, x=0, pivot={"x": 2, "y": 1}, own=1)]
    assert document["meta"]["slices"] == [slices[0] | {"keys": keys}]


def test_saving_again_and_again_does_not_pile_up_copies(tmp_path):
    path = aseprite(tmp_path, [tag(0, 2)], [{"name": "hit", "keys": [key(1)]}], count=3)
    for order in ("021", "102", "120", "20"):
        saved = save_edited(path, animations=[Animation("tag", tuple(map(Frame, order)))])
        assert read_sheet(path).annotations == saved
        assert len(parsed(path)["frames"]) == 3 + len(order)


SMALL = st.integers(0, 3)
NAMES = st.sampled_from("0123")
VALUES = st.sampled_from([(), (("data", "text"),), (("data", '{"a": 1}'),), (("damage", 2), ("é", "x"))])
MARKERS = st.builds(Rectangle, st.sampled_from(["hit", "pivot"]), SMALL, SMALL, SMALL, SMALL, VALUES)
NOTES = st.builds(
    Notes,
    st.none() | st.tuples(SMALL, SMALL),
    st.lists(MARKERS, max_size=3).map(tuple),
    st.none() | st.builds(NineSlice, SMALL, SMALL, SMALL, SMALL),
)
FRAMES = st.lists(st.builds(Frame, NAMES, st.sampled_from([None, 30])), min_size=1, max_size=4).map(tuple)
ANIMATIONS = st.builds(
    Animation, st.sampled_from("ab"), FRAMES, st.sampled_from([10, 12]), st.sampled_from(LOOPS)
)
EDITS = st.tuples(st.dictionaries(NAMES, NOTES), st.lists(ANIMATIONS, min_size=1, max_size=3))


def unordered(annotations):
    return {path: replace(n, markers=sorted(n.markers, key=repr)) for path, n in annotations.sprites.items()}


@given(st.lists(EDITS, min_size=1, max_size=3), st.sampled_from(["hold", "frame"]))
def test_any_edits_saved_in_place_read_back(tmp_path_factory, edits, reading):
    inner = {"pivot": {"x": 1, "y": 1}, "center": {"x": 1, "y": 1, "w": 1, "h": 1}}
    slices = [{"name": "hit", "keys": [key(1, **inner)]}, {"name": "hit", "keys": [key(0, x=2, **inner)]}]
    path = aseprite(tmp_path_factory.mktemp("edits"), [tag(0, 3, "a")], slices, count=4)
    options = {"slice_keys": reading}
    for notes, animations in edits:
        saved = save_edited(path, notes, animations, options)
        again = read_sheet(path, options=options).annotations
        assert unordered(again) == unordered(saved)
        assert played(again) == played(saved)


def test_an_export_has_every_text_in_meta_that_bevy_requires(tmp_path):
    meta = parsed(export(strip(["a"]), tmp_path / "a.json", "aseprite").path)["meta"]
    assert all(isinstance(meta[key], str) for key in ("app", "version", "image", "format", "scale"))
