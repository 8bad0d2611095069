"""Recovering suggestions with --before, and times from logs."""

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xliffeval
from tests.memoq_files import unit, write

SENT = [
    ("Open the <b>gate</b>.", "Öffne das <b>Gatter</b>.", None),
    ("Wait here.", "Warte dort.", 90),
    ("Close it.", "Schließe es.", None),
    ("Lock it.", "Sperre es.", None),
    ("Go home.", "", None),
]


@pytest.fixture(autouse=True, scope="module", params=["a job", "an archive"])
def size(request):
    """The sent-out copies of an archive wait compressed."""
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "an archive":
            patch.setattr("xliffeval.intake.gathering._WORTH_PACKING", 0)
        yield


def send(path, rows=SENT, **keywords):
    units = [
        unit(
            n,
            source,
            text,
            suggestion=text or None,
            match=match,
            status=text and ("PreTranslated" if match else "MachineTranslated"),
        )
        for n, (source, text, match) in enumerate(rows, 1)
    ]
    return write(path, units, **keywords)


def deliver(path, rows, **keywords):
    return write(path, [unit(n, source, target, 5, "a") for n, source, target in rows], **keywords)


def paired(delivered, before):
    result = xliffeval.analyze(delivered, before=before)
    return result.segments.select("suggestion", "band").rows(), result.warnings


def test_suggestions_bands_and_tags_come_from_the_sent_file(tmp_path):
    rows = [(n, source, text or "Geh heim.") for n, (source, text, _) in enumerate(SENT, 1)]
    result = xliffeval.analyze(
        deliver(tmp_path / "b.mqxliff", rows), before=send(tmp_path / "a.mqxliff")
    )
    assert result.segments["band"].to_list() == ["mt", "85-94", "mt", "mt", "scratch"]
    assert result.segments["fms"].to_list() == [100, 100, 100, 100, None]
    assert result.segments["suggestion"][0] == "Öffne das {1}Gatter{2}."
    assert not result.warnings


def test_an_id_with_another_source_is_not_paired(tmp_path):
    rows = [(1, "Open the <b>gate</b>.", "x"), (2, "New.", "y"), (9, "Wait here.", "z")]
    found, warnings = paired(deliver(tmp_path / "b.mqxliff", rows), send(tmp_path / "a.mqxliff"))
    assert found[1:] == [(None, "unknown"), ("Warte dort.", "85-94")]
    assert "1 segment of 3 stayed unpaired" in warnings[0]


def test_through_a_rename_a_join_and_a_split(tmp_path):
    sent = [*SENT, ("Sit down, and stay.", "Setz dich, und bleibe.", None)]
    rows = [
        (1, "Open the <b>gate</b>.", "x"),
        (2, "Wait here.", "y"),
        (3, "Close it. Lock it.", "Schließe und sperre es."),
        (4, "Go home.", "z"),
        (5, "Sit down,", "Setz dich hin,"),
        (6, "and stay.", "und bleibe."),
    ]
    delivered = deliver(tmp_path / "b.mqxliff", rows, name="renamed.docx")
    found, warnings = paired(delivered, send(tmp_path / "a.mqxliff", sent))
    assert found[2:] == [
        ("Schließe es. Sperre es.", "mt"),
        (None, "scratch"),
        ("Setz dich,", "mt"),
        ("und bleibe.", "mt"),
    ]
    assert not warnings


def test_each_translator_pairs_with_the_copy_sent_to_them_and_no_other(tmp_path):
    send(tmp_path / "out/a/job.mqxliff", [("Go.", "Geh.", None), ("Stop.", "Halt.", None)])
    send(tmp_path / "out/b/job.mqxliff", [("Go.", "", None), ("Stop.", "Halt.", None)])
    send(
        tmp_path / "out/fr/job.mqxliff",
        [("Go.", "Va.", None), ("Stop.", "Stop !", None)],
        target_lang="fr",
    )
    rows = [(1, "Go.", "Los."), (2, "Stop.", "Stopp.")]
    for folder, first in (
        ("a", ("Geh.", "mt")),
        ("b", (None, "scratch")),
        ("c", (None, "unknown")),
    ):
        delivered = deliver(tmp_path / "back" / folder / "job.mqxliff", rows)
        assert paired(delivered, tmp_path / "out")[0] == [first, ("Halt.", "mt")]


def test_mt_that_the_translator_fetched_is_not_scratch_work(tmp_path):
    delivered = write(
        tmp_path / "b.mqxliff", [unit(5, "Go home.", "Geh.", 3, "a", suggestion="Gehe.")]
    )
    rows = xliffeval.analyze(delivered, before=send(tmp_path / "a.mqxliff")).working
    assert rows.select("band", "suggestion", "_sent_origin").row(0) == ("mt", "Gehe.", "scratch")


def tmx(path, pairs):
    units = "".join(
        f'<tu><tuv xml:lang="en"><seg>{source}</seg></tuv>'
        f'<tuv xml:lang="de"><seg>{target}</seg></tuv></tu>'
        for source, target in pairs
    )
    path.write_text(f'<tmx version="1.4"><header srclang="en"/><body>{units}</body></tmx>')
    return path


