import json
import shutil
import zipfile

import numpy as np
import pytest
from msgspec.structs import replace

from spritewright.core.formats.export import plan_export, plan_save
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.formats.registry import format_for_destination, get_format, recognise
from spritewright.core.model.annotations import Notes
from spritewright.plugins.pet.package import Member
from spritewright.plugins.pet.voices import judge_voices
from tests.support.games import contents, feet, info, noise, pet_pixels, save_webp, walkers, wav
from tests.support.needs import make_link
from tests.support.previews import advance
from tests.support.projects import load_image

PET = get_format("pet")
CARD = b'{\r\n "displayName": "Zo\\u00eb", "mine": [1],\r\n "id": "zoe"}'
GROUPS = ("general", "approval", "done", "error")


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    folder = tmp_path_factory.mktemp("images")
    for version in (1, 2):
        save_webp(pet_pixels(version), folder / f"{version}.webp")
    return folder


@pytest.fixture
def pet(tmp_path, images):
    """A voiced pet of version 1."""
    folder = tmp_path / "zoe"
    for group in GROUPS:
        (folder / "voice" / group).mkdir(parents=True)
        (folder / "voice" / group / f"{group} 你好.wav").write_bytes(wav(1500))
    shutil.copy(images / "1.webp", folder / "spritesheet.webp")
    (folder / "pet.json").write_bytes(CARD)
    return folder


