"""What `merge` takes from reviewers' tables, and what it leaves as it was."""

import json
import shutil
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import xliffeval
from tests.review_files import COMMENT, SOURCE, W, Word, opened, run

TAGGED = 'Auf <g id="1">Start</g><x id="2"/> drücken.'
UNITS = [
    ("Open it.", "Öffnen."),
    ('Press <g id="1">Start</g><x id="2"/>.', TAGGED),
    ("Shut it.", "Schließen."),
    ("Wait {1} days.", "{1} Tage warten."),
]


def write_job(path, units=UNITS, language="de", original="C:\\Users\\ana\\manual.docx"):
    body = "".join(
        f'<trans-unit id="{number}" approved="yes" xml:space="preserve"><source>{source}</source>'
        f'<target state="final">{target}</target></trans-unit>'
        for number, (source, target) in enumerate(units, 1)
    )
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        f'<file original="{original}" source-language="en" target-language="{language}" '
        f'datatype="plaintext"><body>{body}</body></file></xliff>',
        "utf-8",
    )
    return path


class Trip:
    """A job, and its way out to reviewers and back."""

    def __init__(self, folder, kind):
        self.folder, self.kind = folder, kind
        self.job = write_job(folder / "job.xlf")

    def table(self):
        path = self.folder / f"review.{self.kind}"
        xliffeval.convert(self.job, path, to=f"review-{self.kind}")
        return opened(path)

    def merge(self, *tables):
        edits = [table.save(self.folder / f"{n}.{self.kind}") for n, table in enumerate(tables)]
        self.result = xliffeval.merge(self.job, self.folder / "out", edits=edits)
        return list(dict.fromkeys((row["id"], row["outcome"]) for row in self.result["changes"]))

    @property
    def copy(self):
        return self.folder / "out" / self.job.name

    def column(self, name):
        return xliffeval.read(self.copy)[name].to_list()

    def target_xml(self, row):
        target = list(etree.parse(self.copy).iter("{*}target"))[row]
        return etree.tostring(target, encoding=str).partition(">")[2].removesuffix("</target>")


@pytest.fixture(params=["docx", "xlsx"])
def trip(request, tmp_path):
    return Trip(tmp_path, request.param)


@pytest.fixture
def word(tmp_path):
    return Trip(tmp_path, "docx")


def test_the_sample(samples, cli):
    job, edits = samples / "merge/kettle.docx.sdlxliff", samples / "merge/reviewed.docx"
    done = cli("merge", job, "--edits", edits, "-o", "merged", "--json", "--report", "r.html")
    changes = json.loads(done.stdout)["changes"]
    assert [(row["id"], row["outcome"], row["reviewer"]) for row in changes] == [
        ("6", "tags broken", "Reviewer A"),
        *((id, "changed", "Reviewer A") for id in "345"),
        ("7", "commented", "Reviewer A"),
    ]
    assert (changes[2]["before"], changes[2]["after"]) == (
        "Drücken Sie {1}, um ihn anzuschalten.",
        "Drücken Sie {1}, um ihn einzuschalten.",
    )
    rows = xliffeval.read("merged")
    assert rows.filter(status="draft").select("id", "origin", "engine").rows() == [
        (id, "mt", "Engine A") for id in "345"
    ]
    assert rows.drop_nulls("comments")["id"].to_list() == ["5", "7"]


def test_a_changed_row_is_a_draft_and_the_others_stay(trip):
    table = trip.table()
    assert [table.get(row) for row in (1, 3)] == ["Auf {1>Start<1}{2} drücken.", "{1} Tage warten."]
    table.set(1, "{2}Drücken Sie {1>Start<1}.", by="Ana")
    table.set(3, "Warten Sie {1} Tage.\n")
    assert trip.merge(table) == [("2", "changed"), ("4", "changed")]
    assert trip.target_xml(1) == '<x id="2"/>Drücken Sie <g id="1">Start</g>.'
    assert trip.target_xml(3) == "Warten Sie {1} Tage."
    assert trip.column("status") == ["reviewed", "draft", "reviewed", "draft"]


