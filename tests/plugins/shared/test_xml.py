from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spritewright.core.errors import SpritewrightError
from spritewright.plugins.shared.xml_reading import Element, read_xml, root_tag
from spritewright.plugins.shared.xml_writing import NOT_XML, new_xml, rewritten_xml

TYPED = """<?xml version="1.0" encoding="{}"?>
<!-- before -->
<a  z='1'>
\t<!-- about b -->
\t<b x = 'é>' y="2" />
\t<c><![CDATA[</c>]]></c>
\t<d/>
</a >
<!-- after -->""".replace("\n", "\r\n")


def read(tmp_path, data):
    path = tmp_path / "file.xml"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_xml(path, "a", "b")


@pytest.mark.parametrize(
    ("declared", "codec", "mark"),
    [
        ("UTF-8", "utf-8", ""),
        ("UTF-8", "utf-8", "\ufeff"),
        ("UTF-16", "utf-16-le", "\ufeff"),
        ("UTF-16", "utf-16-be", "\ufeff"),
        ("ISO-8859-1", "latin-1", ""),
    ],
)
def test_an_edit_changes_only_its_own_bytes(tmp_path, declared, codec, mark):
    text = mark + TYPED.format(declared)
    document = read(tmp_path, text.encode(codec))
    b, c, d = document.root.children
    assert (b.attributes["x"], c.text, b.line, b.column) == ("é>", "</c>", 5, 2)
    assert rewritten_xml(document, document.root) == text.encode(codec)

    children = [b.edited({"y": None, "w": "ü勇"}), c, d.edited(children=[Element("e")]), Element("f")]
    expected = text.replace(' y="2"', ' w="ü勇"').replace("<d/>", "<d>\r\n\t\t<e/>\r\n\t</d>\r\n\t<f/>")
    data = rewritten_xml(document, document.root.edited(children=children))
    assert data == expected.encode(codec, "xmlcharrefreplace")


def test_a_removed_element_leaves_its_comment(tmp_path):
    text = TYPED.format("UTF-8")
    document = read(tmp_path, text)
    data = rewritten_xml(document, document.root.edited(children=document.root.children[1:]))
    assert data.decode() == text.replace("\t<b x = 'é>' y=\"2\" />\r\n", "")


@given(st.text().map(lambda text: NOT_XML.sub("", text)))
def test_any_text_stays_text(text):
    assert ElementTree.fromstring(new_xml(Element("a", {"v": text}))).get("v") == text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ('<!DOCTYPE a [<!ENTITY x "xx"><!ENTITY y "&x;&x;">]><a>&y;</a>', "declares entities"),
        ('<!DOCTYPE a [<!ENTITY x SYSTEM "file.xml">]><a>&x;</a>', "declares entities"),
        ('<!DOCTYPE a [<!ATTLIST b v CDATA "long">]><a><b/></a>', "declares entities"),
        ("<a>" * 65 + "</a>" * 65, "limit of 64"),
        pytest.param("<a>" + "<b />" * 100_001, "limit of 100,000", id="too many"),
        ("<a>\n<b></a>", r"file.xml:2:6: .*mismatched tag"),
        ("", "no element found"),
        ("<b/>", "expected a <a> element"),
        ('<?xml version="1.0" encoding="nothing"?><a/>', "save the file as UTF-8"),
        ('<?xml version="1.0" encoding="shift_jis"?><a/>', "save the file as UTF-8"),
        (b"\xff\xfe<\x00a", "save the file as UTF-8"),
        ("<a/>".encode("utf-16-le"), "save the file as UTF-8"),
    ],
)
def test_bad_xml_is_refused_with_its_cause(tmp_path, data, message):
    with pytest.raises(SpritewrightError, match=message):
        read(tmp_path, data)


def test_nesting_up_to_the_limit_and_a_plain_doctype_are_read(tmp_path):
    assert read(tmp_path, '<!DOCTYPE a SYSTEM "absent.dtd">' + "<a>" * 64 + "</a>" * 64).root.children


@pytest.mark.parametrize("text", ["nan", "inf", "1e99", "", "1,5"])
def test_a_number_is_finite_and_within_the_limit(tmp_path, text):
    document = read(tmp_path, f'<a v="{text}"/>')
    with pytest.raises(SpritewrightError, match=r"file\.xml:1:1: v: expected a number"):
        document.number(document.root, "v")


def test_the_root_tag_is_found_without_reading_on():
    assert root_tag(b"<!-- <b> --><a><broken") == "a"
    assert root_tag("<a/>".encode("utf-16")) == "a"
    assert root_tag(b'{"a": "<a>"}') is None