def zip_of(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def faults(path):
    sheet = read_sheet(path)
    return [problem for problem in (*sheet.warnings, *PET.check(sheet)) if problem.severity != "note"]


def with_settings(sheet, **settings):
    return replace(
        sheet, annotations=replace(sheet.annotations, settings={**sheet.annotations.settings, **settings})
    )


def test_real_pets(corpus, cli, tmp_path):
    assert [problem.code for problem in faults(corpus / "pets/bandit-v1")] == ["pet-hidden-colour"]
    assert faults(corpus / "pets/kavana-v2") == []
    refusal = cli("info", corpus / "pets/carrot-halfsize")
    assert refusal.code == 1
    assert all(part in refusal.err for part in ("Invalid sheet size", "768×936", "1536×1872", "1536×2288"))
    assert info(cli, corpus / "pets/foxbell-manifest")["details"]["displayName"] == "Foxbell·水蜜桃"
    for name in ("bandit-v1", "kavana-v2"):
        assert cli("convert", corpus / "pets" / name, tmp_path / name, "--to", "pet").err == ""
        assert contents(tmp_path / name) == contents(corpus / "pets" / name)


def test_cells_and_timing(cli, images):
    described = info(cli, images / "2.webp")
    corners = {
        sprite["path"]: (sprite["region"]["x"], sprite["region"]["y"]) for sprite in described["sprites"]
    }
    assert len(corners) == 74
    assert corners["failed/failed_7.png"] == (1344, 1040)
    assert corners["review/review_5.png"] == (960, 1664)
    assert corners["neutral.png"] == (1152, 0)
    assert (corners["look/look_4.png"], corners["look/look_15.png"]) == ((768, 1872), (1344, 2080))
    cycles = [sum(animation["durations_ms"]) for animation in described["animations"]]
    assert cycles == [1100, 1060, 1060, 700, 840, 1220, 1010, 820, 1030, 4000]
    assert len(info(cli, images / "1.webp")["sprites"]) == 57


@pytest.mark.parametrize(
    "way", ["", "pet.json", "spritesheet.webp", "..", "root.zip", "nested.zip", "bare.webp"]
)
def test_every_way_in_saves_without_changing_a_byte(pet, way):
    if way.endswith(".zip"):
        prefix = "zoe/" if way == "nested.zip" else ""
        zip_of(pet / way, {prefix + name: data for name, data in contents(pet).items()})
    shutil.copy(pet / "spritesheet.webp", pet / "bare.webp")
    sheet = read_sheet(pet.parent if way == ".." else pet / way)
    assert PET.describe(sheet)["voiced"] == (way != "bare.webp")
    plan = plan_save(sheet)
    assert (plan.losses, plan.changes, plan.write()) == ((), (), [])


def test_ordinary_art_is_not_claimed(tmp_path):
    noise(tmp_path / "spritesheet.png", 8, 8)
    noise(tmp_path / "run_1.png", 8, 8)
    assert recognise(tmp_path) is None
    assert recognise(tmp_path / "spritesheet.png") is None
    (tmp_path / "pet.json").write_text('{"frames": {}, "meta": {"image": "spritesheet.png"}}')
    assert recognise(tmp_path / "pet.json") is not PET
    assert format_for_destination(tmp_path / "carpet.json") is not PET


def test_saving_changes_the_name_and_keeps_the_rest(pet):
    assert plan_save(with_settings(read_sheet(pet), displayName="小狐")).write() == [pet / "pet.json"]
    saved = (pet / "pet.json").read_bytes()
    assert list(json.loads(saved).items()) == [("displayName", "小狐"), ("mine", [1]), ("id", "zoe")]
    assert saved.count(b"\n") == saved.count(b"\r\n")


def test_saving_a_zip_keeps_its_other_members(pet, tmp_path):
    files = {f"zoe/{name}": data for name, data in contents(pet).items()} | {"README": b"hi"}
    path = zip_of(tmp_path / "zoe.zip", files)
    plan_save(with_settings(read_sheet(path), description="New")).write()
    with zipfile.ZipFile(path) as archive:
        saved = {name: archive.read(name) for name in archive.namelist()}
    assert json.loads(saved.pop("zoe/pet.json"))["description"] == "New"
    assert saved == {name: data for name, data in files.items() if name != "zoe/pet.json"}


def test_edits_that_a_pet_cannot_hold_are_reported_and_an_export_moves_the_art(pet, tmp_path):
    sheet = read_sheet(pet)
    notes = sheet.annotations.with_notes({"idle/idle_1.png": Notes(pivot=(91, 208))})
    sheet = replace(sheet, annotations=replace(notes, animations=notes.animations[:-1]))
    plan = plan_save(sheet)
    assert [loss.rpartition(": ")[2] for loss in plan.losses] == ['"idle/idle_1.png"', '"review"']
    assert plan.write() == []
    image = plan_export(sheet, tmp_path / "out", PET).files[tmp_path / "out/spritesheet.webp"].pixels()
    assert np.flatnonzero(image[100, :384, 3]).tolist() == [*range(60, 80), *range(192 + 65, 192 + 85)]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../evil": b"", "pet.json": b"{}"}, "outside its folder"),
        ({"/evil": b"", "pet.json": b"{}"}, "outside its folder"),
        ({"a/b/pet.json": b"{}"}, "one folder down"),
        ({"a/pet.json": b"{}", "b/pet.json": b"{}"}, "several pets"),
        ({"pet.json": b'{"spritesheetPath": "../x.webp"}'}, "not inside the pet's folder"),
        ({"pet.json": b'{"id": 4}'}, "id: expected"),
    ],
)
def test_bad_zips(cli, tmp_path, files, message):
    outcome = cli("convert", zip_of(tmp_path / "in.zip", files), tmp_path / "out", "--to", "pet")
    assert outcome.code == 1
    assert message in outcome.err
    assert list(contents(tmp_path)) == ["in.zip"]


def test_a_zip_is_refused_by_its_stated_size_and_when_cut_short(cli, tmp_path):
    path = zip_of(tmp_path / "in.zip", {"pet.json": b"{}"})
    data = bytearray(path.read_bytes())
    size_field = data.index(b"PK\x01\x02") + 24
    data[size_field : size_field + 4] = (2**31).to_bytes(4, "little")
    path.write_bytes(data)
    assert "past the limit of 128 MiB" in cli("info", path).err
    path.write_bytes(data[:-10])
    assert "the zip is damaged" in cli("info", path).err


