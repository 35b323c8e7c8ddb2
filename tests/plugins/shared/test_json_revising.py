import json

from hypothesis import given
from hypothesis import strategies as st

from spritewright.core.storage.json_writing import OneLine
from spritewright.plugins.shared.json_revising import revise_json

KEYS = st.sampled_from(["name", "a", 'q"\\', "é\n"])
VALUES = st.recursive(
    st.none() | st.integers(2, 4) | st.sampled_from(["", "]}", ", "]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner),
    max_leaves=12,
)


@given(st.lists(VALUES), st.lists(VALUES), st.sampled_from([None, 0, 3, "\t"]))
def test_any_value_can_be_turned_into_any_other(before, after, indent):
    assert json.loads(revise_json(json.dumps(before, indent=indent).encode(), before, after)) == after


@given(VALUES, VALUES, st.sampled_from([(", ", ": "), (",", ":")]))
def test_a_value_on_one_line_can_be_turned_into_any_other(before, after, separators):
    original = f"[\n{json.dumps(before, separators=separators, ensure_ascii=False)}\n]".encode()
    assert json.loads(revise_json(original, [before], [OneLine(after)])) == [after]


def test_the_rest_of_the_text_stays():
    original = b'\xef\xbb\xbf{\r\n\t"own" : 1.50,\r\n\t"gone" : 1,\r\n\t"at" : {"x":1.0, "y":2}\r\n}  '
    before = {"gone": 1, "at": {"x": 1, "y": 2}, "implied": 0}
    after = {"at": OneLine({"x": 1, "y": 3}), "implied": 0, "new": [OneLine({"a": 1})]}
    assert revise_json(original, before, after) == (
        b'\xef\xbb\xbf{\r\n\t"own" : 1.50,\r\n\t"at" : {"x":1.0, "y":3},\r\n'
        b'\t"new" : [\r\n\t\t{"a": 1}\r\n\t]\r\n}  '
    )


def test_removing_every_known_key_leaves_the_unknown():
    assert revise_json(b'{"own": 1, "a": 2}', {"a": 2}, {}) == b'{"own": 1}'


def test_a_minified_file_stays_minified():
    assert revise_json(b'{"a":1}', {}, {"b": {"c": [1, 2]}}) == b'{"a":1,"b":{"c":[1,2]}}'


def test_items_take_their_unknown_keys_with_them():
    original = b'[{"name":"a","own":1},{"name":"b","own":2}]'
    before = [{"name": "a"}, {"name": "b"}]
    assert revise_json(original, before, [{"name": "b", "x": 5}]) == b'[{"name":"b","own":2,"x":5}]'
    assert revise_json(original, before, [before[0], {"name": "c"}]) == original.replace(b'"b"', b'"c"')