@pytest.mark.parametrize(
    ("row", "column", "text", "outcome"),
    [
        (1, 2, "Auf {1>Start<1} drücken.", "tags broken"),
        (1, 2, "Auf {1>Start{2} drücken.", "tags broken"),
        (1, 2, "Auf <1}Start{1>{2} drücken.", "tags broken"),
        (1, 2, "Auf {1>Start<1}{2}{2} drücken.", "tags broken"),
        (1, 2, "Auf {1>Start<1}{2}{3} drücken.", "tags broken"),
        (1, 2, "{1><1}{2}", "target emptied"),
        (0, 2, " ", "target emptied"),
        (0, SOURCE, "Open it now.", "source changed"),
    ],
)
def test_a_faulty_row_is_left_and_listed(trip, row, column, text, outcome):
    table = trip.table()
    table.set(row, text, column)
    table.set(row, "Look at this.", COMMENT)
    assert trip.merge(table) == [(str(row + 1), outcome)]
    assert trip.result["changes"][0]["comment"] == "Look at this."
    assert trip.copy.read_bytes() == trip.job.read_bytes()


def test_work_done_in_the_cat_file_since_the_export_is_never_undone(trip):
    table = trip.table()
    table.set(0, "Aufmachen.")
    table.set(3, "Abwarten: {1}")
    later = [
        ("Open it.", "Neu."),
        UNITS[1],
        ("Shut it.", "Neu."),
        ("Wait {1} days.", "Abwarten: {1}"),
    ]
    write_job(trip.job, later)
    assert trip.merge(table) == [("1", "changed since export")]
    assert trip.copy.read_bytes() == trip.job.read_bytes()


def test_a_locked_row_takes_only_comments(trip, samples):
    trip.job = samples / "merge/kettle.docx.sdlxliff"
    table, other = trip.table(), trip.table()
    table.set(7, "Typ WK-200")
    other.set(7, "Typ?", COMMENT)
    assert (trip.merge(table), trip.merge(other)) == ([("8", "locked")], [("8", "commented")])


def test_several_reviewers(trip):
    first, second = trip.table(), trip.table()
    for table, texts in ((first, ("Auf.", "Zu.")), (second, ("Auf.", "Zumachen."))):
        table.set(0, texts[0])
        table.set(2, texts[1])
    second.set(3, "{1} Tage.")
    first.note(3, "Too long?", "Ana")
    assert trip.merge(first, second) == [
        ("3", "reviewers disagree"),
        ("1", "changed"),
        ("4", "changed"),
    ]
    assert [row["after"] for row in trip.result["changes"][:2]] == ["Zu.", "Zumachen."]
    assert trip.column("target")[::2] == ["Auf.", "Schließen."]
    assert trip.column("comments") == [None, None, None, "Too long?"]
    assert '<note from="Ana">' in trip.copy.read_text("utf-8")


def test_sorted_and_filtered_rows(trip):
    table = trip.table()
    table.set(0, "Auf.")
    table.set(2, "Zu.")
    table.keep([2, 0])
    assert trip.merge(table) == [("1", "changed"), ("3", "changed")]
    assert trip.column("target")[::2] == ["Auf.", "Zu."]


def test_accents_that_are_composed_differently_are_no_change(trip):
    table = trip.table()
    table.set(0, "O\u0308ffnen.")
    assert trip.merge(table) == []


def test_merging_twice_changes_nothing_more(trip):
    table = trip.table()
    table.set(0, "Auf.")
    table.set(0, "Shorter.\nAnd clearer.", COMMENT)
    assert trip.merge(table) == [("1", "changed")]
    shutil.copy(trip.copy, trip.job)
    assert trip.merge(table) == []


def test_each_row_finds_its_own_file_and_language(trip):
    trip.job = trip.folder / "job"
    for name, language in (("a", "de"), ("b", "de"), ("c", "fr")):
        units = [("Open it.", "Offen"), (f"File {name}.", name)]
        write_job(trip.job / f"{name}.xlf", units, language, "file.ext")
    table = trip.table()
    table.set(2, "Auf.")
    assert trip.merge(table) == [("1", "changed")]
    assert [row["changed"] for row in trip.result["files"]] == [0, 1, 0]
    trip.job = trip.job / "a.xlf"
    assert trip.merge(table) == [("1", "not found")]
    assert "4 of its 6 rows" in trip.result.warnings[0]


