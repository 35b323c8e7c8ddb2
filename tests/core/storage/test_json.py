import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spritewright.core.errors import SpritewrightError
from spritewright.core.project.file import ProjectFile
from spritewright.core.storage.json_reading import convert_json, parse_json
from spritewright.core.storage.json_writing import format_json

FILE = Path("f.json")
POINT = {"name": "p", "type": "point", "x": 1, "y": 2}

documents = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text('[{"\\\n é剣'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('[]{}"\\a'), inner, max_size=3),
    max_leaves=12,
)


@given(documents)
def test_agrees_with_the_standard_library(document):
    assert json.loads(format_json(document)) == document
    assert parse_json(b"\xef\xbb\xbf" + json.dumps(document).encode(), FILE) == document


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ('{\r\n "é": 1 2}'.encode(), "f.json:2:"),
        (b'{\n "a": NaN}', "f.json:2:7: not valid JSON: NaN and Infinity are not allowed"),
        (b"[1e999]", "a number is too large"),
        (b'{"a":\n', "f.json:1:6: not valid JSON: the file ends too soon"),
        (b" \n", "the file is empty"),
        (b'"\xff"', "not UTF-8"),
        (b"[" * 65 + b"]" * 65, "deeper than the limit of 64"),
        (b"[" * 100_000, "deeper than the limit of 64"),
        (b"{\r\n<<<<<<< HEAD\r\n}", "f.json:2: the file has an unresolved merge conflict"),
    ],
    ids=range(9),
)
def test_names_the_fault(data, message):
    with pytest.raises(SpritewrightError) as caught:
        parse_json(data, FILE)
    assert message in str(caught.value)


def test_brackets_in_strings_are_not_nesting():
    text = ['\\"' + "[" * 100, "\\", "{" * 100]
    for _ in range(63):
        text = [text]
    assert parse_json(json.dumps(text).encode(), FILE) == text


@pytest.mark.parametrize(
    ("notes", "message"),
    [
        ({"pivto": [1, 2]}, 'sprites["c.png"]: unknown key "pivto"; did you mean "pivot"?'),
        (
            {"markers": [POINT, POINT | {"x": "4x"}]},
            'sprites["c.png"].markers[1].x: expected a number, found "4x"',
        ),
        ({"markers": [POINT | {"type": "pont"}]}, '.type: "pont" is not a choice; did you mean "point"?'),
        ({"markers": [{"name": "p", "type": "point", "x": 1}]}, 'markers[0]: the key "y" is missing'),
        ({"markers": [POINT | {"values": {"a": 1, "b": []}}]}, 'sprites["c.png"].markers[0].values["b"]: '),
        ({"markers": [{"name": "p", "type": "polygon", "vertices": [[0, 0]] * 10_001}]}, "limit of 10,000"),
    ],
    ids=range(6),
)
def test_names_the_field(notes, message):
    sprites = {"a.png": {}, "b.png": {"markers": [POINT]}, "c.png": notes, "d.png": {"wrong": 1}}
    with pytest.raises(SpritewrightError) as caught:
        convert_json({"project_version": 1, "sprites": sprites}, FILE, ProjectFile)
    assert message in str(caught.value)
