"""Labels, scores, bands and the reasons why a row does not count."""

import polars as pl
import pytest

import xliffeval
from tests.memoq_files import unit, write
from xliffeval import InputError
from xliffeval.intake import scoring


@pytest.fixture
def rows(tmp_path):
    def read(units, **settings):
        return xliffeval.read(write(tmp_path / "Job.mqxliff", units), scored=True, **settings)

    return read


def test_band_edges(rows):
    rates = [102, 101, 100, 99, 95, 94, 85, 84, 75, 74, 50, 49]
    units = [unit(rate, f"s {rate}", "t", suggestion="x", match=rate) for rate in rates]
    expected = "101 101 100 95-99 95-99 85-94 85-94 75-84 75-84 50-74 50-74 0-49"
    assert rows(units)["band"].to_list() == expected.split()
    assert (
        rows(units, bands="85,100")["band"].to_list() == ["100"] * 3 + ["85-99"] * 4 + ["0-84"] * 5
    )


def test_repetitions(rows, tmp_path):
    units = [
        unit(1, "Go", "Los", suggestion="x", locked=True),
        unit(2, "Go", "Los", suggestion="x"),
        unit(3, "Go", "Los", suggestion="x"),
        unit(4, "Go", "Los", suggestion="x", match=100),
        unit(5, "Go", "Los"),
    ]
    assert rows(units)["band"].to_list() == ["mt", "mt", "repetition", "100", "repetition"]
    assert rows(units, repetitions="off")["band"].to_list() == ["mt", "mt", "mt", "100", "scratch"]
    (tmp_path / "labels.csv").write_text("file,id,origin\njob.mqxliff,3,mt\n")
    assert rows(units, labels=tmp_path / "labels.csv")["band"][2] == "mt"


def test_job_repetitions_cross_documents_but_not_versions_or_languages(tmp_path):
    for n, (name, language) in enumerate([("a", "de"), ("a", "de"), ("b", "de"), ("b", "fr")]):
        write(
            tmp_path / f"{n}.mqxliff",
            [unit(1, "Go", "Los", 1, f"t{n}", suggestion="x")],
            name,
            "en",
            language,
        )
    bands = xliffeval.read(tmp_path, scored=True, repetitions="job")["band"]
    assert bands.to_list() == ["mt", "mt", "repetition", "mt"]


def test_a_file_without_any_suggestion_is_not_scratch_work(rows):
    assert rows([unit(1, "Go", "Los", 2)]).select("band", "fms").row(0) == ("unknown", None)


def test_reasons_and_who_gets_scores(rows):
    table = rows(
        [
            unit(1, "a", "x", 1, suggestion="y", locked=True),
            unit(2, "b"),
            unit(3, "c", "y", suggestion="y", status="MachineTranslated"),
            unit(4, "d", "x", suggestion="y"),
            unit(5, "e f g", "x", 0.599, suggestion="y"),
            unit(6, "h i j", "x", 0.6, suggestion="y"),
            unit(7, "k", "x", 40, suggestion="y"),
            unit(8, "l", "x", 40.001, suggestion="y"),
            unit(9, "%s", "x", 4, suggestion="y"),
        ]
    )
    assert table["excluded"].to_list() == [
        *("locked", "untranslated", "untouched draft", "untimed", "outlier: too fast"),
        *(None, None, "outlier: too slow", "no words"),
    ]
    assert table["ter"].to_list() == [None] * 3 + [100] * 6


def test_a_tag_is_one_token_whatever_its_id(rows):
    units = [
        unit(1, "<b>a</b> %s", "%s eins <b>zwei</b>", suggestion="eins <b>zwei</b>"),
        unit(2, "b", "<b>eins</b> zwei", suggestion="eins <b>zwei</b>"),
        unit(3, "c", "\ue000%s {1}", suggestion="%s\ue000 {1}"),
        unit(4, "d", "caf\u00e9", suggestion="cafe\u0301"),
    ]
    table = rows(units)
    assert table.select("words", "ter", "edit_distance", "tag_edits").row(0) == (1, 20, 2, 1)
    assert table["tag_edits"].to_list() == [1, 1, 1, 0]
    assert table["edit_distance"].to_list()[2:] == [2, 0]
    assert rows(units, tags="ignore").select("ter", "tag_edits").rows()[:2] == [(0, 0), (0, 0)]


def test_an_overlong_segment_is_refused(rows):
    with pytest.raises(InputError, match="segment 1 has over 20,000"):
        rows([unit(1, "a", "x " * 10_001, suggestion="y")])


def test_exact_labels_beat_patterns_and_empty_cells_change_nothing(rows, tmp_path):
    (tmp_path / "labels.csv").write_text(
        "File;ID;Translator;exclude;team\nJOB.mqxliff;2;C;marker;\nJob.mqxliff;;B;no;\n*.mqxliff;;A;;red\n"
    )
    table = rows([unit(n, f"s{n}", "t", 1, "own") for n in (1, 2)], labels=tmp_path / "labels.csv")
    assert table.select("translator", "team", "excluded").rows() == [
        ("B", "red", None),
        ("C", "red", "labelled"),
    ]


def test_labels_that_clash_or_match_nothing_are_reported(rows, tmp_path):
    labels = tmp_path / "labels.csv"
    labels.write_text("file,translator\nJob.mqxliff,A\nJob.mqxliff,B\n")
    with pytest.raises(InputError, match="two values for translator"):
        rows([unit(1, "a", "b")], labels=labels)
    labels.write_text("file,translator\nJob.mqxliff,A\nother.mqxliff,B\n")
    with pytest.warns(UserWarning, match="1 of 2 label rows match no segment.*other"):
        rows([unit(1, "a", "b")], labels=labels)