def test_a_renamed_file_is_found_but_one_of_two_copies_is_not_guessed(word):
    table = word.table()
    table.set(0, "Auf.")
    word.job = write_job(word.folder / "in/renamed.xlf")
    assert word.merge(table) == [("1", "changed")]
    word.job = write_job(word.folder / "in/copy.xlf").parent
    assert word.merge(table) == [("1", "fits several files")]


def test_a_package_comes_back_as_a_package(trip):
    with zipfile.ZipFile(trip.folder / "job.zip", "w") as archive:
        archive.write(trip.job, "de/job.xlf")
        archive.writestr("notes.bin", b"\0\1")
    trip.job = trip.folder / "job.zip"
    table = trip.table()
    table.set(0, "Auf.")
    assert trip.merge(table) == [("1", "changed")]
    assert trip.column("target")[0] == "Auf."
    assert zipfile.ZipFile(trip.copy).read("notes.bin") == b"\0\1"


def test_no_path_of_the_disk_is_written(trip):
    trip.table()
    with zipfile.ZipFile(trip.folder / f"review.{trip.kind}") as archive:
        written = b"".join(map(archive.read, archive.namelist())).decode()
    assert "Users" not in written and trip.folder.name not in written


def test_equal_tags_can_change_places(word):
    images = '<x id="1" ctype="image"/> ', '<x id="2" ctype="image"/> '
    write_job(word.job, [("".join(images) + "a", "".join(images) + "b")])
    table = word.table()
    table.set(0, "{2} {1} c")
    assert word.merge(table) == [("1", "changed")]
    assert word.target_xml(0) == images[1] + images[0] + "c"


def test_marks_stay_on_their_words(word):
    term = '<mrk mtype="term">Deckel</mrk>'
    write_job(word.job, [('Shut <g id="1">the lid</g>.', f'Den <g id="1">{term} zu</g>machen.')])
    table = word.table()
    table.set(0, "Bitte den roten {1>Deckel<1} schließen.")
    word.merge(table)
    assert word.target_xml(0) == f'Bitte den roten <g id="1">{term}</g> schließen.'


def test_markers_in_right_to_left_text(trip):
    write_job(trip.job, [(UNITS[1][0], 'افتح <g id="1">Start</g><x id="2"/>')], "ar")
    table = trip.table()
    table.set(0, table.get(0) + " الآن")
    assert trip.merge(table) == [("1", "changed")]
    assert trip.target_xml(0) == 'افتح <g id="1">Start</g><x id="2"/> الآن'


def test_html_that_a_file_holds_as_text_stays_text(word):
    write_job(word.job, [("Press &lt;b&gt;Go&lt;/b&gt;", "&lt;b&gt;Los&lt;/b&gt;&lt;br&gt;")])
    word.job.write_text(word.job.read_text("utf-8").replace("plaintext", "html"), "utf-8")
    table = word.table()
    table.set(0, "Auf " + table.get(0))
    assert word.merge(table) == [("1", "changed")]
    assert word.target_xml(0) == "Auf &lt;b&gt;Los&lt;/b&gt;&lt;br&gt;"


def test_missing_tags_of_the_source_can_be_put_back(word):
    write_job(word.job, [(UNITS[1][0], "Start drücken.")])
    table = word.table()
    table.set(0, "Auf {1>Start<1}{2} drücken.")
    assert word.merge(table) == [("1", "changed")]
    assert word.target_xml(0) == TAGGED


