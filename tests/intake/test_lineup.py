"""Which texts `compare` takes from each kind of file, and when it refuses them."""

from pathlib import Path

import pytest

from xliffeval import InputError, UsageError, compare
from xliffeval.intake.lineup import line_up
from xliffeval.settings import Settings


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return name


def xliff(name, pairs, language="de"):
    units = "".join(
        f'<trans-unit id="{number}"><source>{source}</source><target>{target}</target></trans-unit>'
        for number, (source, target) in enumerate(pairs, 1)
    )
    return write(
        name,
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        f'<file original="a" source-language="en" target-language="{language}" datatype="html">'
        f"<body>{units}</body></file></xliff>",
    )


def edit_rates(candidates, reference, **options):
    rows = compare(candidates, reference=reference, **options)["engines"]
    return {row["engine"]: row["ter"] for row in rows}


@pytest.mark.parametrize("name", ["mt.txt", "mt.de", "mt"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_files_however_saved(name, encoding):
    output = write(name, 'Tu\u0308r "zu"\r\nein, Haus', encoding)
    assert edit_rates(output, write("ref.txt", 'Tür "zu"\nein, Boot\n')) == {"mt": 25}


@pytest.mark.parametrize(
    ("paths", "names"),
    [(["test.a", "test.b"], ["test.a", "test.b"]), (["a/out.txt", "b/out.txt"], ["a", "b"])],
)
def test_engines_get_names_that_differ(paths, names):
    assert list(edit_rates([write(path, "x") for path in paths], write("ref.txt", "x"))) == names


def test_segments_pair_by_source_in_any_order():
    reference = xliff("ref.xlf", [("one", "eins"), ("two", "zwei"), ("one", "eines")])
    output = xliff("mt.xlf", [("two", "zwei"), ("one", "eins"), ("one", "eines")])
    assert edit_rates(output, reference) == {"mt": 0}


def test_rows_without_sources_pair_by_id():
    reference = write("ref.csv", "id,target\n1,eins\n2,zwei\n")
    assert edit_rates(write("mt.csv", "id,target\n2,zwei\n1,eins\n"), reference) == {"mt": 0}


def test_one_table_of_several_engines():
    table = write("all.csv", "id,engine,suggestion\n1,a,eins\n1,b,ein\n2,a,zwei\n2,b,zwei\n")
    assert edit_rates(table, write("ref.txt", "eins\nzwei\n")) == {"a": 0, "b": 50}


def test_a_post_edited_file_gives_its_mt_and_leaves_out_the_rest():
    job = write(
        "job.csv",
        "id,origin,suggestion,target,locked,status\n"
        "1,mt,ein Boot,ein Haus,,\n2,tm,alt,neu,,\n3,mt,zu,zu,true,\n4,mt,auf,auf,,draft\n",
    )
    result = compare([job, write("other.txt", "ein Haus\nx\nx\nx\n")], reference=job)
    assert [(row["ter"], row["segments"]) for row in result["engines"]] == [(0, 1), (50, 1)]
    assert len(result.warnings) == 3
    assert "For “job”, the MT suggestions are scored, not the edited targets." in result.findings


def test_a_missing_translation_counts_against_the_engine():
    reference = xliff("ref.xlf", [("one", "eins"), ("two", "zwei")])
    result = compare(xliff("mt.xlf", [("one", "eins"), ("two", "")]), reference=reference)
    assert result["engines"][0]["ter"] == 50
    assert result.warnings == ["mt.xlf has 1 empty segment, scored as such."]


def test_tags_count_unless_an_input_cannot_hold_them():
    source, tagged = 'Go<ph id="1">&lt;br/></ph>on', 'Nur <ph id="1">&lt;br/></ph> weiter so'
    reference, bare = (
        xliff("ref.xlf", [(source, tagged)]),
        xliff("bare.xlf", [(source, "Nur weiter so")]),
    )
    assert edit_rates([xliff("kept.xlf", [(source, tagged)]), bare], reference) == {
        "kept": 0,
        "bare": 25,
    }
    assert edit_rates(bare, reference, tags="ignore") == {"bare": 0}
    result = compare(write("text.txt", "Nur weiter so"), reference=reference)
    assert (result["engines"][0]["ter"], result.signature["tags"]) == (0, "ignore")
    assert result.segments["target"][0] == "Nur {1} weiter so"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: write("mt.txt", "eins\n"), "mt.txt has 1 line, but ref.xlf has 2"),
        (lambda: xliff("mt.xlf", [("one", "a"), ("six", "b")]), "source of segment 2 of ref.xlf"),
        (lambda: xliff("mt.xlf", [("one", "a"), ("two", "b")], "fr"), "is in fr, but ref.xlf"),
        (lambda: write("mt.csv", "source,words\none,1\ntwo,1\n"), "holds no translations"),
        (lambda: write("mt.txt", "a\n" + "b" * 20_001), "line 2 of mt.txt has over 20,000"),
        (lambda: write("mt.sgm", "<seg>a</seg>\n<seg>b</seg>"), "no format that xliffeval reads"),
        (lambda: "ref.xlf", "keeps no MT suggestions"),
        (lambda: "absent.txt", "absent.txt"),
    ],
)
def test_refusals(make, message):
    reference = xliff("ref.xlf", [("one", "eins"), ("two", "zwei")])
    with pytest.raises(InputError, match=message):
        compare(make(), reference=reference)


