"""Saving a player's settings in place, and exporting any sheet as a player."""

from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path

from spritewright.core import (
    Clip,
    FileNames,
    Output,
    Picture,
    Report,
    Sheet,
    SpritewrightError,
    Target,
    UsageError,
    clips_of,
    is_safe_name,
    quoted,
    read_metadata,
    safe_name,
)
from spritewright.plugins.ichiloto import casting, fields
from spritewright.plugins.ichiloto.fields import CHARACTER, DEFAULTS, DIRECTIONS, FRAME_MS, KEY, SHEET, STILL
from spritewright.plugins.ichiloto.php_reading import Script
from spritewright.plugins.ichiloto.php_writing import NEW_SCRIPT, with_value
from spritewright.plugins.ichiloto.places import assets_folder
from spritewright.plugins.ichiloto.reader import Player
from spritewright.plugins.ichiloto.validation import Value, form_of, read_value
from spritewright.plugins.shared.frame_grids import moved_pivots, report_left_out

Images = dict[str, Picture]


def write_player(sheet: Sheet, target: Target) -> Output:
    report = Report()
    player = sheet.extras if isinstance(sheet.extras, Player) else None
    own_form = player.form if player else SHEET
    form = own_form if target.options["form"] == "auto" else str(target.options["form"])
    root = assets_folder(target.path)
    is_recast = form != own_form or any(target.options[way] for way in DIRECTIONS)
    settings = _settings(sheet, player, target)
    if player and not is_recast and (target.in_place or _is_as_read(sheet, player, settings)):
        value, images = _copy(sheet, player, root)
        _report_unsaved(sheet, player, settings, report)
        # Directions of the still form may differ, and stay so until the author sets that value.
        settings = dict(settings.items() - player.annotations.settings.items())
    else:
        value, images = _draw(sheet, form, target, report)
        settings = _for_new_cells(settings, value, player, target)
    _apply(settings, value, report)

    if player and (target.in_place or not target.path.exists()):
        script = player.script
    else:
        script = Script(read_metadata(target.path) if target.path.exists() else NEW_SCRIPT, target.path)
    data = with_value(script, KEY, value)
    _require_loadable(data, target.path)
    name = target.path.absolute().relative_to(root.absolute()).as_posix()
    return Output({**images, name: data}, report.losses, report.changes, root)


def _settings(sheet: Sheet, player: Player | None, target: Target) -> dict[str, int]:
    """The settings to write: the options that are given, and otherwise the sheet's.

    Giving all four walks one new duration sets the frame duration too.
    """
    known = fields.SETTINGS_OF[SHEET]
    settings = fields.settings_of(sheet.annotations)
    if player and player.form == SHEET and settings.get(FRAME_MS) == player.annotations.settings[FRAME_MS]:
        durations = _durations(clip for clip in clips_of(sheet.annotations) if clip.name in DIRECTIONS)
        if len(durations) == 1:
            settings[FRAME_MS] = durations.pop()
    return settings | {name: int(target.options[name]) for name in known if target.options[name] != -1}


def _durations(clips: Iterable[Clip]) -> set[int]:
    return {round(duration) for clip in clips for duration in clip.durations_ms}


def _edited_animations(sheet: Sheet, player: Player, settings: dict[str, int]) -> list[str]:
    """The animations that are new or gone, or that no longer play as the engine will play them."""
    now, before = ({clip.name: clip for clip in clips_of(a)} for a in (sheet.annotations, player.annotations))

    def outline(clip: Clip) -> object:
        return [frame.sprite for frame in clip.frames], clip.loop, clip.loop_step, clip.flip

    def is_kept(name: str) -> bool:
        timings = _durations([before[name]]), {settings.get(FRAME_MS)}
        return outline(now[name]) == outline(before[name]) and _durations([now[name]]) in timings

    return [name for name in before | now if name not in now or name not in before or not is_kept(name)]


def _is_as_read(sheet: Sheet, player: Player, settings: dict[str, int]) -> bool:
    is_edited = moved_pivots(sheet, player.annotations) or _edited_animations(sheet, player, settings)
    return sheet.atlas == player.atlas and not is_edited


def _report_unsaved(sheet: Sheet, player: Player, settings: dict[str, int], report: Report) -> None:
    for path in moved_pivots(sheet, player.annotations):
        report.lose("the anchor is always the bottom centre (an export moves the art to the pivots)", path)
    for name in _edited_animations(sheet, player, settings):
        report.lose("each direction plays its own cells at one duration, so these edits are left out", name)