def test_what_word_tracks_is_accepted(word):
    table = word.table()
    paragraph = table.cell(0, 2).find(W + "p")
    table.tracked(paragraph, "moveFrom", "Ana").append(run(" fort"))
    table.tracked(table.tracked(paragraph, "ins", "Ana"), "del", "Bo").append(run("x", "delText"))
    etree.SubElement(paragraph, W + "hyperlink").append(run(" Jetzt"))
    mark = etree.SubElement(paragraph.find(W + "pPr"), W + "rPr")
    table.tracked(mark, "del", "Bo")
    paragraph.addnext(second := etree.Element(W + "p"))
    table.tracked(second, "moveTo", "Ana").append(run(" fort."))
    assert word.merge(table) == [("1", "changed")]
    assert word.column("target")[0] == "Öffnen. Jetzt fort."
    assert word.result["changes"][0]["reviewer"] == "Ana, Bo"


def test_words_that_are_struck_through_by_hand_are_not_merged(trip):
    from openpyxl.cell.rich_text import CellRichText, TextBlock
    from openpyxl.cell.text import InlineFont

    table = trip.table()
    if isinstance(table, Word):
        etree.SubElement(look := etree.Element(W + "rPr"), W + "strike")
        table.append(0, " Auf.")
        table.cell(0, 2).find(f"{W}p/{W}r").insert(0, look)
    else:
        table.cell(0, 2).value = CellRichText(TextBlock(InlineFont(strike=True), "Öffnen."), "Auf.")
    assert trip.merge(table) == [("1", "struck through")]


@pytest.mark.parametrize("is_moved", [False, True])
def test_cells_that_became_numbers_or_are_struck_as_a_whole_are_not_merged(tmp_path, is_moved):
    from datetime import date

    from openpyxl import load_workbook
    from openpyxl.styles import Font

    olds = ["007", "1/2", "TRUE", "=1+1", "12", "Weg damit.", "Alt."]
    write_job(job := tmp_path / "job.xlf", [(f"Row {n}", old) for n, old in enumerate(olds)])
    xliffeval.convert(job, review := tmp_path / "review.xlsx", to="review")
    sheet = (book := load_workbook(review)).active
    for row, value in enumerate([7, date(2026, 1, 2), False, "=1+1", 12, "Weg damit.", "008"], 2):
        sheet.cell(row, 3).value = value
    sheet.cell(7, 3).font = sheet.cell(8, 2).font = Font(strike=True)
    if is_moved:
        sheet.insert_cols(1, 2)
        sheet.insert_rows(1, 3)
        book.create_sheet("Empty", 0)
    book.save(review)
    changes = xliffeval.merge(job, tmp_path / "out", edits=review)["changes"]
    assert [(row["id"], row["outcome"]) for row in changes] == [
        *((id, "not text") for id in "1234"),
        ("6", "struck through"),
        ("7", "changed"),
    ]


PIECES = ["a", " ", "\n", "\t", "\u00a0", "\u00ad", "=1+1", "_x0041_", "<r>", "</r>", "&", "{1}"]
PIECES += ["<2}", "שלום", "😀", "NA", "007", "\r", "\u2028"]
texts = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


@pytest.mark.parametrize("kind", ["docx", "xlsx"])
@settings(max_examples=12)
@given(olds=st.lists(texts, min_size=8, max_size=8))
def test_any_text_survives_the_trip(tmp_path_factory, kind, olds):
    trip = Trip(tmp_path_factory.mktemp("trip"), kind)
    olds = [old if old.strip() else "x" + old for old in olds]
    spelled = (o.replace("&", "&amp;").replace("<", "&lt;").replace("\r", "&#13;") for o in olds)
    write_job(trip.job, [(text, text) for text in spelled])
    table = trip.table()
    untouched = xliffeval.merge(trip.job, trip.folder / "out", edits=trip.folder / f"review.{kind}")
    assert untouched["changes"] == []
    if kind == "docx":
        for row in range(len(olds)):
            table.append(row, "z", by="Ana")
        trip.merge(table)
        assert trip.column("target") == [old + "z" for old in olds]


