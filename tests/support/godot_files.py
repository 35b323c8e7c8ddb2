"""A strict reader of Godot's text files."""

import re

_TOKEN = re.compile(
    r'\s+|;[^\n]*|(&?"(?:[^"\\]|\\.)*"|-?\d+(?:\.\d*)?(?:e[-+]?\d+)?|[A-Za-z_][\w/]*|[][(){}:,=])|(.)',
    re.DOTALL,
)
_CONSTANTS = {"true": True, "false": False, "null": None}


class GodotFile:
    """`sections` are dicts of a heading's fields and the properties under it. References are resolved."""

    def __init__(self, path):
        found = _TOKEN.findall(path.read_text(encoding="utf-8"))
        assert not any(stray for _, stray in found)
        self._tokens = [token for token, _ in reversed(found) if token]
        self._resources = {}
        self.sections = []
        while self._tokens:
            self.sections.append(self._section())

    def _take(self, token):
        return self._tokens[-1] == token and self._tokens.pop()

    def _assignment(self):
        key = self._tokens.pop()
        assert self._take("=")
        return key, self._value()

    def _section(self):
        assert self._take("[")
        section = {"kind": self._tokens.pop()}
        while not self._take("]"):
            section.update([self._assignment()])
        while self._tokens and self._tokens[-1] != "[":
            section.update([self._assignment()])
        if "id" in section:
            assert self._resources.setdefault((section["kind"], section["id"]), section) is section
        return section

    def _items(self, closing, item):
        items = []
        while not self._take(closing):
            assert not items or self._take(",")
            items.append(item())
        return items

    def _pair(self):
        key = self._value()
        assert self._take(":")
        return key, self._value()

    def _value(self):
        token = self._tokens.pop()
        if token == "[":
            return self._items("]", self._value)
        if token == "{":
            return dict(self._items("}", self._pair))
        if token.endswith('"'):
            return re.sub(r"\\(?:u(....)|(.))", _unescaped, token.removeprefix("&")[1:-1])
        if token in _CONSTANTS:
            return _CONSTANTS[token]
        if not token[0].isalpha():
            return int(token) if token.lstrip("-").isdigit() else float(token)
        assert self._take("(")
        arguments = tuple(self._items(")", self._value))
        if kind := {"ExtResource": "ext_resource", "SubResource": "sub_resource"}.get(token):
            return self._resources[kind, arguments[0]]
        return arguments[0] if token == "NodePath" else arguments


def _unescaped(match):
    return chr(int(match[1], 16)) if match[1] else match[2]