def test_cell_rules(tmp_path):
    pixels = pet_pixels(1)
    for column, visible in enumerate((49, 50, 37_939, 37_940, 100, 100, 1)):
        cell = np.zeros(192 * 208, np.uint8)
        cell[:visible] = 255
        pixels[:208, column * 192 : (column + 1) * 192] = cell.reshape(208, 192, 1)
    pixels[-1, -1] = (1, 0, 0, 0)
    save_webp(pixels, tmp_path / "a.webp")
    assert [(problem.code, problem.sprite) for problem in faults(tmp_path / "a.webp")] == [
        ("pet-empty-cell", "idle/idle_0.png"),
        ("pet-full-cell", "idle/idle_3.png"),
        ("pet-unused-cell", None),
        ("pet-hidden-colour", None),
    ]


# Frames of eight bytes, each 1,024 samples at 8,000 a second.
AAC = bytes([0xFF, 0xF1, 0x6C, 0x40, 0x01, 0x1F, 0xFC, 0]) * 16


@pytest.mark.parametrize(
    ("name", "data", "subtitle"),
    [
        ("done/a.wav", wav(1000), None),
        ("done/a.wav", wav(1001), "a"),
        ("done/a.b.WAV", wav(19_999), "a.b"),
        ("done/a.wav", wav(20_000), None),
        ("done/a.aac", AAC, "a"),
        ("done/a.aac", AAC[:56], None),
        ("done/a.mp3", b"not a sound", None),
        ("done/a.wav", wav(1500) + bytes(10 * 1024 * 1024), None),
        *(
            (name, wav(1500), None)
            for name in ("done/wait...wav", "done/x/a.wav", "Done/a.wav", "done/a.txt", "a.wav")
        ),
    ],
    ids=lambda value: len(value) if isinstance(value, bytes) else value,
)
def test_voice_rules(name, data, subtitle):
    (voice,) = judge_voices([Member(f"voice/{name}", len(data), lambda: data)])
    assert (voice.subtitle if voice.plays else None) == subtitle


def test_check_says_whether_the_pet_is_voiced(pet, cli):
    report = cli("check", pet, "--strict")
    assert report.code == 0
    assert "the pet is voiced" in report.out
    assert '"done 你好"' in report.out
    clip = pet / "voice/error/error 你好.wav"
    clip.unlink()
    make_link(clip, pet / "voice/done/done 你好.wav")
    assert "not voiced: there is no valid clip for error" in cli("check", pet).out


def test_the_manifest_is_written_on_request_and_goes_stale(pet, cli, tmp_path):
    out = tmp_path / "zoe-2"
    assert cli("convert", pet, out / "pet.json", "--set", "manifest=true").code == 0
    manifest = json.loads((out / "manifest.json").read_bytes())
    assert " ".join(manifest) == (
        "schemaVersion id displayName description source spriteVersionNumber spritesheetSizeBytes"
        " hasVoice hasSubtitle voices"
    )
    assert (manifest["id"], manifest["hasVoice"]) == ("zoe-2", True)
    first = {"group": "general", "name": "general 你好", "file": "voice/general/general 你好.wav"}
    assert manifest["voices"][0] == {**first, "sizeBytes": 1544, "durationMs": 1500}
    assert faults(out) == []
    with (out / "spritesheet.webp").open("ab") as image:
        image.write(bytes(2))
    (out / first["file"]).write_bytes(wav(1600))
    assert [problem.message.split(" has changed")[0] for problem in faults(out)] == [
        f'the clip "{first["file"]}"',
        "the sheet",
    ]
    assert "reserved" in cli("convert", pet, tmp_path / "FoxBell/pet.json", "--set", "manifest=true").err


