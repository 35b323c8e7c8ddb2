"""Small sprat files, and the steps that their tests share."""

import re
from difflib import ndiff

from msgspec.structs import replace

from spritewright.core.formats.export import plan_export
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.formats.registry import get_format


def counted_strings(text):
    """`<run>` becomes `3:run`, and `BYTES` the sum of all such lengths."""
    total = sum(len(string.encode()) for string in re.findall("<([^>]*)>", text))
    text = re.sub("<([^>]*)>", lambda match: f"{len(match[1].encode())}:{match[1]}", text)
    return text.replace("BYTES", str(total)).encode()


HERO_TEXT = """\
sprat-raw 2
sheet 1 0 0 0 1 4 2 5 3 2 BYTES <> <>
atlas 32 16 <hero.png> <> <>
sprite 0 0 0 4 6 90 1 2 3 0 5 3 0 0 0 0 0 0 0 3 <a> <a.png> <>
marker 2 1 1 0 4 3 0 <hit>
marker 0 5 3 0 0 0 0 <pivot>
marker 3 0 0 0 0 0 3 0 0 4 0 2 3 <zone>
sprite 0 8 0 8 8 0 0 0 0 0 4 8 1 1 2 3 4 1 2 1 <c dé> <ui/c dé.png> <>
marker 1 4 4 2 0 0 0 <ring>
sprite 0 16 0 4 4 270 0 0 0 0 2 2 0 0 0 0 0 0 0 1 <odd name> <e.png> <>
marker 0 1 1 0 0 0 0 <pivot>
sprite 0 0 0 4 6 90 0 0 0 0 0 0 0 0 0 0 0 0 0 0 <d> <d.png> <a.png>
anim 10 0 2 -1 2 0 1 <run>
anim 12 1 0 0 0 <run-left>
"""
HERO = counted_strings(HERO_TEXT)

PUPPET = counted_strings("""\
sprat-raw 11
sheet 1 0 0 1 3 2 1 1 1 1 2 2 3 0 3 2 4 1 1 2 1 1 1 BYTES
atlas 32 16 <hero.png>
tile_flag <solid>
tile <G> 1 0 1 4294967295 <grass>
theme <day> 2
variation <a.png> 0 <isolated>
variation <c> 2 <>
marker 0 2 4 0 0 0 0 <pivot>
marker 0 9 9 0 0 0 0 <spawn>
sprite 0 0 0 4 4 0 0 0 0 0 1 2 4 0 0 0 0 0 0 0 -1 1 <a> <a.png>
marker 0 1 1 0 0 0 0 <neck>
sprite 0 4 0 4 4 0 0 0 0 0 1 2 4 0 0 0 0 0 0 0 -1 0 <b> <b.png>
sprite 0 8 0 4 4 0 0 0 0 0 1 2 4 0 0 0 0 0 0 0 -1 0 <c> <c.png>
anim 8 0 0 -1 1 1 <idle>
anim 8 0 1 -1 2 1 2 <wave>
puppet 2 1 1 1 <doll>
part -1 1 0 0 2 <body>
variant 0 0 <front>
variant 0 2 <back>
part 0 0 0 0 2 <arm>
variant 1 0 <still>
variant 1 1 <waving>
joint 1 0 0 2 1 -30 45 <pivot> <neck>
pose 2 <greet>
set 0 1 0 0 0 0 0 0 0 0 1 1.5 -0.25 0 1 0 255 255 255
set 1 1 1 -30 0 0 0 0 0 0 0 1 1 1 0.5 0 255 255 255
sequence 12 1 1 <dance>
step 0 2 3 0 1 1 1
""")


def opened(folder, data, name="hero.sprat", **options):
    (folder / name).write_bytes(data)
    return read_sheet(folder / name, options=options)


def planned(sheet, destination=None, to=None, **options):
    """Saving in place, unless given a destination."""
    return plan_export(sheet, destination or sheet.path, get_format(to or sheet.format), options)


def written(sheet, destination=None, to=None, **options):
    plan = planned(sheet, destination, to, **options)
    return plan.files[plan.path]


def annotated(sheet, **changes):
    return replace(sheet, annotations=replace(sheet.annotations, **changes))


def noted(sheet, path, **changes):
    notes = replace(sheet.annotations.notes(path), **changes)
    return replace(sheet, annotations=sheet.annotations.with_notes({path: notes}))


def with_sprites(sheet, sprites):
    return replace(sheet, atlas=replace(sheet.atlas, sprites={sprite.path: sprite for sprite in sprites}))


def changed_lines(before, after):
    lines = ndiff(before.decode().split("\n"), after.decode().split("\n"))
    return sorted((line for line in lines if line[0] in "+-"), key=lambda line: line[0] == "+")
