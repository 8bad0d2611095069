"""From a TM to a TMX."""

import pytest
from lxml import etree

import xliffeval
from tests.sdltm_files import TRANSLATED, segment, write
from xliffeval.errors import InputError, UsageError
from xliffeval.workflows.convert import large_memory

HEADER = (
    '<header creationtool="T" creationtoolversion="1" segtype="sentence" o-tmf="T" adminlang="en" '
    'srclang="en" datatype="xml"><prop type="x-Client:MultipleString"/></header>'
)
RICH = (
    '<tu creationdate="20200101T090000Z" creationid="anna" changeid="ben" usagecount="3">'
    '<note>n</note><prop type="x-Context">1, 2</prop><prop type="x-Context">3, 4</prop>'
    '<tuv xml:lang="en"><prop type="x-context-pre">&lt;seg&gt;Hi&lt;/seg&gt;</prop>'
    '<seg><bpt i="7" type="pt3" x="1"/>Go &amp; <hi>see</hi><ept i="7"/></seg></tuv>'
    '<tuv xml:lang="de" changeid="cem"><seg><bpt i="7" type="pt3" x="1"/>Los<ept i="7"/></seg>'
    "</tuv></tu>"
)


def unit(*variants, props=""):
    tuvs = (f'<tuv xml:lang="{v[:2]}"><seg>{v[3:]}</seg></tuv>' for v in variants)
    return f"<tu>{props}{''.join(tuvs)}</tu>"


def canonical(path):
    """The header and the units, without the space between elements and the case of `lang`."""

    def shape(element):
        if element.tag == "seg":
            return etree.tostring(element, with_tail=False, method="c14n", with_comments=False)
        named = {name.rpartition("}")[2]: value for name, value in element.items()}
        inside = [shape(part) for part in element.iterchildren("*")]
        return element.tag, named, inside or element.text

    root = etree.parse(path, etree.XMLParser(remove_comments=True)).getroot()
    return shape(root.find("header"))[::2], [shape(tu) for tu in root.iter("tu")]


@pytest.fixture(params=["whole", "in batches"])
def convert(request, tmp_path, monkeypatch):
    if request.param == "in batches":
        monkeypatch.setattr(large_memory, "LARGE", 0)
        monkeypatch.setattr(large_memory, "_BATCH", 2)

    def run(*units, **options):
        body = "".join(units)
        (tmp_path / "in.tmx").write_text(f"<tmx>{HEADER}<body>{body}</body></tmx>", "utf-8")
        return xliffeval.convert(tmp_path / "in.tmx", tmp_path / "out.tmx", **options)

    return run


def pairs(path, **options):
    return xliffeval.read(path, **options).select("source", "target").rows()


def test_tmx_to_tmx_loses_nothing(convert, tmp_path):
    twice = unit("en Go", "de Los")
    convert(RICH, unit("en A", "de B", "fr C", "de D", "es E"), twice, twice)
    assert canonical(tmp_path / "out.tmx") == canonical(tmp_path / "in.tmx")


@pytest.mark.parametrize(
    "name", ["trados-studio", "trados-workbench", "memoq", "omegat-lang-attr", "kit-2C", "matecat"]
)
def test_public_tms_stay_the_same(shared, tmp_path, name):
    original = shared / "corpus/tmx" / f"{name}.tmx"
    xliffeval.convert(original, tmp_path / "a.tmx", include_unfinished=True)
    assert canonical(tmp_path / "a.tmx") == canonical(original)


def test_a_multilingual_tmx_splits_in_one_run(convert, tmp_path):
    convert(RICH, unit("fr C", "en A", "de B"), split_by="language")
    assert pairs(tmp_path / "out-fr.tmx") == [("A", "C")]
    assert canonical(tmp_path / "out-de.tmx")[1][0] == canonical(tmp_path / "in.tmx")[1][0]
    assert pairs(tmp_path / "out-de.tmx")[1] == ("A", "B")


