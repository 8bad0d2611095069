import polars as pl
import pytest

from xliffeval import InputError
from xliffeval.checks.glossary import read_glossary
from xliffeval.checks.problems import find_problems
from xliffeval.settings import Settings


@pytest.fixture
def said(tmp_path):
    """What the glossary check says of one translation."""

    def run(glossary, source, target, pair=("en-US", "de-DE"), name="terms.csv"):
        (tmp_path / name).write_text(glossary, "utf-8")
        row = {"source": source, "suggestion": None, "target": target, "tags": None}
        row |= {"source_lang": pair[0], "target_lang": pair[1]}
        table = pl.DataFrame([row], dict.fromkeys(row, pl.String))
        terms = read_glossary(tmp_path / name, table, Settings(), [])
        return find_problems(table, ["glossary"], terms)["detail"].first()

    return run


@pytest.mark.parametrize(
    ("entry", "source", "target", "pair"),
    [
        ("pump,Pumpe", "Two pumps.", "Zwei Pumpen.", "en de"),
        ("pump,Pumpe", "The water pump.", "Die Wasserpumpe.", "en de"),
        ("tap,Hahn", "Close the taps.", "Hähne schließen.", "en de"),
        ("battery,Akku", "Batteries.", "Akkus.", "en de"),
        ("hot water,heißes Wasser", "With hot water.", "Mit heißem Wasser.", "en de"),
        ("lock,zámek", "In the lock.", "V zámku.", "en cs"),
        (
            "safety valve,предохранительный клапан",
            "No safety valve",
            "Без предохранительного клапана",
            "en ru",
        ),
        ("power supply,bloc d'alimentation", "Power supplies", "Blocs d’alimentation", "en fr"),
        ("pump,ポンプ", "Stop the pump.", "ポンプを停止します。", "en ja"),
        ("pump,펌프", "Stop the pump.", "펌프를 멈추세요.", "en ko"),
        ("pump,مضخة", "Stop the pump.", "أوقف المضخة.", "en ar"),
        ("Ventil,valve", "Mit den Ventilen.", "With the valves.", "de en"),
        ("čerpadlo,pump", "S čerpadlem.", "With a pump.", "cs en"),
        ("水泵,pump", "关闭水泵。", "Stop the pump.", "zh en"),
    ],
)
def test_a_term_is_found_and_counts_in_any_form(said, entry, source, target, pair):
    glossary, (term, translation) = f"source,target\n{entry}\n", entry.split(",")
    assert said(glossary, source, target, pair.split()) is None
    assert (
        said(glossary, source, "xyz", pair.split())
        == f"“{term}” is not translated as “{translation}”"
    )


@pytest.mark.parametrize(
    "source", ["Pumpkin soup.", "Keep pumping.", "Is it on?", "Hot, water is.", "A heat pump."]
)
def test_what_only_looks_like_a_term_is_none(said, source):
    glossary = "source,target\npump,Motor\nIT,EDV\nhot water,Warmwasser\nheat pump,Heizgerät\n"
    assert said(glossary, source, "Ein Heizgerät.") is None


def test_any_translation_of_a_term_will_do(said):
    glossary = "source,target\nseal,Dichtung; Dichtring\nseal,Robbe\nIT,EDV\n"
    for target in ("Dichtung", "Dichtringe", "Robben"):
        assert said(glossary, "A seal", target) is None
    assert (
        said(glossary, "A seal in IT", "x")
        == "“seal” is not translated as “Dichtung”; “IT” is not translated as “EDV”"
    )


@pytest.mark.parametrize(
    "glossary",
    [
        "source,target,status\nseal,Dichtung,preferred\nseal,Siegel,Deprecated\n",
        "source,target,forbidden\nseal,Dichtung,no\nseal,Siegel,WAHR\n",
        "Source term;Translation;Do not use\nseal;Dichtung;Siegel\n",
        "Our terms\n\nDeutsch,English,French,Forbidden\nDichtung,seal,joint,Siegel\n",
        "en,forbidden,de,forbidden,fr,forbidden\nseal,true,Dichtung,false,x,true\nseal,,Siegel,true,,\n",
        "de-DE,en-US,forbidden\nDichtung,seal,Siegel\n",
        "source_lang,target_lang,source,target,source_status\n"
        "de,en,Dichtung,seal,\nde,en,Siegel,seal,deprecated\nfr,en,joint,seal,\n",
    ],
)
def test_a_forbidden_term_is_one_only_for_its_source(said, glossary):
    assert said(glossary, "Seals", "Dichtungen mit Siegeln") == "“Siegel” is forbidden"
    assert said(glossary, "A seal", "Ein joint") == "“seal” is not translated as “Dichtung”"
    assert said(glossary, "A stamp", "Ein Siegel") is None


def test_a_forbidden_term_without_a_source_is_one_everywhere(said):
    glossary = "source,target,status\n,Handy,forbidden\nHandy Tool,Handy Tool,\n"
    assert said(glossary, "A phone", "Ein Handy") == "“Handy” is forbidden"
    assert said(glossary, "It", "Das Handy Tool") is None
    assert said("source,target,forbidden\n,,Handy\n", "Phones", "Handy") == "“Handy” is forbidden"


def test_a_term_base_serves_both_directions(said):
    def term(text, status="preferred"):
        note = f'<termNote type="administrativeStatus">{status}Term-admn-sts</termNote>'
        return f"<tig><term>{text}</term>{note}</tig>"

    tbx = f"""<martif type="TBX" xml:lang="en"><text><body><termEntry>
        <langSet xml:lang="en">{term("seal")}{term("gasket", "deprecated")}</langSet>
        <langSet xml:lang="de">{term("Siegel", "deprecated")}{term("Dichtung")}</langSet>
        <langSet xml:lang="fr">{term("joint")}</langSet></termEntry></body></text></martif>"""
    for source, target, pair, detail in [
        (
            "A gasket",
            "Siegel",
            "en de",
            "“gasket” is not translated as “Dichtung”; “Siegel” is forbidden",
        ),
        ("Dichtung", "A seal or gasket", "de en", "“gasket” is forbidden"),
        ("Un joint", "Eine Dichtung", "fr de", None),
    ]:
        assert said(tbx, source, target, pair.split(), "terms.tbx") == detail


@pytest.mark.parametrize(
    ("glossary", "cause"),
    [
        ("pump,Pumpe\nseal,Dichtung\n", "no columns hold the terms"),
        ("English,French\npump,pompe\n", "no columns hold the terms"),
        ("source_lang,target_lang,source,target\nen,fr,pump,pompe\n", "no terms for en-US > de-DE"),
    ],
)
def test_a_glossary_that_checks_nothing_is_an_error(said, glossary, cause):
    with pytest.raises(InputError, match=cause):
        said(glossary, "A pump", "Eine Pumpe")