def test_two_tmx_files_pair_by_source(tmp_path):
    before = tmx(tmp_path / "raw-mt.tmx", [("Go.", "Gehe."), ("Stop.", "Anhalten."), ("OK", "OK")])
    after = tmx(tmp_path / "edited.tmx", [("OK", "Gut"), ("Stop.", "Halt."), ("Go.", "Los.")])
    rows = xliffeval.read(after, before=before, mt_from="raw-mt")
    assert rows.select("suggestion", "origin").rows() == [
        (None, "scratch"),
        ("Anhalten.", "mt"),
        ("Gehe.", "mt"),
    ]


@settings(max_examples=20)
@given(st.permutations(range(8)), st.sets(st.integers(0, 7), max_size=3))
def test_reordering_and_dropping_rows_never_pairs_wrongly(tmp_path_factory, order, dropped):
    folder = tmp_path_factory.mktemp("pairs")
    sent = send(folder / "a.mqxliff", [(f"Source {n}", f"MT {n}", None) for n in range(8)])
    kept = [n for n in order if n not in dropped]
    delivered = deliver(
        folder / "b.mqxliff", [(i, f"Source {n}", "x") for i, n in enumerate(kept, 1)]
    )
    assert paired(delivered, sent)[0] == [(f"MT {n}", "mt") for n in kept]


def qualitivity(path, records):
    rows = "".join(
        f'<Record id="{n}" paragraphId="p" segmentId="{n}" activeMiliseconds="{ms}">'
        '<translationOrigins><original confirmationLevel="Draft" originType="nmt"/>'
        '<updated confirmationLevel="Translated" originType="interactive"/></translationOrigins>'
        f"<contentText><source>{source}</source><targetOriginal>{mt}</targetOriginal>"
        f"<targetUpdated>{edit}</targetUpdated></contentText></Record>"
        for n, (source, mt, edit, ms) in enumerate(records, 1)
    )
    path.write_text(
        '<QualitivityProfessional><Client><Project><Activity><Document name="manual.docx.sdlxliff" '
        f'sourceLang="en" targetLang="de">{rows}</Document></Activity></Project></Client>'
        "</QualitivityProfessional>"
    )


def test_each_log_times_its_own_delivery_and_adds_no_rows(tmp_path):
    for name, edit, ms in (("a", "Los.", 4000), ("b", "Ab.", 9000)):
        write(
            tmp_path / f"{name}.mqxliff",
            [unit(1, "Go.", edit, 0, name), unit(2, "Stop.", "Halt.", 0, name)],
        )
        qualitivity(tmp_path / f"log{ms}.xml", [("Go.", "Gehe.", edit, ms)])
    rows = xliffeval.read(tmp_path).filter(pl.col("id") == "1")
    assert rows.select("translator", "suggestion", "origin", "seconds").rows() == [
        ("a", "Gehe.", "mt", 4),
        ("b", "Gehe.", "mt", 9),
    ]
    assert xliffeval.read(tmp_path).height == 4
    assert xliffeval.read(tmp_path / "log4000.xml")["seconds"].to_list() == [4]


@pytest.mark.parametrize(
    ("tuesday", "seconds"),
    [
        ({2: 30, 3: 4, 4: 5}, [1, 2, 33, 4, 5]),
        ({0: 1, 1: 2, 2: 33, 3: 4, 4: 5}, [1, 2, 33, 4, 5]),
        ({3: 4, 4: 5}, [1, 2, 3, 4, 5]),
    ],
    ids=["a sitting that goes back", "an export of both days", "the rest"],
)
def test_several_logs_of_one_delivery_count_each_second_once(tmp_path, tuesday, seconds):
    write(tmp_path / "a.mqxliff", [unit(n, f"S {n}", f"T {n}", 0, "a") for n in range(5)])
    for name, times in (("monday", {0: 1, 1: 2, 2: 3}), ("tuesday", tuesday)):
        records = [(f"S {n}", f"M {n}", f"T {n}", time * 1000) for n, time in times.items()]
        qualitivity(tmp_path / f"{name}.xml", records)
    assert xliffeval.read(tmp_path)["seconds"].to_list() == seconds


def test_logs_that_fit_equally_well_are_refused(tmp_path):
    write(tmp_path / "a.mqxliff", [unit(1, "Go.", "Los.")])
    for ms in (4000, 9000):
        qualitivity(tmp_path / f"log{ms}.xml", [("Go.", "Gehe.", "Los.", ms)])
    with pytest.raises(xliffeval.InputError, match="could both be its log"):
        xliffeval.read(tmp_path)


def test_a_delivery_in_the_before_folder_is_not_its_own_suggestion(tmp_path):
    send(tmp_path / "sent.mqxliff", [("Go.", "Gehe.", None)])
    delivered = deliver(tmp_path / "back.mqxliff", [(1, "Go.", "Los.")])
    assert paired(delivered, tmp_path)[0] == [("Gehe.", "mt")]
    with pytest.raises(xliffeval.InputError, match="no other file"):
        paired(delivered, delivered)


def test_the_parts_of_a_split_segment_do_not_inherit_its_quality_estimate(tmp_path):
    sent = tmp_path / "sent.csv"
    sent.write_text("source,target,origin,qe\nGo.,Los.,mt,0.8\nSit. Stay.,Sitz. Bleib.,mt,0.9\n")
    rows = [(1, "Go.", "Los."), (2, "Sit.", "Sitz."), (3, "Stay.", "Bleib.")]
    table = xliffeval.read(deliver(tmp_path / "b.mqxliff", rows), before=sent)
    assert table.select("suggestion", "qe").rows() == [
        ("Los.", 0.8),
        ("Sitz.", None),
        ("Bleib.", None),
    ]
