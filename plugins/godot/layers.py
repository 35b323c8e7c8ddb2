"""The options `layers` and `masks`, which give the areas of each marker name their collision layers."""

import re
from collections.abc import Collection

from spritewright.core import Option, Options, UsageError, quoted, suggestion

LAYERS = Option(
    "layers", "", "The collision layers that markers are on, as in hurtbox:2,blade:3+4; 0 is none."
)
MASKS = Option("masks", "", "The collision layers that markers hit, as in blade:2.")

_ENTRY = re.compile(r"\s*(.+?)\s*:\s*([0-9]{1,2}(?:\s*\+\s*[0-9]{1,2})*)\s*")
_LAYER_COUNT = 32


def area_properties(options: Options, names: Collection[str]) -> dict[str, dict[str, str]]:
    """The properties of the Area2D of each of these marker names."""
    properties: dict[str, dict[str, str]] = {name: {} for name in names}
    for option, key in ((LAYERS, "collision_layer"), (MASKS, "collision_mask")):
        for entry in filter(str.strip, str(options[option.name]).split(",")):
            name, bits = _parsed(entry, option)
            if name not in names:
                reason = f"no rectangle, circle or polygon is called {quoted(name)}{suggestion(name, names)}"
                raise UsageError(reason, field=option.name)
            properties[name][key] = str(int(properties[name].get(key, 0)) | bits)
    return properties


def _parsed(entry: str, option: Option) -> tuple[str, int]:
    match = _ENTRY.fullmatch(entry)
    if not match or max(numbers := set(map(int, match[2].split("+")))) > _LAYER_COUNT:
        expected = f"a marker's name and layers up to {_LAYER_COUNT}, as in blade:2+3"
        raise UsageError(f"expected {expected}, found {quoted(entry)}", field=option.name)
    return match[1], sum(1 << number >> 1 for number in numbers)