def test_a_second_variant_in_one_language_is_a_row_of_its_own(convert, tmp_path):
    convert(unit("en A", "de B", "de C"), unit("en D", "en E", "de F"))
    for name in ("in.tmx", "out.tmx"):
        assert pairs(tmp_path / name) == [("A", "B"), ("A", "C"), ("D", "F"), ("E", "F")]


def test_a_tm_can_be_turned_round(convert, tmp_path):
    convert(unit("en A", "de B"), RICH.replace("<tu ", '<tu srclang="en" '), source_lang="de")
    assert [source[-1] for source, _ in pairs(tmp_path / "out.tmx")] == ["B", "}"]
    assert set(xliffeval.read(tmp_path / "out.tmx")["source_lang"]) == {"de"}


def test_rows_are_chosen_and_counted(convert, tmp_path):
    rejected = '<prop type="x-ConfirmationLevel">RejectedTranslation</prop>'
    units = [
        unit("en No", "fr Non"),
        unit("en Go", "de Los"),
        unit("en Sit", "de Sitz", props=rejected),
    ]
    result = convert(*units, unit("en Alone"), units[1], language="de", dedupe=True)
    assert pairs(tmp_path / "out.tmx") == [("Go", "Los")]
    assert "x-Client" in (tmp_path / "out.tmx").read_text("utf-8")
    counts = {row["reason"]: row["segments"] for row in result["left_out"]}
    assert counts == {"by --language": 1, "with no language": 1, "rejected": 1, "duplicate": 1}


def test_nothing_is_written_of_a_tm_that_ends_badly_or_has_no_such_rows(convert, tmp_path):
    with pytest.raises(InputError, match=r"in\.tmx.*line 1"):
        convert(RICH * 9, "<tu>")
    with pytest.raises(UsageError, match="There is: “de”"):
        convert(RICH * 9, language="fr")
    assert [path.name for path in tmp_path.iterdir()] == ["in.tmx"]


def test_clean_counts_each_reason(convert, tmp_path):
    result = convert(
        unit("en Wait 5 minutes.", "de Warten Sie 5 Minuten."),
        unit("en Wait 5 minutes.", "de Warten Sie 6 Minuten."),
        unit("en Bluetooth", "de Bluetooth "),
        unit("en 1.5", "de 1,5"),
        unit("en Stop<ph>&lt;br/&gt;</ph>", "de Halt"),
        clean=True,
    )
    assert pairs(tmp_path / "out.tmx") == [("Wait 5 minutes.", "Warten Sie 5 Minuten.")]
    assert {row["reason"]: row["segments"] for row in result["left_out"]} == {
        "failing the numbers check": 1,
        "failing the tags check": 1,
        "same as the source": 1,
        "without letters": 1,
    }


def test_contexts_outlast_labels_and_the_loss_of_tags(convert, tmp_path):
    (tmp_path / "labels.csv").write_text("file,domain\n*,law\n")
    convert(RICH, tags="ignore", labels=tmp_path / "labels.csv")
    rows, written = xliffeval.read(tmp_path / "out.tmx"), (tmp_path / "out.tmx").read_text("utf-8")
    assert rows.select("source", "target", "domain").rows() == [("Go & see", "Los", "law")]
    assert all(kept in written for kept in ("3, 4", "x-context-pre", "20200101T090000Z"))


def test_anonymize_keeps_no_unit_as_it_was_read(convert, tmp_path):
    convert(RICH, anonymize=True)
    written = (tmp_path / "out.tmx").read_text("utf-8")
    assert not any(name in written for name in ("anna", "ben", "cem", "Client"))


def test_tms_and_deliveries_merge_into_one_valid_tmx(shared, samples, tmp_path):
    inputs = [shared / "corpus/tmx" / f"{n}.tmx" for n in ("trados-studio", "omegat-lang-attr")]
    inputs += [samples / "formats/memory.sdltm", samples / "formats/memoq.mqxliff"]
    result = xliffeval.convert(inputs, tmp_path / "a.tmx")
    etree.DTD(shared / "schemas/tmx14.dtd").assertValid(etree.parse(tmp_path / "a.tmx"))
    assert xliffeval.read(tmp_path / "a.tmx").height == result["files"][0]["segments"] > 31 + 4 + 2


