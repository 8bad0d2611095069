import io
import zipfile

import pytest

from xliffeval.errors import InputError
from xliffeval.formats.analyses import read_analysis


def words(data):
    counts = read_analysis(io.BytesIO(data.encode() if isinstance(data, str) else data), [])
    return [(count.target_lang, *count.category, count.words) for count in counts.counts]


def trados(bands, total):
    parts = [*bands, ("total", total)]
    body = "".join(f'<{tag} segments="1" words="{n}" characters="9"/>' for tag, n in parts)
    return f'<task><file name="a"><analyse>{body}</analyse></file></task>'


@pytest.fixture
def memoq(samples):
    return (samples / "pricing/memoq-analysis.csv").read_text()


def test_trados_categories():
    bands = [
        ("perfect", 1),
        ("inContextExact", 2),
        ("crossFileRepeated", 4),
        ('internalFuzzy min="75" max="84"', 8),
        ("newBaseline", 16),
        ("locked", 32),
    ]
    expected = [
        (None, "tm", 102, 102, 1),
        (None, "tm", 101, 101, 2),
        (None, "repetition", None, None, 4),
        (None, "tm", 75, 84, 8),
        (None, "mt", None, None, 16),
        (None, "locked", None, None, 32),
    ]
    assert words(trados(bands, 63)) == words(trados(bands, 31)) == expected


def test_words_in_a_category_we_do_not_know_are_not_dropped():
    with pytest.raises(InputError, match="add up to 5 words, but its total is 12"):
        words(trados([("new", 5), ("novel", 7)], 12))


def test_memoq_however_it_is_saved(memoq):
    expected = words(memoq)
    assert expected[0] == ("de-DE", "tm", 101, 101, 120)
    assert sum(count[-1] for count in expected) == 2500
    for variant in (
        memoq.replace(",", ";").replace(";1260;", ";1.260;").encode("utf-16"),
        memoq.replace(",", "\t").replace("\n", "\r\n\r\n"),
        memoq.partition("\n")[2],
        "Analysis of a job\n" + memoq.upper().replace("[GER-DE]", "[ger-DE]"),
    ):
        assert words(variant) == expected


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-60], "row 4, column"),
        (lambda text: text.replace(",1260,", ",-1260,"), "not a count"),
        (lambda text: text.replace("No match", "Kein Treffer"), "not a match band"),
        (lambda text: "source,target\na,b", "neither a Trados analysis"),
        (lambda text: text.replace("[ger-DE] leaflet.docx", ""), "row 4 names no file"),
        (lambda text: "<xliff/>", "neither a Trados analysis"),
    ],
)
def test_damage_is_named(memoq, change, message):
    with pytest.raises(InputError, match=message):
        words(change(memoq))


def test_real_analyses(shared):
    for path in (shared / "corpus/memoq-reports").iterdir():
        assert sum(count[-1] for count in words(path.read_bytes())) == 2247 + 2241 + 2435
    with zipfile.ZipFile(shared / "corpus/packages/two-targets.sdlppx") as package:
        report = package.read("Reports/Analyze Files en-US_fr-CA.xml")
    assert words(report) == [("fr-CA", "scratch", None, None, 20)]
