import io
from datetime import datetime

import polars as pl
import pytest
from translate.storage.pypo import pofile

from xliffeval.errors import InputError
from xliffeval.formats.interface import Probe, Reading
from xliffeval.formats.registry import format_named, identify
from xliffeval.segment import to_table


def read(content, suffix="", **choices):
    data = content.encode() if isinstance(content, str) else content
    entry = identify(Probe(data, suffix), [])
    return to_table(list(entry.read(io.BytesIO(data), Reading(**choices))))


def as_po(**columns):
    stream = io.BytesIO()
    format_named("po").write(pl.DataFrame(columns), stream)
    return stream.getvalue()


@pytest.mark.parametrize("name", ["messages.po", "linguist.ts"])
def test_messages_with_plurals_drafts_and_obsolete_ones(samples, name):
    rows = read((samples / "formats" / name).read_bytes())
    assert rows.select("id", "status").rows() == [
        ("1", "confirmed"),
        ("2", "draft"),
        ("3[0]", "confirmed"),
        ("3[1]", "confirmed"),
        ("4", "untranslated"),
    ]
    assert rows.select("source", "target", "target_lang").row(0) == ("Close", "Schließen", "de_DE")
    assert rows["target"][3].endswith("Tassen")
    assert set(rows["origin"]) == {"unknown"}
    # A fuzzy message is still what was offered.
    assert rows["suggestion"].to_list() == [None, rows["target"][1], None, None, None]


def test_po_in_the_encoding_that_it_declares(samples):
    text = (samples / "formats/messages.po").read_text("utf-8")
    latin = text.replace("UTF-8", "ISO-8859-1").replace("\n", "\r\n").encode("latin-1")
    assert read(latin).equals(read(text))
    assert read(text.replace("\n", "\r\n", 14)).equals(read(text))


@pytest.mark.parametrize(
    "end", ['msgid "Go"', 'msgid "Go"\nmsgstr "Lo', 'msgid "Go"\nmsgid "a"\nmsgstr ""']
)
def test_a_cut_po_file_is_refused(end):
    with pytest.raises(InputError, match="again"):
        read(f'msgid "a"\nmsgstr "b"\n\n{end}')


def test_written_po_has_no_two_messages_with_one_key():
    data = as_po(source=["Go", "Go", None], target=["Los", 'Geh "so"\n', "x"], target_lang="pt-BR")
    store = pofile.parsestring(data)
    assert store.gettargetlanguage() == "pt_BR"
    assert [unit.target for unit in store.units[1:]] == ["Los", 'Geh "so"\n', "x"]
    assert len({unit.getid() for unit in store.units}) == 4


def test_work_done_on_a_written_po_file_changes_the_status():
    data = as_po(source=["a", "b"], target=["x", None], status=["draft", "untranslated"])
    assert read(data)["status"].to_list() == ["draft", "untranslated"]
    edited = data.replace(b"#, fuzzy\n", b"").replace(b'"b"\nmsgstr ""', b'"b"\nmsgstr "y"')
    assert read(edited)["status"].to_list() == ["confirmed", "confirmed"]


def test_qt_text_after_a_child_element_is_kept():
    rows = read(
        '<TS><context><name>A</name><message><source>a<byte value="x1b"/>b</source><translation>'
        "\n <lengthvariant>long</lengthvariant> <lengthvariant>s</lengthvariant></translation>"
        "</message><message><source>c</source></message></context></TS>"
    )
    assert rows.select("source", "target").rows() == [("a\\x1bb", "long"), ("c", None)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_wordfast(samples, encoding):
    text = (samples / "formats/wordfast-tm.txt").read_text("utf-8")
    rows = read(text.encode(encoding), ".txt").select("target", "translator", "modified")
    assert rows.row(1) == ("Gießen Sie langsam.", "TA", datetime(2025, 1, 31, 9, 16))


@pytest.mark.parametrize(
    ("content", "suffix"),
    [
        ("<QPH><phrase><source>lid</source><target>Deckel</target></phrase></QPH>", ""),
        ("1\tgerman\tx-vnd.Kettle\t1\nlid\tMain\t\tDeckel\n  \n", ".catkeys"),
    ],
)
def test_phrase_books_and_catalogs(content, suffix):
    assert read(content, suffix).select("source", "target").rows() == [("lid", "Deckel")]