def test_a_trados_tm_becomes_the_tmx_that_trados_exports(tmp_path):
    write(tmp_path / "a.sdltm", [(segment("Go"), segment("Los"), TRANSLATED)])
    xliffeval.convert(tmp_path / "a.sdltm", tmp_path / "a.tmx")
    (_, fields), [(_, stamps, parts)] = canonical(tmp_path / "a.tmx")
    assert ("prop", {"type": "x-Status:SinglePicklist"}, "Old,New") in fields
    assert (stamps["creationdate"], stamps["usagecount"]) == ("20250102T090000Z", "3")
    assert {part[1]["type"]: part[2] for part in parts if part[0] == "prop"} == {
        "x-LastUsedBy": "cem",
        "x-Origin": "TM",
        "x-ConfirmationLevel": "Translated",
        "x-Context": "-1000000007000000, 9000000011",
        "x-Client:MultipleString": "A & B",
        "x-Status:SinglePicklist": "New",
    }


def test_deprecated_terms_stay_out_of_a_tmx(samples, tmp_path):
    xliffeval.convert(samples / "formats/terms3.tbx", tmp_path / "a.tmx")
    assert [target for _, target in pairs(tmp_path / "a.tmx")] == ["Deckel", "Abdeckung", "Tülle"]


def write_memory(path, units, datatype="plaintext"):
    header = f'<header srclang="en" datatype="{datatype}"/>'
    path.write_text(f'<tmx version="1.4">{header}<body>{"".join(units)}</body></tmx>', "utf-8")
    return path


def entry(props="", **texts):
    parts = (f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in texts.items())
    return f"<tu>{props}{''.join(parts)}</tu>"


def test_a_unit_without_the_source_language(tmp_path):
    units = [entry(de="Tor", fr="Portail"), entry(en="Hen", fr="Poule"), entry(en="Egg", fr="Œuf")]
    memory = write_memory(tmp_path / "in.tmx", units)
    xliffeval.convert(memory, [tmp_path / "out.tmx", tmp_path / "corpus.txt"])
    written = etree.parse(tmp_path / "out.tmx")
    assert (written.find("header").get("srclang"), len(written.find("body"))) == ("en", 3)
    assert (tmp_path / "corpus.source.txt").read_text("utf-8").split() == ["Hen", "Egg"]


def test_raw_mt_in_a_trados_tm_is_unfinished(tmp_path):
    props = '<prop type="x-Origin">Nmt</prop><prop type="x-ConfirmationLevel">{}</prop>'.format
    units = [
        entry(props("Draft"), en="Hen", de="Hen"),
        entry(props("Translated"), en="Egg", de="Ei"),
    ]
    result = xliffeval.convert(write_memory(tmp_path / "in.tmx", units), tmp_path / "out.tmx")
    assert [(row["reason"], row["segments"]) for row in result["left_out"]] == [
        ("untouched draft", 1)
    ]


def test_html_in_a_tm_that_says_so_is_tags(tmp_path):
    units = [entry(en='&lt;a href="x" title="a b">Hen&lt;/a>', de="Henne")]
    assert xliffeval.read(write_memory(tmp_path / "in.tmx", units, "html"))["words"][0] == 1


@pytest.mark.parametrize("name", ["memory.sdltm", "memory.tmx", "trados.sdlxliff"])
def test_a_tmx_gets_no_path_of_our_adding(samples, tmp_path, name):
    content = (samples / "formats" / name).read_bytes()
    (source := tmp_path / "SECRET" / name).parent.mkdir()
    source.write_bytes(content.replace(b' original="', b' original="C:\\SECRET\\'))
    (labels := tmp_path / "labels.csv").write_text("file,domain\n*,legal\n")
    for output, chosen in (("a.tmx", {}), ("b.tmx", {"labels": labels})):
        xliffeval.convert(source, tmp_path / output, **chosen)
        assert "SECRET" not in (tmp_path / output).read_text("utf-8")