def test_mt_from_goes_by_the_name_of_the_tm(rows):
    units = [
        unit(n, name, "x", suggestion="y", match=100, memory=name)
        for n, name in enumerate(["Raw MT", "Main"])
    ]
    assert rows(units, mt_from="mt").select("band", "match", "engine").rows() == [
        ("mt", None, "Raw MT"),
        ("100", 100, None),
    ]
    assert rows(units, mt_from="*")["band"].to_list() == ["mt", "mt"]


def test_line_aligned_text(tmp_path):
    for name, text in (
        ("source", "a b\nc\n"),
        ("suggestion", "w x y z\n\n"),
        ("target", "w x y q\nr\n"),
    ):
        (tmp_path / name).write_text(text)
    paths = {name: tmp_path / name for name in ("source", "suggestion", "target")}
    table = xliffeval.read(scored=True, mt_from="*", **paths)
    assert table.select("id", "band", "ter").rows() == [("1", "mt", 25), ("2", "scratch", None)]
    (tmp_path / "target").write_text("one\n")
    with pytest.raises(InputError, match="target has 1"):
        xliffeval.read(**paths)


def test_saved_scores_are_reused_only_for_the_same_texts_and_settings(
    samples, tmp_path, monkeypatch
):
    first = xliffeval.analyze(samples / "study")
    xliffeval.save(first, tmp_path / "scores.parquet")
    measured, measure = [], scoring.measure

    def counting(suggestions, targets, **keywords):
        measured.extend(targets.characters)
        return measure(suggestions, targets, **keywords)

    monkeypatch.setattr(scoring, "measure", counting)
    assert xliffeval.analyze(tmp_path / "scores.parquet")["bands"] == first["bands"]
    assert measured == []
    saved = pl.read_parquet(tmp_path / "scores.parquet")
    saved[0, "target"] = "Otro texto"
    saved.write_parquet(tmp_path / "edited.parquet")
    xliffeval.analyze(tmp_path / "edited.parquet")
    assert measured == ["Otro texto"]
    xliffeval.analyze(tmp_path / "scores.parquet", tags="ignore")
    assert len(measured) == 1 + first.segments["fms"].count()


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".parquet"])
@pytest.mark.parametrize("no_text", [False, True])
def test_saved_rows_give_the_same_figures(samples, tmp_path, suffix, no_text):
    repeats = [unit(n, "Go", "Los", 2, "e", suggestion="Geh") for n in (1, 2)]
    draft = unit(3, "x", "y", suggestion="y", status="MachineTranslated")
    first = xliffeval.analyze([samples / "study", write(tmp_path / "e.mqxliff", [*repeats, draft])])
    xliffeval.save(first, tmp_path / f"rows{suffix}", no_text=no_text)
    second = xliffeval.analyze(tmp_path / f"rows{suffix}")
    # Without text, only Parquet keeps the statistics that TER is summed from.
    keys = ["band", "segments", "words", "wph", "gain", "fms"] + ["ter"] * (
        not no_text or suffix == ".parquet"
    )
    for before, after in zip(first["bands"], second["bands"], strict=True):
        assert [after[key] for key in keys] == pytest.approx([before[key] for key in keys])


@pytest.mark.parametrize(
    ("pattern", "labelled"),
    [
        ("de*.mqxliff", ["de_1"]),
        ("*_?.mqxliff", ["de_1", "fr_2"]),
        ("*liver*.mqxliff", []),
        ("deliveries/*.mqxliff", ["cafe\u0301", "de_1", "fr_2"]),
        ("deliveries\\**\\f*", ["fr_2"]),
        ("deliveries/f*", []),
        ("CAF\u00c9.mqxliff", ["cafe\u0301"]),
    ],
)
def test_a_labels_wildcard_stays_within_a_name(tmp_path, pattern, labelled):
    for name in ("cafe\u0301", "de_1", "late/fr_2"):
        write(tmp_path / f"deliveries/{name}.mqxliff", [unit(1, "Go", name.split("/")[-1])])
    (tmp_path / "labels.csv").write_text(f"file,vendor\n{pattern},x\n", "utf-8")
    result = xliffeval.analyze(tmp_path, labels=tmp_path / "labels.csv", base=tmp_path)
    assert result.segments.filter(vendor="x")["target"].to_list() == labelled


def test_labels_mean_what_a_tables_cells_do_and_are_no_delivery(rows, tmp_path):
    labels = tmp_path / "labels.csv"
    labels.write_text("file,origin,seconds,target_lang,engine\n*.mqxliff,mt,0,DE_at, e \n")
    table = rows([unit(1, "a", "b", 4)], labels=labels)
    assert table.select("seconds", "target_lang", "engine").row(0) == (4, "de-AT", "e")
    assert xliffeval.analyze(tmp_path).segments.height == 1


@pytest.mark.parametrize(
    ("given", "bands"),
    [
        (["101", "95% - 99%", "MT", "repetition", "Scratch"], "101 95-99 mt repetition scratch"),
        (["50-94", "other", ""], "unknown unknown unknown"),
    ],
)
def test_a_table_may_give_bands_in_place_of_origins(tmp_path, given, bands):
    (tmp_path / "a.csv").write_text("band,words\n" + "".join(f"{band},5\n" for band in given))
    assert xliffeval.read(tmp_path / "a.csv", scored=True)["band"].to_list() == bands.split()