def test_a_lost_line_is_found_although_the_counts_agree(samples):
    lines = (samples / "compare" / "alpha.txt").read_text("utf-8").splitlines()
    output = write("mt.txt", "\n".join([*lines[:9], *lines[10:], "Ende"]))
    with pytest.raises(InputError, match=r"From about line 10 of mt\.txt on"):
        compare(output, reference=samples / "compare" / "reference.txt")


@pytest.mark.parametrize("reorder", [sorted, reversed, lambda lines: lines[3:] + lines[:3]])
def test_lines_in_another_order_are_refused(samples, reorder):
    lines = (samples / "compare" / "alpha.txt").read_text("utf-8").splitlines()
    output = write("mt.txt", "\n".join(reorder(lines)))
    with pytest.raises(InputError, match="in the same order"):
        compare(output, reference=samples / "compare" / "reference.txt")


def test_an_engine_that_translates_nothing_is_scored(samples):
    result = compare(samples / "compare/source.txt", reference=samples / "compare/reference.txt")
    assert result["engines"][0]["bleu"] < 1


@pytest.mark.parametrize("text", ["1.\tGo\nStop", "1. Go\t\nStop\t\n"])
def test_a_tab_in_the_first_line_makes_no_table(text):
    result = compare(write("mt.txt", text), reference=write("ref.txt", "1. Go\nStop"))
    assert result["engines"][0]["ter"] == 0


def test_a_wildcard_gives_an_engine_for_each_text_file():
    write("mt/a.txt", "eins"), write("mt/b.txt", "zwei")
    result = compare("mt/*.txt", reference=write("ref.txt", "eins"))
    assert [(row["engine"], row["ter"]) for row in result["engines"]] == [("a", 0), ("b", 100)]


def test_an_engine_named_twice():
    with pytest.raises(UsageError, match="Pass each engine once"):
        compare([write("mt.txt", "a")] * 2, reference=write("ref.txt", "a"))


def test_outputs_line_up_without_a_reference():
    files = [write("a.txt", "eins\nzwei"), write("b.txt", "ein\nzwo")]
    lineup = line_up(files, (), Settings(source=write("source.txt", "one\ntwo")))
    assert lineup.batch.table["source"].to_list() == ["one", "two"]
    assert [e.texts.characters for e in lineup.engines] == [["eins", "zwei"], ["ein", "zwo"]]


def test_blank_lines_and_spaces_at_the_end_are_no_text():
    result = compare(
        write("mt.txt", "eins \nzwei\n\n \n"), reference=write("ref.txt", "eins\nzwei")
    )
    assert [(row["segments"], row["fms"]) for row in result["engines"]] == [(2, 100)]


def test_mt_that_came_through_a_tm():
    job = write("job.csv", "origin,suggestion,target\ntm,ein Boot,ein Haus\n")
    reference = write("ref.txt", "ein Haus")
    assert "pass --mt-from" in compare(job, reference=reference).warnings[0]
    assert edit_rates(job, reference, mt_from="*") == {"job": 50}