def test_converting_between_versions_keeps_keys_voices_and_pixels(pet, cli, tmp_path):
    before = contents(pet)
    assert (
        "lost"
        not in cli("convert", pet, tmp_path / "v2.zip", "--set", "version=2", "--set", "manifest=on").err
    )
    grown = read_sheet(tmp_path / "v2.zip").atlas.pages[0].picture.pixels()
    assert np.array_equal(grown[:208, 1152:1344], grown[:208, :192])
    assert faults(tmp_path / "v2.zip") == []
    assert '"look"' in cli("convert", tmp_path / "v2.zip", tmp_path / "v1/pet.json", "--set", "version=1").err
    assert np.array_equal(load_image(tmp_path / "v1/spritesheet.webp"), pet_pixels(1))
    assert json.loads((tmp_path / "v1/pet.json").read_bytes())["mine"] == [1]
    assert contents(tmp_path / "v1/voice") == contents(pet / "voice")
    assert faults(tmp_path / "v1") == []
    assert cli("convert", pet, pet / "other.json", "--to", "pet", "--set", "version=2").code == 1
    assert cli("convert", pet, pet, "--to", "pet", "--set", "idle=waving").code == 1
    assert contents(pet) == before


def test_any_sheet_becomes_a_pet_with_its_feet_on_one_spot(tmp_path):
    sheet = walkers({"Idle": 3, "hero/run": 12, "dance": 4, "cat_hop": 1, "cat_idle": 1})
    plan = plan_export(sheet, tmp_path / "hero", PET, {"waving": "dance", "scale": 1})
    plan.write()
    image = load_image(tmp_path / "hero/spritesheet.webp")
    spots = {(y // 208, x % 192, y % 208) for x, y in feet(image)}
    assert spots == {(row, 95 if row == 2 else 96, 207) for row in range(9)}
    assert image[3 * 208 + 200, 96::192, 0].tolist() == [15, 16, 17, 18, 0, 0, 0, 0]
    assert any(loss.endswith('"cat_hop", "cat_idle"') for loss in plan.losses)
    assert faults(tmp_path / "hero") == []
    assert "frames are scaled by 15" in plan_export(sheet, tmp_path / "hero", PET).changes


def test_sprat_keeps_the_timing_and_leads_back_to_the_same_pet(images, cli, tmp_path):
    assert cli("convert", images / "2.webp", tmp_path / "pet.sprat").code == 0
    exported = info(cli, tmp_path / "pet.sprat")
    idle = exported["animations"][0]
    shown = [
        sum(ms for f, ms in zip(idle["frames"], idle["durations_ms"], strict=True) if f == frame)
        for frame in dict.fromkeys(idle["frames"])
    ]
    assert shown == [280, 110, 110, 140, 140, 320]
    assert exported["sprites"][0]["pivot"] == [96, 208]
    assert cli("convert", tmp_path / "pet.sprat", tmp_path / "back/pet.json").err == ""
    assert np.array_equal(load_image(tmp_path / "back/spritesheet.webp"), pet_pixels(2))


@pytest.mark.parametrize(
    ("version", "controls", "captions"),
    [
        (1, {}, {279: "idle 0", 280: "idle 1", 390: "idle 2", 780: "idle 5", 1100: "idle 0", 6000: "idle 3"}),
        (1, {"state": "failed"}, {979: "failed 6", 980: "failed 7", 1220: "failed 0"}),
        (2, {}, {5999: "idle 2", 6000: "look 0", 9999: "look 15", 10_000: "idle 0", 16_250: "look 1"}),
        (2, {"state": "waving", "player": "terminal"}, {2099: "waving 3", 3779: "idle 0", 3780: "idle 1"}),
    ],
)
def test_playback(images, version, controls, captions):
    preview, now = PET.preview(read_sheet(images / f"{version}.webp")), 0
    advance(preview, 0, controls)
    for moment, caption in captions.items():
        assert advance(preview, moment - now, controls).caption == caption
        now = moment


@pytest.mark.parametrize(
    ("offset", "pose"),
    [
        ((0, -90), "look_0"),
        ((90, 0), "look_4"),
        ((0, 90), "look_8"),
        ((-60, -60), "look_14"),
        ((3, 3), "idle_0"),
    ],
)
def test_the_pet_looks_at_the_pointer(images, offset, pose):
    preview = PET.preview(read_sheet(images / "2.webp"))
    scene = advance(preview, 0)
    pointer = scene.width / 2 + offset[0], scene.height / 2 + offset[1]
    assert advance(preview, 0, pointer=pointer).items[0].sprite.endswith(f"/{pose}.png")