def test_nothing_is_written_if_anything_cannot_be_used(word, samples):
    word.table()
    review, out = word.folder / "review.docx", word.folder / "out"
    (cut := word.folder / "cut.docx").write_bytes(review.read_bytes()[:900])
    for job, edits, cause in [
        (word.job, [review, cut], "cut.docx: it is cut short or damaged"),
        (word.job, samples / "formats/segments.xlsx", "no review table with ids"),
        (word.job, samples / "merge/reviewed.docx", "none of its rows is in these CAT files"),
        (samples / "formats/memory.tmx", review, "corrections go back only into XLIFF"),
        (word.job, word.folder / "absent.docx", "absent.docx"),
    ]:
        with pytest.raises(xliffeval.InputError, match=cause):
            xliffeval.merge(job, out, edits=edits)
    assert not out.exists()
    with pytest.raises(xliffeval.UsageError, match="one of the inputs"):
        xliffeval.merge(word.job, word.folder, edits=review)


def test_several_tables_after_one_flag_and_other_jobs_tables_in_a_folder(word, samples, cli):
    first, second = word.table(), word.table()
    first.set(0, "Auf.")
    second.set(2, "Zu.")
    edits = [first.save(word.folder / "a.docx"), second.save(word.folder / "b.docx")]
    done = cli("merge", word.job, "--edits", *edits, "--json")
    assert [row["id"] for row in json.loads(done.stdout)["changes"]] == ["1", "3"]
    shutil.copy(samples / "merge/reviewed.docx", word.folder)
    result = xliffeval.merge(word.job, "merged", edits=word.folder / "*.docx")
    assert len(result["changes"]) == 2
    assert "reviewed.docx: none of its rows" in result.warnings[0]


def test_what_is_typed_where_it_is_not_read_is_named(trip):
    table = trip.table()
    if isinstance(table, Word):
        for row, text in ((table.rows[0].getprevious(), "Better"), (table.rows[0], "Auf.")):
            etree.SubElement(etree.SubElement(row, W + "tc"), W + "p").append(run(text))
        table.note(0, "All too formal.", "Ana")
        table.root.find(f"{W}body/{W}p").append(table.cell(0, 2).findall(f"{W}p/{W}r")[-1])
    else:
        table.set(-1, "Better", 6)
        table.set(0, "Auf.", 6)
    assert trip.merge(table) == []
    assert "not what was typed under “Better”" in trip.result.warnings[0]
    assert trip.kind == "xlsx" or "All too formal." in trip.result.warnings[1]


def test_a_text_that_the_file_would_read_differently_is_left_out(word):
    write_job(word.job, [("Go &lt;b&gt;on&lt;/b&gt;", "&lt;b&gt;Los&lt;/b&gt;"), UNITS[0]])
    word.job.write_text(word.job.read_text("utf-8").replace("plaintext", "html"), "utf-8")
    table = word.table()
    table.set(0, table.get(0) + "<i>")
    table.set(1, "Auf.")
    assert word.merge(table) == [("1", "cannot be written"), ("2", "changed")]
    assert word.target_xml(0) == "&lt;b&gt;Los&lt;/b&gt;"


def test_one_folder_can_hold_the_job_the_tables_and_the_copies(word):
    table = word.table()
    table.set(0, "Auf.")
    table.save(word.folder / "review.docx")
    for _ in range(2):
        result = xliffeval.merge(word.folder, word.folder / "out", edits=word.folder / "*.docx")
        assert [row["changed"] for row in result["files"]] == [1]


def test_a_target_column_that_slipped_changes_nothing(trip):
    write_job(trip.job, [(f"Step {n}.", f"Schritt {n}.") for n in range(6)])
    table = trip.table()
    for row in range(4):
        table.set(row, f"Schritt {row + 1}.")
    table.set(4, "Schritt 0.")
    table.set(5, "Letzter Schritt.")
    assert trip.merge(table) == [
        *((id, "another row's target") for id in "12345"),
        ("6", "changed"),
    ]

    table = trip.table()
    table.set(0, "Schritt 1.")
    table.set(1, "Schritt 0.")
    assert trip.merge(table) == [("1", "changed"), ("2", "changed")]


def test_words_with_a_double_strike_are_not_taken(word):
    table, struck = word.table(), run(" Weg")
    struck.insert(0, look := etree.Element(W + "rPr"))
    etree.SubElement(look, W + "dstrike")
    table.cell(0, 2).find(W + "p").append(struck)
    assert word.merge(table) == [("1", "struck through")]