def _copy(sheet: Sheet, player: Player, root: Path) -> tuple[Value, Images]:
    names = FileNames(root, sheet.files())
    images: Images = {}
    new_names = {}
    for page in player.atlas.pages:
        name = page.name
        if not page.picture.is_at(root / name):
            name = name if is_safe_name(name) else safe_name(name)
            # Whatever the source calls an image, it must not land on one of the game's scripts.
            name = names.take(name if name.lower().endswith(".png") else f"{name}.png")
        images[name], new_names[page.name] = page.picture, name
    value = deepcopy(player.value)
    if player.form == CHARACTER:
        value["sheet"] = new_names[value["sheet"]]
    else:
        for way in DIRECTIONS:
            direction = value.get("directions", value)[way]
            direction["asset"] = new_names[direction["asset"]]
    return value, images


def _draw(sheet: Sheet, form: str, target: Target, report: Report) -> tuple[Value, Images]:
    from spritewright.plugins.ichiloto.drawing import Cells

    folder = _image_folder(target)
    names = FileNames(assets_folder(target.path), sheet.files())
    walks, used = casting.choose_walks(sheet, target.options, report)
    duration = DEFAULTS[FRAME_MS]
    if form == SHEET and target.options[FRAME_MS] == -1:
        walks, duration = casting.at_one_duration(walks, report)
    elif form == STILL:
        idle = max(0, fields.settings_of(sheet.annotations).get(fields.IDLE_FRAME, 0))
        walks = {way: [shots[min(idle, len(shots) - 1)]] for way, shots in walks.items()}
    shots = [shot for walk in walks.values() for shot in walk]
    report_left_out(sheet, shots, used, report)
    if form == CHARACTER:
        rows = (casting.as_character_columns(sheet, way, walks[way], report) for way in fields.CHARACTER_ROWS)
        shots = [shot for row in rows for shot in row]
    cells = Cells(sheet, shots, form == CHARACTER, report)
    if form == CHARACTER:
        asset = names.take(f"{folder}${folder.rstrip('/').rpartition('/')[2] or 'Player'}.png")
        return {"sheet": asset}, {asset: cells.picture(shots, 3)}

    size = {"width": cells.width, "height": cells.height}
    images: Images = {}
    directions: Value = {}
    for way, walk in walks.items():
        asset, columns = names.take(f"{folder}{way.title()}.png"), cells.columns_for(len(walk))
        images[asset] = cells.picture(walk, columns)
        grid = {"columns": columns, "rows": -(-len(walk) // columns), "frames": len(walk)}
        directions[way] = {"asset": asset, **(size if form == STILL else grid)}
    if form == STILL:
        return directions, images
    frame = {"frameWidth": cells.width, "frameHeight": cells.height}
    return {"mode": SHEET, **frame, **size, FRAME_MS: duration, "directions": directions}, images


def _image_folder(target: Target) -> str:
    """The folder for new images, which is empty or ends in a slash."""
    folder = str(target.options["folder"]).replace("\\", "/").rstrip("/")
    fault = folder and (fields.asset_fault(folder) or ("" if is_safe_name(folder) else "cannot be a folder"))
    if fault:
        raise UsageError(f"the path {quoted(folder)} {fault}", field="folder")
    return folder and f"{folder}/"


def _for_new_cells(
    settings: dict[str, int], value: Value, player: Player | None, target: Target
) -> dict[str, int]:
    """The settings for frames that were drawn anew.

    The walks have decided the duration, and a cell that has grown keeps the art's size on screen.
    """
    fitted = dict(settings)
    if target.options[FRAME_MS] == -1:
        fitted.pop(FRAME_MS, None)
    if player and player.form == CHARACTER and form_of(value) == SHEET:
        fitted.setdefault(fields.IDLE_FRAME, fields.CHARACTER_WALK.index(fields.CHARACTER_STANDING))
    if player and form_of(value) != CHARACTER:
        old, new = player.frames("south")[0], value.get("south", value)
        for name, before in (("width", old.width), ("height", old.height)):
            if name in fitted and target.options[name] == -1:
                fitted[name] = max(1, round(fitted[name] * new[name] / before))
    return fitted


def _apply(settings: dict[str, int], value: Value, report: Report) -> None:
    """Puts the settings into `value`. A default is only written where the key is there already."""
    form = form_of(value)
    for name in fields.SETTINGS_OF[SHEET]:
        if name not in settings:
            continue
        is_default = settings[name] == DEFAULTS.get(name)
        if name in fields.SETTINGS_OF[form]:
            for table in value.values() if form == STILL else [value]:
                if name in table or not is_default:
                    table[name] = settings[name]
        elif not is_default:
            report.lose(f"settings that the {form} form does not have are left out", name)
    if "directions" in value:
        value["directions"] = value.pop("directions")


def _require_loadable(data: bytes, path: Path) -> None:
    """Refuses a script that the engine would refuse, by reading it back."""
    try:
        read_value(Script(data, path))
    except SpritewrightError as error:
        raise SpritewrightError(error.message, path, field=error.field) from None
