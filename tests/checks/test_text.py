"""Tags, placeholders, and text left in the source language."""

import pytest

from xliffeval.text import Tag

B, END_B, I, END_I, U, END_U = (  # noqa: E741
    Tag(kind, code.format(name))
    for name in "biu"
    for kind, code in (("open", "<{}>"), ("close", "</{}>"))
)


@pytest.mark.parametrize(
    ("translation", "detail"),
    [
        ([I, "y", END_I, B, "x", END_B], None),
        ([B, I, "x y", END_I, END_B], None),
        ([B, "x", END_B, I, "y", END_I, U, "Title", END_U], None),
        ([B, "x y", END_B], "<i> is missing; </i> is missing"),
        ([END_B, "x", B, I, "y", END_I], "<b> is not closed in its place"),
        ([B, "x", END_B, I, "y", END_I, U], "<u> is added"),
        ([B, "x", END_B, I, "y", END_I, Tag("empty", "<br/>")], "<br/> is added"),
    ],
)
def test_tags_may_move_but_not_go(faults, translation, detail):
    assert faults([B, "a", END_B, I, "b", END_I], translation).get("tags") == detail


def test_tags_may_not_cross(faults):
    assert "tags" in faults([B, "a", END_B, I, "b", END_I], [B, I, "x", END_B, "y", END_I])


PLURAL = "{n, plural, =0 {none} one {# file} other {# files}}"


@pytest.mark.parametrize(
    ("source", "translation", "is_broken"),
    [
        ("Hi {name}", "Hallo {Name}", True),
        ("Hi {{ name }}", "Hallo {{ nom }}", True),
        ("%1$s left", "übrig", True),
        ("%(count)d left", "%(anzahl)d übrig", True),
        ("%.2f left", "% .2f übrig", True),
        ("<b>Go</b>", "</b>Los<b>", True),
        ('<a href="a.html">Go</a>', '<a href="b.html">Los</a>', True),
        (PLURAL, "{anzahl, plural, one {# Datei} other {# Dateien}}", True),
        (PLURAL, "{n, plural, =0 {нет} one {# файл} few {# файла} other {# файлов}}", False),
        ("%1$s of %2$s", "Von %2$s: %1$s", False),
        ("Press <Enter>", "<Eingabe> drücken", False),
        ('<img src="a" alt="Pump"/>', '<img src="a" alt="Pumpe" />', False),
        ("50% discount", "50%de descuento", False),
    ],
)
def test_placeholders_left_as_text_count_as_tags(faults, source, translation, is_broken):
    assert ("tags" in faults(source, translation)) == is_broken


LONG = "Close the valve before you remove the filter from the housing."


@pytest.mark.parametrize(
    ("source", "translation", "is_left"),
    [
        ("Close the valve.", "Close the valve.", True),
        ("Close the valve.", "close the valve!", True),
        ("Close the valve.", "…", True),
        ("Why Our Pumps Last Much Longer", "Why Our Pumps Last Much Longer", True),
        (LONG, "Ventil schließen, before you remove the filter from the housing.", True),
        (LONG, "Ventil schließen: „before you remove the filter from the housing“.", False),
        (LONG, "Schließen Sie das Ventil, bevor Sie den Filter herausnehmen.", False),
        ("Microsoft Visual Studio", "Microsoft Visual Studio", False),
        ("OK", "OK", False),
        (
            "Doe, Jane, Pumps and Valves, Acme Press",
            "Doe, Jane, Pumps and Valves, Acme Press",
            False,
        ),
        ("Now open the file a.exe", "ファイルa.exeを開く", False),
        ("III.", "III.", False),
        ("35 Nm, 230 V", "35 Nm, 230 V", False),
        ("www.example.com/help pump_id getName()", "www.example.com/help pump_id getName()", False),
        ("See The Lord of the Rings Online now", "Siehe The Lord of the Rings Online", False),
    ],
)
def test_only_what_needs_translating_must_be_translated(faults, source, translation, is_left):
    assert ("untranslated" in faults(source, translation)) == is_left


def test_other_scripts_and_other_regions(faults):
    assert "untranslated" in faults(
        "バルブを閉じてください。", "バルブを閉じてください。", "en", "ja"
    )
    assert "untranslated" not in faults("東京", "東京", "zh", "ja")
    assert not faults(LONG, LONG, "en-GB", "en-US")
