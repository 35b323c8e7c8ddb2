"""Objects that are instances of a template, which is a `.tx` file with the object's shape and properties."""

from contextlib import suppress
from pathlib import Path

from spritewright.core import Report, SpritewrightError, beside
from spritewright.plugins.shared.paths import in_any_case
from spritewright.plugins.shared.xml_reading import Element, XmlDocument, read_xml
from spritewright.plugins.tiled.shapes import read_shape


class Templates:
    """The templates of one tileset, each read once."""

    def __init__(self, tileset: XmlDocument) -> None:
        self._tileset = tileset
        self._read: dict[Path, Element | SpritewrightError] = {}

    @property
    def files(self) -> tuple[Path, ...]:
        return tuple(self._read)

    def resolved(self, instance: Element) -> Element:
        """The object with all that it inherits written out. Raises if its template cannot be read."""
        if not (name := instance.attributes.get("template")):
            return instance
        path = in_any_case(beside(self._tileset.path, name))
        if path not in self._read:
            self._read[path] = _template(path)
        if isinstance(template := self._read[path], SpritewrightError):
            raise template
        return _merged(instance, template)

    def detached(self, element: Element, report: Report) -> Element:
        """The element with every instance inside written out, for a copy that goes without the templates."""
        if element.tag in ("tileset", "tile", "objectgroup"):
            return element.edited(children=[self.detached(child, report) for child in element.children])
        if name := element.attributes.get("template"):
            with suppress(SpritewrightError):
                # The tile of a tile object is counted in the template's own tileset.
                if "gid" not in (resolved := self.resolved(element)).attributes:
                    report.change("objects are detached from their templates", name)
                    return resolved
            report.lose("these templates are not copied, but objects still name them", name)
        return element


def _template(path: Path) -> Element | SpritewrightError:
    """The template's object, or its fault. The shape is read here so that a fault is blamed on this file."""
    try:
        document = read_xml(path, "template", "object")
        if found := document.root.first("object"):
            read_shape(document, found)
    except SpritewrightError as error:
        return error
    return found or SpritewrightError("the template has no object", path)


def _merged(instance: Element, template: Element) -> Element:
    """An instance with what it inherits.

    As in Tiled, its own values win, and its position is always its own.
    """
    inherited = {key: text for key, text in template.attributes.items() if key not in ("id", "x", "y")}
    own = {key: text for key, text in instance.attributes.items() if text}
    properties = {
        entry.attributes.get("name"): _copied(entry)
        for owner in (template, instance)
        for group in owner.all("properties")
        for entry in group.children
    }
    shapes = [
        child for owner in (instance, template) for child in owner.children if child.tag != "properties"
    ]
    children = [Element("properties", {}, list(properties.values()))] if properties else []
    return instance.edited({**inherited, **own, "template": None}, [*children, *map(_copied, shapes[:1])])


def _copied(element: Element) -> Element:
    """A copy of an element of another file, without a position, so that it is written anew."""
    return Element(element.tag, element.attributes, [*map(_copied, element.children)], element.text)
