"""History's rules one by one. A row has four words, and each word pays 1."""

import shutil
import uuid
import zipfile
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

import pytest
from pytest import approx

import xliffeval
from tests.job_files import STAMPED, WRITERS, Row, Stamp
from xliffeval.intake.history.revisions import revised_rows

_minutes = count()
SENT = [
    Row(str(uuid.uuid5(uuid.NAMESPACE_OID, str(n))), f"source {n} of ten", f"raw {n} x y")
    for n in range(10)
]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stamp(login):
    return Stamp(login, datetime(2026, 5, 1) + timedelta(minutes=next(_minutes)))


def done(login, numbers=range(10), rows=SENT):
    return [
        replace(row, target=f"{login} {n} x y", translated=stamp(login), changed=stamp(login))
        if n in numbers
        else row
        for n, row in enumerate(rows)
    ]


def revised(rows, login="c"):
    """Adds two words to the first row, and approves them all."""
    first = replace(rows[0], target=f"{rows[0].target} and more", changed=stamp(login))
    return [replace(row, reviewer=login) for row in (first, *rows[1:])]


def save(name, rows, document="manual.docx"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(WRITERS[path.suffix](document, rows), "utf-8")
    return path


def pack(name, *files):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(name, "w") as package:
        for file in files:
            package.write(file, f"de/{file.name}")


def bill(labels="", **options):
    """What each vendor is paid, and what is held."""
    Path("rates.toml").write_text("per_word = 1\nbands.revision = 25")
    Path("labels.csv").write_text(labels)
    options |= {"labels": "labels.csv"} if labels else {}
    result = xliffeval.price("in", rates="rates.toml", **{"vendor_from": "folder"} | options)
    paid = {row["vendor"]: row["amount"] for row in result["totals"] if row["amount"]}
    return paid, sum(row["held"] or 0 for row in result["totals"])


def roles(**options):
    return {row["file"]: row["role"] for row in xliffeval.analyze("in", **options)["files"]}


@pytest.mark.parametrize("suffix", STAMPED[:2])
@pytest.mark.parametrize("joins", [False, True])
def test_a_correction_that_splits_or_joins_a_segment_is_paid_once(suffix, joins):
    whole = done("a")
    halves = [
        replace(whole[3], source="source 3", target="eins", changed=stamp("a")),
        replace(
            whole[3], guid=str(uuid.uuid4()), source="of ten", target="zwei", changed=stamp("a")
        ),
    ]
    parts = [*whole[:3], *halves, *whole[4:]]
    first, last = (parts, whole) if joins else (whole, parts)
    save(f"in/a/1{suffix}", first)
    save(f"in/a/2{suffix}", [replace(last[0], target="neu", changed=stamp("a")), *last[1:]])
    assert bill() == ({"a": 40}, 0)
    assert roles() == {f"in/a/1{suffix}": "replaced", f"in/a/2{suffix}": "delivered"}


def test_a_corrected_source_is_still_the_same_segment():
    first = done("a")
    save("in/a/1.sdlxliff", first)
    save(
        "in/a/2.sdlxliff",
        [replace(first[0], source="sauce 0 of ten", changed=stamp("a")), *first[1:]],
    )
    assert bill() == ({"a": 40}, 0)


def test_a_correction_is_scored_by_its_last_text_in_its_first_band():
    first = done("a")
    again = replace(first[0], target="raw 0 x y", is_match=True, changed=stamp("laptop"))
    save("in/a/z.mqxliff", first)
    save("in/a/b.mqxliff", [again, *first[1:]])
    row = xliffeval.analyze("in", vendor_from="folder").segments.row(0, named=True)
    assert (row["band"], row["fms"], row["translator"]) == ("mt", 100, "a")


@pytest.mark.parametrize("suffix", STAMPED)
def test_what_two_vendors_were_both_handed_is_paid_once_and_their_own_work_twice(suffix):
    begun = done("x", range(3))
    save(f"in/x/job{suffix}", begun)
    for vendor in "ab":
        save(f"in/{vendor}/job{suffix}", done(vendor, range(3, 10), begun))
    assert bill() == ({"x": 12, "a": 28, "b": 28}, 0)


@pytest.mark.parametrize("suffix", STAMPED)
def test_without_folders_the_logins_tell_translator_from_reviser(suffix):
    rows = done("b", range(6, 10), half := done("a", range(6)))
    for name, state in (("1", half), ("2", rows), ("3", revised(rows))):
        save(f"in/{name}{suffix}", state)
    assert bill(vendor_from=None) == ({"a": 24, "b": 16, "c": 10}, 0)


def test_a_file_that_comes_back_from_its_reviser_is_not_its_translators_text():
    rows = done("a")
    save("in/a/1.sdlxliff", rows)
    save("in/c/2.sdlxliff", checked := revised(rows))
    save("in/a/3.sdlxliff", [*checked[:9], replace(checked[9], target="z", changed=stamp("a"))])
    table = xliffeval.analyze("in", vendor_from="folder").segments.filter(stage="translation")
    assert sorted(table["target"]) == [f"a {n} x y" for n in range(9)] + ["z"]


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("how", ["together", "without text", "before"])
def test_a_revision_is_scored_against_the_translators_text(suffix, how):
    rows = done("a")
    first = save(f"{'sent' if how == 'before' else 'in/a'}/job{suffix}", rows)
    save(f"in/c/job{suffix}", revised(rows))
    options = {"before": first} if how == "before" else {"text": how == "together"}
    result = xliffeval.analyze("in", vendor_from="folder", **options)
    found = revised_rows(result.working)
    assert found.select("words", "changed", "edits", "reference_words").sum().row(0) == (
        40,
        1,
        2,
        42,
    )
    assert set(found["reviser"]) == {"c"}
    mt = [row["segments"] for row in result["bands"] if row["band"] == "mt"]
    assert mt == ([] if how == "before" else [10])
    if how == "together":
        texts = result.segments.select("target", "reviewed_target")
        assert texts.row(0) == ("a 0 x y", "a 0 x y and more")


@pytest.mark.parametrize("suffix", STAMPED)
def test_each_vendor_pairs_with_the_copy_that_went_out_to_them(suffix):
    half = done("a", range(6))
    whole = done("b", range(6, 10), half)
    for name, state in enumerate((SENT, half, whole)):
        save(f"sent/{name}{suffix}", state)
    for vendor, state in (("a", half), ("b", whole), ("c", revised(whole))):
        save(f"in/{vendor}/job{suffix}", state)
    assert bill(before="sent") == ({"a": 24, "b": 16, "c": 10}, 0)


@pytest.mark.parametrize(
    ("went_out", "came_back", "revised_words"),
    [
        ("RejectedTranslation", "RejectedTranslation", 0),
        ("RejectedTranslation", "ApprovedTranslation", 4),
        ("Translated", "RejectedTranslation", 4),
    ],
)
def test_a_rejection_from_before_the_handover_is_no_revision(went_out, came_back, revised_words):
    half = done("a", range(6))
    whole = done("b", range(6, 10), half)
    for name, rows, status in (("sent", half, went_out), ("in/b", whole, came_back)):
        path = save(f"{name}/job.sdlxliff", rows)
        path.write_text(path.read_text().replace('conf="Translated"', f'conf="{status}"', 1))
    assert bill(before="sent") == ({"b": 16 + revised_words / 4}, 0)


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_delivery_passed_as_its_own_sent_copy_is_held(suffix):
    save(f"sent/job{suffix}", rows := done("a"))
    save(f"in/a/job{suffix}", rows)
    assert bill(before="sent") == ({}, 40)
    assert bill("file,role\njob,delivered", before="sent") == ({"a": 40}, 0)


def test_mt_that_pretranslation_confirmed_is_still_a_suggestion():
    batch = stamp("pm")
    save(
        "sent/j.mqxliff",
        [replace(r, target=r.offer, translated=batch, changed=batch) for r in SENT],
    )
    save("in/a/j.mqxliff", done("a"))
    assert bill(before="sent") == ({"a": 40}, 0)


@pytest.mark.parametrize("suffix", STAMPED)
def test_a_title_that_the_manager_typed_does_not_make_the_confirmed_mt_theirs(suffix):
    sent = [replace(row, target=row.offer, is_match=n in (1, 2)) for n, row in enumerate(SENT)]
    save(f"sent/job{suffix}", sent := done("pm", [0], sent))
    save(f"in/a/job{suffix}", done("a", range(3, 10), sent))
    assert bill(before="sent") == ({"a": 36}, 0)


def test_confirmed_pretranslation_beside_its_delivery_is_nobodys_work():
    batch = stamp("pm")
    for suffix in STAMPED:
        sent = [replace(row, target=row.offer, translated=batch, changed=batch) for row in SENT]
        save(f"in/out{suffix}", sent)
        save(f"in/back{suffix}", done("a"))
        assert bill(vendor_from=None) == ({"a": 40}, 0)
        shutil.rmtree("in")


def test_one_reviser_of_two_translators_versions_makes_neither_the_others_reviser():
    for vendor in "ab":
        rows = [replace(row, translated=None, changed=None) for row in done(vendor)]
        save(f"in/{vendor}/job.mqxliff", rows)
        save(f"in/c/{vendor}.mqxliff", [replace(r, reviewer="c", changed=stamp("c")) for r in rows])
    assert bill() == ({"a": 40, "b": 40, "c": 20}, 0)


def test_each_of_many_translators_in_a_test_is_paid_once():
    for number in range(14):
        save(f"in/t{number}/part.sdlxliff", part := done(f"t{number}", [1]))
        save(f"in/t{number}/all.sdlxliff", done(f"t{number}", [0, *range(2, 10)], part))
    assert bill() == ({f"t{number}": 40 for number in range(14)}, 0)


@pytest.mark.parametrize("suffix", [".xlf", ".csv"])
def test_siblings_are_quoted_in_full_and_a_copy_once(suffix):
    for name in "abc":
        rows = [*SENT[:9], replace(SENT[9], source=f"{name} is its own")]
        path = save(f"in/v/{name}{suffix}", [replace(row, target=row.offer) for row in rows], name)
    shutil.copy(path, path.with_stem("copy"))
    assert bill(quote=True) == ({"v": 120}, 0)


@pytest.mark.parametrize("suffix", [".xlf", ".csv"])
def test_every_way_out_of_a_hold_settles_it(suffix):
    rows = done("a")
    save(f"in/a/job{suffix}", rows)
    save(f"in/b/job{suffix}", revised(rows))
    assert bill() == ({"a": 40}, 40)
    (held,) = (
        n
        for n in xliffeval.price("in", per_word=1, vendor_from="folder").findings
        if n.kind == "held"
    )
    ways = [
        f"file,role\n{way.values['file']},{way.values['role']}"
        for way in held.values["cause"].values["choices"]
    ]
    assert list(map(bill, ways)) == [
        ({"b": 40}, 0),
        ({"a": 40, "b": 40}, 0),
        ({"a": 40, "b": 10}, 0),
        ({"a": 40, "b": 10}, 0),
    ]


def test_a_file_in_two_folders_is_held_unless_its_login_is_known():
    rows = done("pc")
    for vendor in "ab":
        save(f"in/{vendor}/job.sdlxliff", rows)
    assert bill() == ({}, 40)
    other = [replace(row, guid=str(uuid.uuid4()), source=f"{row.source}!") for row in SENT[:1]]
    save("in/b/other.sdlxliff", done("pc", rows=other))
    assert bill() == ({"b": 44}, 0)


@pytest.mark.parametrize("suffix", STAMPED)
def test_a_row_that_was_only_handed_on_is_no_revision_of_its_later_correction(suffix):
    save(f"in/a/1{suffix}", half := done("a", range(6)))
    save(f"in/b/2{suffix}", done("b", range(6, 10), half))
    save(f"in/a/3{suffix}", [replace(half[0], target="neu", changed=stamp("a")), *half[1:]])
    assert bill() == ({"a": 24, "b": 16}, 0)


@pytest.mark.parametrize("suffix", STAMPED)
@pytest.mark.parametrize("approves", [True, False])
def test_a_reviser_who_sends_rows_back_is_still_the_later_one(suffix, approves):
    save(f"in/a/job{suffix}", rows := done("a"))
    checked = [replace(row, reviewer="c" if approves else None) for row in revised(rows)]
    save(f"in/c/job{suffix}", checked[:8] + SENT[8:])
    assert bill() == ({"a": 40, "c": 8 if approves else 1}, 0)


def test_the_second_vendor_may_clear_a_row_of_the_firsts():
    save("in/a/job.mqxliff", half := done("a", range(6)))
    save("in/b/job.mqxliff", [SENT[0], *done("b", range(6, 10), half)[1:]])
    assert bill() == ({"a": 24, "b": 16}, 0)


def test_work_that_was_delivered_again_locked_is_paid():
    text = save("in/a/m.sdlxliff", done("a")).read_text()
    Path("in/a/final.sdlxliff").write_text(text.replace("<sdl:seg id", '<sdl:seg locked="true" id'))
    assert bill() == ({"a": 40}, 0)


@pytest.mark.parametrize("known", [False, True])
def test_a_version_in_the_wrong_folder_goes_by_its_login_or_is_held(known):
    save("in/b/half.sdlxliff", half := done("ann", range(6)))
    save("in/a/whole.sdlxliff", done("ann", range(6, 10), half))
    for vendor, login in (("b", "bob"), ("a", "ann"))[: 1 + known]:
        own = [Row(str(uuid.uuid4()), f"{vendor} has one more", "x")]
        save(f"in/{vendor}/other.sdlxliff", done(login, rows=own))
    assert bill() == (({"a": 44, "b": 4}, 0) if known else ({"a": 16, "b": 4}, 24))


def test_one_vendors_second_table_is_held_however_much_it_differs():
    save("in/a/1.csv", done("x"))
    save("in/a/2.csv", [*done("y")[:8], *done("x")[8:]])
    assert bill() == ({"a": 40}, 40)
    assert xliffeval.analyze("in")["bands"][0]["segments"] == 20


def test_one_vendors_tables_that_share_no_target_may_be_in_two_languages():
    save("in/a/de.csv", done("x"))
    save("in/a/fr.csv", done("y"))
    assert bill() == ({"a": 80}, 0)


def test_a_language_and_its_regional_form_are_two_translations():
    text = save("in/a/de.sdlxliff", done("a")).read_text()
    other = save("in/a/ch.sdlxliff", done("a"))
    other.write_text(other.read_text().replace('language="de"', 'language="de-CH"'))
    assert 'language="de"' in text
    assert bill() == ({"a": 80}, 0)


def test_translators_who_leave_most_mt_alone_have_each_done_the_job():
    for vendor in "abcdefgh":
        rows = [replace(row, target=row.target or row.offer) for row in done(vendor, range(3))]
        save(f"in/{vendor}/job.csv", rows)
    assert bill() == (dict.fromkeys("abcdefgh", 40), 0)


def test_siblings_that_were_confirmed_in_one_batch_are_both_paid():
    batch = stamp("a")
    for name in "12":
        rows = [
            replace(r, guid=str(uuid.uuid4()), translated=batch, changed=batch) for r in done("a")
        ]
        save(f"in/a/{name}.mqxliff", rows, name)
    assert bill() == ({"a": 80}, 0)


def test_a_bill_says_that_two_vendors_did_one_document():
    for vendor in "ab":
        save(f"in/{vendor}/job.mqxliff", done(vendor))
    assert "parallel" in [each.kind for each in xliffeval.price("in", per_word=1).findings]
    assert bill("file,role\nb,revision") == ({"a": 40, "b": 10}, 0)


def test_a_label_settles_a_handover_that_only_the_text_shows():
    save("in/a/job.xlf", half := done("a", range(6)))
    save("in/b/job.xlf", done("b", range(6, 10), half))
    assert bill() == ({"a": 24, "b": 16}, 24)
    assert bill("file,role\nb,handover") == ({"a": 24, "b": 16}, 0)


def test_a_file_labelled_as_a_revision_is_one_without_its_translation():
    save("in/c/job.sdlxliff", revised(done("a")))
    assert bill("file,role\nc,revision") == ({"c": 10}, 0)


def test_a_handed_over_file_in_both_folders_is_the_last_workers():
    save("in/a/half.sdlxliff", half := done("a", range(6)))
    whole = done("b", range(6, 10), half)
    for vendor in "ab":
        save(f"in/{vendor}/whole.sdlxliff", whole)
    assert bill() == ({"a": 24, "b": 16}, 0)


def test_mt_that_came_through_a_tm_shows_descent_by_its_edits_and_first_stamps():
    rows = done("a", rows=[replace(row, is_match=True) for row in SENT])
    save("in/a/job.mxliff", rows)
    step = [replace(r, guid=str(uuid.uuid4()), reviewer="c", changed=stamp("c")) for r in rows]
    save("in/c/job.mxliff", step)
    assert bill() == ({"a": 40, "c": 10}, 0)


def test_different_job_labels_mean_separate_work():
    rows = done("a")
    for name in "12":
        save(f"in/a/{name}.sdlxliff", rows)
    assert bill() == ({"a": 40}, 0)
    assert bill("file,job\n1.sdlxliff,May\n2.sdlxliff,June") == ({"a": 80}, 0)


def test_jobs_are_packages_or_folders_and_versions_share_one():
    rows = done("a")
    other = done("a", rows=[replace(row, guid=str(uuid.uuid4())) for row in SENT])
    pack("in/a/P1/J1.sdlrpx", save("x/manual.sdlxliff", rows))
    pack("in/c/P1/J1 revised.sdlrpx", save("x/manual.sdlxliff", revised(rows)))
    save("in/a/P2/de-DE/loose.sdlxliff", other)

    def jobs(**options):
        files = xliffeval.analyze("in", vendor_from="folder", **options)["files"]
        return [(row["job"], row["role"]) for row in files]

    assert jobs() == [("J1", "delivered"), (None, "delivered"), ("J1", "revision")]
    assert [job for job, _ in jobs(job_from="folder")] == ["P1", "P2", "P1"]


def test_a_package_that_has_not_come_back_pays_nobody_for_its_matches():
    save("in/a/job.sdlxliff", done("a"))
    waiting = [Row(str(uuid.uuid4()), f"other {n}", "x", is_match=n < 2) for n in range(5)]
    pack("in/a/next.sdlppx", save("x/next.sdlxliff", waiting))
    assert bill() == ({"a": 40}, 0)
    assert bill(quote=True) == ({"a": 50}, 0)


def test_a_repetition_stays_one_when_the_file_changes_hands():
    sent = [*SENT[:9], replace(SENT[9], source=SENT[0].source)]
    save("in/z/job.sdlxliff", half := done("z", range(6), sent))
    save("in/b/job.sdlxliff", done("b", range(6, 10), half))
    rows = xliffeval.analyze("in", vendor_from="folder").segments
    assert rows.filter(band="repetition").select("vendor", "id").rows() == [("b", "10")]


@pytest.mark.parametrize("role", ["revision", "delivered"])
def test_a_label_settles_a_timed_revisers_table_and_its_time_is_their_own(role):
    for name, status, seconds in (("a", "confirmed", 30), ("c", "reviewed", 6)):
        rows = "".join(f"source {n},Ziel {n},{status},{seconds + n}\n" for n in range(4))
        Path(f"in/{name}").mkdir(parents=True)
        Path(f"in/{name}/job.csv").write_text(f"source,target,status,seconds\n{rows}")
    assert bill() == ({"a": 8}, 8)
    assert bill(f"file,role\nc,{role}") == ({"a": 8, "c": 2 if role == "revision" else 8}, 0)
    rows = xliffeval.analyze("in", vendor_from="folder", labels="labels.csv").segments
    assert rows.filter(vendor="c")["seconds"].to_list() == [6, 7, 8, 9]


def test_a_translators_file_beside_one_with_the_revisers_tracked_changes():
    text = save("in/a/job.mqxliff", done("a")).read_text()
    change = (
        '<target>a 0 x <mrk mtype="x-mq-tc" mq:tctype="ins" mq:tcuser="c" '
        'mq:tctimestamp="2027-01-01T00:00:00Z">new </mrk>y</target>'
    )
    text = text.replace("<target>a 0 x y</target>", change)
    Path("in/c").mkdir()
    Path("in/c/job.mqxliff").write_text(text.replace("ManuallyConfirmed", "Proofread"))
    assert bill() == ({"a": 40, "c": 10}, 0)


def test_a_saved_table_keeps_what_history_held_and_revised():
    rows = done("a")
    save("in/a/1.sdlxliff", rows)
    save("in/c/1.sdlxliff", revised(rows))
    texts = [replace(row, source=f"{row.source}.") for row in rows]
    save("in/a/2.csv", texts)
    save("in/a/3.csv", [replace(texts[0], target="other"), *texts[1:]])
    expected = bill()
    assert expected == ({"a": 80, "c": 10}, 40)
    xliffeval.save(xliffeval.analyze("in", vendor_from="folder"), "rows.csv")
    shutil.rmtree("in")
    Path("in").mkdir()
    Path("rows.csv").rename("in/rows.csv")
    assert bill() == expected


def test_a_latecomers_folder_can_be_given_beside_the_months():
    for folder in ("may/Acme S.L", "may/brio", "late"):
        own = [replace(row, guid=str(uuid.uuid4())) for row in SENT]
        save(f"{folder}/job.mqxliff", done("user", rows=own))
    Path("rates.toml").write_text("per_word = 1\nvendors.'Acme S.L.'.per_word = 2")
    result = xliffeval.price(["may", "late"], rates="rates.toml", vendor_from="folder")
    paid = {row["vendor"]: row["amount"] for row in result["totals"]}
    assert paid == {"Acme S.L.": 80, "brio": 40, "late": 40}


def test_one_person_is_not_two_and_two_are_not_one():
    for name, login in (("a/1", "user"), ("b/2", "user"), ("c/3", "pc"), ("c/4", "laptop")):
        own = [replace(row, guid=str(uuid.uuid4())) for row in SENT]
        save(f"in/{name}.mqxliff", done(login, rows=own))
    Path("rates.toml").write_text("per_word = 1\nvendors.c.aliases = ['pc', 'laptop']")
    result = xliffeval.analyze("in", vendor_from="folder", rates="rates.toml")
    assert set(result.segments["translator"]) == {"user (a)", "user (b)", "c"}


def test_files_that_were_read_once_give_the_same_bill_from_the_cache():
    save("sent/job.sdlxliff", SENT)
    path = save("in/a/job.sdlxliff", done("a", range(6)))
    cache = {}
    first = bill(before="sent", cache=cache)
    assert (first, len(cache)) == (({"a": 24}, 16), 2)
    assert bill(before="sent", cache=cache) == first
    save(path, done("a"))
    assert bill(before="sent", cache=cache) == ({"a": 40}, 0)


def test_zouhars_fifteen_files_count_fifteen_times_and_a_renamed_copy_changes_nothing(shared):
    folder = shared / "datasets/zouhar2021"
    shutil.copytree(folder / "mxliff", "in", copy_function=shutil.copyfile)
    Path("in").chmod(0o755)
    alone = xliffeval.analyze("in", labels=folder / "labels.csv")
    assert [row["role"] for row in alone["files"]] == ["delivered"] * 15
    assert alone.segments.height == 1602
    shutil.copyfile("in/input-file-3-en-cs-T.mxliff", "in/a.mxliff")
    again = xliffeval.analyze("in", labels=folder / "labels.csv")
    for one, other in zip(alone["bands"], again["bands"], strict=True):
        assert one == approx(other)
