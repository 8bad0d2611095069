import io

import pytest

from xliffeval.errors import InputError
from xliffeval.formats.interface import Probe, Reading
from xliffeval.formats.registry import identify
from xliffeval.segment import to_table

TERMS = ("source", "target", "source_status", "target_status")
LID = [
    ("lid", "Deckel", None, "preferred"),
    ("lid", "Abdeckung", None, "admitted"),
    ("lid", "Kappe", None, "deprecated"),
]


def read(content, reading=None, **choices):
    data = content.encode() if isinstance(content, str) else content
    entry = identify(Probe(data), [])
    return to_table(list(entry.read(io.BytesIO(data), reading or Reading(**choices))))


def tbx(**sets):
    body = "".join(
        f'<langSet xml:lang="{code}">{"".join(f"<tig><term>{t}</term></tig>" for t in terms)}'
        "</langSet>"
        for code, terms in sets.items()
    )
    return f'<martif xml:lang="en"><text><body><termEntry>{body}</termEntry></body></text></martif>'


@pytest.mark.parametrize("name", ["terms.tbx", "terms3.tbx", "multiterm.xml", "terms.utx"])
def test_every_term_comes_with_its_status_and_the_best_first(samples, name):
    rows = read((samples / "formats" / name).read_bytes())
    assert rows.select(TERMS).rows() == [*LID, ("spout", "Tülle", None, None)]
    assert rows["concept"].to_list() == ["1", "1", "1", "2"]
    assert rows["id"].n_unique() == 4
    assert rows["_rejected"].to_list() == [None, None, True, None]
    assert [code.lower() for code in rows.select("source_lang", "target_lang").row(0)] == [
        "en",
        "de",
    ]


def test_multiterm_exports_utf16(samples):
    text = (samples / "formats/multiterm.xml").read_text("utf-8")
    assert read(text.replace("UTF-8", "UTF-16").encode("utf-16")).equals(read(text))


@pytest.mark.parametrize(
    ("field", "status"),
    [
        ('<termNote type="forbidden">true</termNote>', "deprecated"),
        ('<termNote type="forbidden">false</termNote>', None),
        ('<termNote type="preferred">true</termNote>', "preferred"),
        ('<termNote type="usageStatus">notRecommended</termNote>', "deprecated"),
        ('<termNote type="normativeAuthorization">supersededTerm</termNote>', "deprecated"),
        ('<descrip type="Status">Verboten</descrip>', "deprecated"),
        ('<descrip type="Status">non-standard</descrip>', "admitted"),
        ('<termNote type="processStatus">provisionallyProcessed</termNote>', None),
        ("<termStatus>obsolete</termStatus>", "deprecated"),
        ("<note>forbidden in the old manual</note>", None),
    ],
)
def test_each_tools_words_for_a_status(field, status):
    content = tbx(en=["lid"], de=["Deckel"]).replace("Deckel</term>", f"Deckel</term>{field}")
    assert read(content)["target_status"].to_list() == [status]


def test_a_status_that_is_not_known_is_named():
    field = 'Deckel</term><descrip type="Status">Rot</descrip>'
    read(tbx(en=["lid"], de=["Deckel"]).replace("Deckel</term>", field), reading := Reading())
    assert "“Rot”" in reading.warnings[0]


def test_a_multilingual_glossary_needs_a_choice_unless_it_is_split():
    content = tbx(de=["Deckel"], en=["lid"], fr=["couvercle"])
    with pytest.raises(InputError, match=r"de, en, fr.*--target-lang"):
        read(content)
    assert read(content, target_lang="fr")["target"].to_list() == ["couvercle"]
    assert read(content, source_lang="fr", target_lang="en")["target"].to_list() == ["lid"]
    assert read(content, whole=True)["target"].to_list() == ["Deckel", "couvercle"]
    with pytest.raises(InputError, match="among: de, en, fr"):
        read(content, target_lang="ja")


def test_utx_1_20_names_its_languages_in_the_columns():
    content = "#UTX 1.20; lang: en/de\n#term:en\tterm:de\tterm status:en\ntop\tDeckel\tforbidden\n"
    assert read(content).select(TERMS).rows() == [("top", "Deckel", "deprecated", None)]


def test_a_concept_of_endless_terms_is_refused():
    with pytest.raises(InputError, match="over 10,000 pairs"):
        read(tbx(en=range(101), de=range(100)))


def test_public_glossaries(shared):
    folder = shared / "more-formats"
    assert read((folder / "tbx3-xtm.tbx").read_bytes())["concept"].n_unique() == 40
    rows = read((folder / "tbx3-deepl.tbx").read_bytes(), whole=True)
    assert (rows["concept"].n_unique(), rows["target_lang"].n_unique()) == (3, 3)
