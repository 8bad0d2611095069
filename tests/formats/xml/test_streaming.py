import io

import pytest
from lxml import etree

from xliffeval.errors import InputError
from xliffeval.formats import xml
from xliffeval.formats.interface import HEAD_BYTES, Probe


def texts(data, warnings=None):
    found = xml.elements(io.BytesIO(data), ["{*}b"], [] if warnings is None else warnings)
    return [element.text for element in found]


@pytest.mark.parametrize(
    ("declared", "saved"),
    [
        ("UTF-8", "utf-8"),
        ("UTF-8", "utf-8-sig"),
        ("UTF-16", "utf-16"),
        ("UTF-16", "utf-16-be"),
        ("UTF-8", "utf-16"),
        ("UTF-16", "utf-8"),
        ("windows-1252", "cp1252"),
    ],
)
def test_encodings(declared, saved):
    text = f'\n<?xml version="1.0" encoding="{declared}"?><!-- <c> --><p:a xmlns:p="u" version="2">'
    data = f"{text}<b>Maß €</b></p:a>".encode(saved)
    assert xml.root(Probe(data)) == ("a", "u", {"u"}, "2")
    assert texts(data) == ["Maß €"]


@pytest.mark.parametrize(
    "head", [b"", b"source,target\n<b>,x", b"PK\x03\x04", b"<!-- never closed"]
)
def test_other_files_have_no_root(head):
    assert xml.root(Probe(head)).name == ""


@pytest.mark.parametrize(
    ("content", "text", "warning"),
    [
        (b"a\x0bb\x01c&#x1F; &amp; &lt;", "a bc\u00ad & <", "XML forbids"),
        (b"Quoi&nbsp;? &amp;nbsp;", "Quoi\xa0? &nbsp;", "HTML entities"),
        (b"&eacute;<![CDATA[&eacute;]]>&eacute;", "é&eacute;é", "HTML entities"),
        (b'x<p:c q:d="1"/>', "x", "does not declare: p, q"),
    ],
)
def test_repairs_lose_no_text_and_repeat_no_element(content, text, warning):
    warnings = []
    found = texts(b"<a>" + b"<b>x</b>\n" * 20_000 + b"<b>" + content + b"</b></a>", warnings)
    assert found == ["x"] * 20_000 + [text]
    assert len(warnings) == 1 and warning in warnings[0]
    assert "declare" in warning or "line 20001" in warnings[0]


@pytest.mark.parametrize("offset", range(8))
def test_repair_across_the_end_of_a_chunk(offset):
    padding = "x" * (HEAD_BYTES - 6 - offset)
    assert texts(f"<a><b>{padding}&nbsp;y</b></a>".encode()) == [f"{padding}\xa0y"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            b'<!DOCTYPE a [\n<!ENTITY x "y"><!ENTITY z "&x;&x;">]><a><b>&z;</b></a>',
            "line 2.*entities",
        ),
        (b"<a>\n<b>cut", "line 2.*cut off"),
        (b"<a>\n\n<b>x</c></a>", "line 3.*mismatch"),
        (b"<a><b>&unheardof;</b></a>", "line 1.*unheardof"),
        (b'<!DOCTYPE a SYSTEM "a.dtd"><a><b c="&x;"/></a>', "line 1.*'x' not defined"),
        (b"<a><b>Ma\xdf und</b></a>", "line 1.*UTF-8"),
        (b"<a><b>a\0\0\0b</b></a>", "line 1.*damaged"),
        (b'<?xml version="1.0" encoding="zip"?><a/>', "encoding zip is unknown"),
        ("<a><b>x</b></a>".encode("utf-16")[:-1], "cut off"),
        # lxml's wheels for Windows have a libxml2 without this limit.
        (b"<a>" * 3000, "nested more than" if etree.LIBXML_VERSION > (2, 12) else "cut off"),
        (b"", "not XML"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals(data, message):
    with pytest.raises(InputError, match=message):
        texts(data)
    with pytest.raises(InputError, match=message):
        xml.parse(io.BytesIO(data), [])


def test_no_other_file_is_read(tmp_path):
    outside = tmp_path / "outside.dtd"
    outside.write_text("not a DTD, so loading it would fail")
    assert texts(f'<!DOCTYPE a SYSTEM "{outside.as_uri()}"><a><b>x</b></a>'.encode()) == ["x"]
    with pytest.raises(InputError, match="entities"):
        texts(f'<!DOCTYPE a [<!ENTITY x SYSTEM "{outside.as_uri()}">]><a><b>&x;</b></a>'.encode())


def test_a_huge_embedded_document_is_fine():
    assert texts(b"<a><c>" + b"QUJD" * 3_000_000 + b"</c><b>x</b></a>") == ["x"]


def test_finished_elements_are_freed():
    data = b"<a>" + b"<group><b>some text</b></group>" * 30_000 + b"</a>"
    for element in xml.elements(io.BytesIO(data), ["b"], []):
        root = element.getroottree().getroot()
    assert len(root) < 3000


def test_deep_inline_tags_are_refused(read, xliff):
    source = '<g id="1">' * 500 + "x" + "</g>" * 500
    with pytest.raises(InputError, match=r"line 1.*nested more than 100"):
        read(xliff(f'<trans-unit id="1"><source>{source}</source></trans-unit>'))
