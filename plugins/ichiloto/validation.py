"""Taking `sprites2d` out of a script, and refusing it wherever the engine would."""

from collections.abc import Collection
from typing import Any

from spritewright.core import Limits, SpritewrightError, quoted, suggestion
from spritewright.plugins.ichiloto import fields
from spritewright.plugins.ichiloto.fields import DIRECTIONS, IDLE_FRAME, KEY, LAYER, MAX_SIDE
from spritewright.plugins.ichiloto.php_reading import Node, Script

Value = dict[str, Any]
"""`sprites2d` as plain values, with just the keys that the file states. Only ever a valid one."""

_MAX_EXTENT = 2**32 - 1
_INT32 = -(2**31), 2**31 - 1


def form_of(value: Collection[str]) -> str:
    if "mode" in value or "directions" in value:
        return fields.SHEET
    return fields.CHARACTER if "sheet" in value or "index" in value else fields.STILL


def read_value(script: Script) -> Value:
    node = script.returned.get(KEY)
    if node is None:
        raise SpritewrightError(f"the returned array has no {KEY} key", script.path)
    table = _Table(script, node, KEY)
    {fields.SHEET: _sheet, fields.STILL: _still, fields.CHARACTER: _character}[form_of(table.nodes)](table)
    return table.finish()


class _Table:
    """A PHP array that is validated key by key. A key that is never asked for is reported as an error."""

    def __init__(self, script: Script, node: Node, field: str) -> None:
        self._script, self._node, self._field = script, node, field
        self._known: list[str] = []
        self.values: Value = {}
        self.nodes: dict[str, Node] = {}
        if node.items is None:
            raise self._unexpected(node, "an array", field)
        for item in node.items:
            if item.key is None or not isinstance(item.key.value, str):
                raise self._unexpected(item.key or item.value, "a key in quotes", field)
            self.nodes[item.key.value] = item.value

    def integer(self, key: str, least: int, most: int, *, required: bool = True, why: str = "") -> int:
        if (node := self._take(key, required)) is None:
            return 0
        if type(node.value) is not int:
            raise self._unexpected(node, "an integer", f"{self._field}.{key}")
        if not least <= node.value <= most:
            raise self._refusal(key, f"{node.value} is outside {least} to {most}{why}")
        self.values[key] = node.value
        return node.value

    def text(self, key: str, only: str = "", *, required: bool = True) -> str:
        if (node := self._take(key, required)) is None:
            return ""
        if not isinstance(node.value, str) or only not in ("", node.value):
            raise self._unexpected(node, f"'{only}'" if only else "a string", f"{self._field}.{key}")
        self.values[key] = node.value
        return node.value

    def asset(self, key: str) -> str:
        asset = self.text(key)
        if fault := fields.asset_fault(asset):
            raise self._refusal(key, f"the path {quoted(asset)} {fault}")
        return asset

    def table(self, key: str) -> "_Table":
        inner = _Table(self._script, self._take(key, required=True) or self._node, f"{self._field}.{key}")
        self.values[key] = inner.values
        return inner

    def finish(self) -> Value:
        for key in self.nodes:
            if key not in self._known:
                raise self._refusal(key, f"the engine knows no such key{suggestion(key, self._known)}")
        return self.values

    def _take(self, key: str, required: bool) -> Node | None:
        self._known.append(key)
        if required and key not in self.nodes:
            raise self._script.refusal(f"the key {quoted(key)} is missing", self._node.start, self._field)
        return self.nodes.get(key)

    def _refusal(self, key: str, message: str) -> SpritewrightError:
        return self._script.refusal(message, self.nodes[key].start, f"{self._field}.{key}")

    def _unexpected(self, node: Node, wanted: str, field: str) -> SpritewrightError:
        note = "; PHP is never run, so write the value out" if node.is_code else ""
        found = quoted(self._script.source(node), 40)
        return self._script.refusal(f"expected {wanted}, found {found}{note}", node.start, field)


def _on_screen(table: _Table) -> None:
    table.integer("width", 1, MAX_SIDE)
    table.integer("height", 1, MAX_SIDE)
    table.text("anchor", "bottom_center", required=False)
    table.integer(LAYER, *_INT32, required=False)


def _sheet(table: _Table) -> None:
    table.text("mode", fields.SHEET)
    width, height = (table.integer(key, 1, _MAX_EXTENT) for key in ("frameWidth", "frameHeight"))
    _on_screen(table)
    for key in (fields.FRAME_MS, fields.STEP_MS):
        table.integer(key, 1, fields.MAX_DURATION_MS, required=False)
    directions = table.table("directions")
    counts = []
    for way in DIRECTIONS:
        direction = directions.table(way)
        direction.asset("asset")
        columns = direction.integer("columns", 1, _MAX_EXTENT // width)
        rows = direction.integer("rows", 1, _MAX_EXTENT // height)
        counts.append(direction.integer("frames", 1, columns * rows, why=", the cells of the grid"))
        direction.finish()
    directions.finish()
    table.integer(IDLE_FRAME, 0, min(counts) - 1, required=False, why=", the frames that every direction has")
    Limits.require(sprites=sum(counts))


def _still(table: _Table) -> None:
    for way in DIRECTIONS:
        direction = table.table(way)
        direction.asset("asset")
        _on_screen(direction)
        direction.finish()


def _character(table: _Table) -> None:
    is_single = holds_one_character(table.asset("sheet"))
    table.integer("index", 0, 0 if is_single else 7, required=False, why=", the characters of this sheet")
    table.integer(LAYER, *_INT32, required=False)


def holds_one_character(asset: str) -> bool:
    return asset.rpartition("/")[2].startswith("$")
