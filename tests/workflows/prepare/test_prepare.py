import random
import re
import shutil
import warnings
import zipfile

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import xliffeval
from tests import memoq_files
from tests.cat_files import write_job, write_tm
from xliffeval.errors import InputError, UsageError
from xliffeval.workflows.prepare.design import split


def sentences(count, seed=0):
    chance = random.Random(seed)
    return [
        " ".join(f"w{chance.randrange(10**6)}" for _ in range(chance.randint(3, 25)))
        for _ in range(count)
    ]


def lines(path, texts):
    path.write_text("".join(f"{text}\n" for text in texts), "utf-8")
    return path


def sent(folder):
    """File by file: together, they would be taken for copies of one unfinished job."""
    files = sorted(path for path in folder.glob("*/*") if path.is_file())
    with warnings.catch_warnings(action="ignore"):
        tables = [xliffeval.read(path, labels=folder / "labels.csv") for path in files]
    return pl.concat(tables, how="diagonal_relaxed")


@pytest.fixture(scope="module")
def sample(samples, tmp_path_factory):
    job, folder = samples / "job", tmp_path_factory.mktemp("sample")
    engines = [job / "alpha.txt", job / "beta.txt"]
    result = xliffeval.prepare(job / "pump.xlf", folder, tm=job / "garden.tmx", mt=engines)
    return result, sent(folder)


def test_repetitions_and_internal_fuzzies_are_locked_and_excluded(sample):
    result, rows = sample
    dropped = rows.filter(translator="translator-1").drop_nulls("exclude")
    assert dropped.select("id", "exclude", "locked", "target").rows() == [
        ("11", "internal fuzzy", True, None),
        ("25", "repetition", True, None),
        ("35", "repetition", True, None),
    ]
    assert [row["segments"] for row in result["excluded"]] == [1, 2]


def test_every_no_match_is_done_once_in_each_condition(sample, samples):
    rows = sample[1].filter(pl.col("origin").is_in(["mt", "scratch"]), ~pl.col("locked"))
    conditions = rows.group_by("id").agg(pl.col("engine").fill_null("none").sort())["engine"]
    assert conditions.to_list() == [["alpha", "beta", "none"]] * 29
    assert rows.filter(origin="scratch")["target"].count() == 0
    for engine in ("alpha", "beta"):
        output = (samples / f"job/{engine}.txt").read_text("utf-8").splitlines()
        for id, target in rows.filter(engine=engine).select("id", "target").rows():
            assert target == output[int(id) - 1].replace("<b>", "{1}").replace("</b>", "{2}")


def test_tm_matches_are_the_same_for_all(sample):
    rows = sample[1].filter(id="15")
    expected = ("tm", 100, "Halten Sie {1}Start{2} drei Sekunden lang gedrückt.")
    assert rows.select("origin", "match", "target").rows() == [expected] * 3


@given(
    st.lists(st.lists(st.integers(1, 60), min_size=4, max_size=40), min_size=1, max_size=3),
    st.integers(2, 4),
)
def test_each_document_is_split_evenly(documents, arms):
    rows = [(str(name), float(words)) for name, sizes in enumerate(documents) for words in sizes]
    job = pl.DataFrame(rows, ["document", "words"], orient="row")
    job = job.with_columns(file=0, target_lang=0, _dropped=None, match=None)
    for part in split(job, arms, 1).partition_by("document"):
        assert np.ptp(np.bincount(part["_arm"], minlength=arms)) <= 1
        assert np.ptp(np.bincount(part["_arm"], part["words"], arms)) <= part["words"].max()


def test_the_seed_decides_the_split(tmp_path):
    job = write_job(tmp_path / "job.xlf", sentences(40))
    mt = lines(tmp_path / "mt.txt", sentences(40, 1))
    written = []
    for run, seed in enumerate((5, 5, 6)):
        xliffeval.prepare(job, tmp_path / str(run), mt=mt, seed=seed, translators="a")
        written.append((tmp_path / f"{run}/a/a_job.xlf").read_bytes())
    assert written[0] == written[1] != written[2]


def test_labels_tell_files_and_documents_with_the_same_ids_apart(tmp_path):
    for number, folder in enumerate(("x", "y")):
        write_job(
            tmp_path / f"job/{folder}/job.xlf", sentences(6, number), sentences(6, number + 2)
        )
    mt, out = lines(tmp_path / "mt.txt", sentences(24, 9)), tmp_path / "out"
    xliffeval.prepare(tmp_path / "job", out, mt=mt, translators="ann,anna")
    (out / "back").mkdir()
    for file in list(out.glob("*/*.xlf")):
        shutil.move(file, out / "back")
    rows = sent(out)
    assert rows.height == 48
    assert rows["origin"].to_list() == ["mt" if text else "scratch" for text in rows["target"]]
    assert all(f"/{name}_" in file for file, name in rows.select("file", "translator").rows())


def test_labels_find_a_file_under_its_old_name_in_the_translators_folder(tmp_path):
    job, out = write_job(tmp_path / "job.xlf", sentences(4)), tmp_path / "out"
    xliffeval.prepare(job, out, mt=lines(tmp_path / "mt.txt", "abcd"), translators="ann")
    (out / "ann/ann_job.xlf").rename(out / "ann/job.xlf")
    assert sent(out)["translator"].to_list() == ["ann"] * 4


def test_bilingual_output_is_matched_by_source_and_may_be_partial(tmp_path):
    sources = [f"<b>{text}</b>" for text in sentences(6)]
    job = write_job(tmp_path / "job.xlf", sources)
    tmx = write_tm(tmp_path / "mt.tmx", *((s, s.replace("w", "m")) for s in sources[:0:-1]))
    table = lines(
        tmp_path / "t.csv", ["source,target", *(f"{s},{s.replace('w', 'm')}" for s in sources)]
    )
    result = xliffeval.prepare(job, tmp_path / "out", mt=[tmx, f"other={table}"])
    assert [(row["reason"], row["segments"]) for row in result["excluded"]] == [("no MT output", 1)]
    rows = sent(tmp_path / "out").filter(origin="mt")
    assert sorted(rows["engine"]) == ["mt"] * 5 + ["other"] * 5
    assert rows["target"].to_list() == [source.replace("w", "m") for source in rows["source"]]


def test_a_pretranslated_job_brings_its_own_mt_and_matches(tmp_path):
    a, b, c, d = sentences(4)
    raw = {"suggestion": "Maschine", "status": "MachineTranslated"}
    units = [
        *(memoq_files.unit(n, text, "Maschine", **raw) for n, text in enumerate([a, b, a])),
        memoq_files.unit(3, c, "Treffer", suggestion="Treffer", match=80, status="PreTranslated"),
        memoq_files.unit(4, d, "Fertig", 12, "somebody"),
    ]
    job = memoq_files.write(tmp_path / "job.mqxliff", units)
    xliffeval.prepare(job, tmp_path / "out", translators=1)
    rows = sent(tmp_path / "out")
    assert set(rows[:2].select("suggestion", "target").rows()) == {("Maschine",) * 2, (None, None)}
    assert rows[2:].select("target", "match", "exclude").rows() == [
        (None, None, "repetition"),
        ("Treffer", 80, None),
        ("Fertig", None, "already worked on"),
    ]


def test_typed_drafts_stay_and_are_named(tmp_path):
    a, b, c, d, e = sentences(5)
    units = [
        memoq_files.unit(1, a, "Maschine", suggestion="Maschine", status="MachineTranslated"),
        memoq_files.unit(2, b, "Maschine", suggestion="Maschine", status="MachineTranslated"),
        memoq_files.unit(3, c, "Von Hand", status="PartiallyEdited"),
        memoq_files.unit(4, d, "Verbessert", suggestion="Maschine", status="PartiallyEdited"),
        memoq_files.unit(5, e, "Woher?", status="NotStarted"),
    ]
    job = memoq_files.write(tmp_path / "job.mqxliff", units)
    result = xliffeval.prepare(job, tmp_path / "out", translators=1)
    assert sent(tmp_path / "out")[2:].select("target", "exclude").rows() == [
        ("Von Hand", "typed draft"),
        ("Verbessert", "typed draft"),
        ("Woher?", "typed draft"),
    ]
    assert any("3 drafts that somebody may have typed" in said for said in result.warnings)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_trados_comments_stay_on_the_rows_that_are_filled(shared, tmp_path):
    data = (shared / "corpus/sdlxliff/tracked-comments.sdlxliff").read_bytes()
    drafts = re.sub(rb'(<sdl:seg id="\d+")[^>]*?(/?>)', rb'\1 conf="Draft" origin="mt"\2', data)
    (job := tmp_path / "job.sdlxliff").write_bytes(
        re.sub(rb'mtype="x-sdl-(add|delet)ed"', b'mtype="x-"', drafts)
    )
    before = xliffeval.read(job)
    mt = lines(tmp_path / "mt.txt", ["Neu"] * before.height)
    xliffeval.prepare(job, tmp_path / "out", mt=mt, translators=1)
    after = sent(tmp_path / "out")
    assert set(after.drop_nulls("comments")["target"]) == {"Neu", None}
    assert after["comments"].to_list() == before["comments"].to_list()


def test_a_table_becomes_xliff(tmp_path):
    job = lines(tmp_path / "job.csv", ["id,source,target", *(f"1,{s},Alt" for s in sentences(4))])
    mt = lines(tmp_path / "mt.txt", "abcd")
    xliffeval.prepare(job, tmp_path / "out", mt=mt, source_lang="en", target_lang="de")
    rows = sent(tmp_path / "out")
    assert sorted(rows.drop_nulls("target").select("id", "target").rows()) == list(
        zip("1234", "abcd", strict=True)
    )
    assert rows["file"][0].endswith("translator-1/translator-1_job.csv.xlf")


def test_a_package_is_patched_and_found_again_under_another_extension(tmp_path):
    job = write_job(tmp_path / "job.xlf", sentences(4))
    with zipfile.ZipFile(tmp_path / "kit.zip", "w") as package:
        package.write(job, "de/job.xlf")
        package.writestr("notes.docx", b"notes")
    out = tmp_path / "out"
    xliffeval.prepare(
        tmp_path / "kit.zip", out, mt=lines(tmp_path / "m.txt", "abcd"), translators="a"
    )
    back = (out / "a/a_kit.zip").rename(out / "a/a_kit.sdlrpx")
    assert zipfile.ZipFile(back).read("notes.docx") == b"notes"
    assert sorted(sent(out)["origin"]) == ["mt", "mt", "scratch", "scratch"]


def test_refusals_name_the_cause_and_write_nothing(tmp_path):
    job, out = write_job(tmp_path / "job.xlf", sentences(4)), tmp_path / "out"
    mt = lines(tmp_path / "mt.txt", "abcd")
    for error, cause, options in [
        (InputError, "3 lines, but the job has 4", {"mt": lines(tmp_path / "short.txt", "abc")}),
        (InputError, "translates no segment", {"mt": write_tm(tmp_path / "x.tmx", ("A", "B"))}),
        (UsageError, "holds no MT", {}),
        (UsageError, "Two engines", {"mt": [f"x={mt}", f"x={mt}"]}),
        (UsageError, "folder's name", {"mt": mt, "translators": "../a"}),
        (UsageError, "twice", {"mt": mt, "translators": "ann,Ann"}),
        (UsageError, "from 1 to", {"mt": mt, "translators": 0}),
    ]:
        with pytest.raises(error, match=cause):
            xliffeval.prepare(job, out, **options)
    assert not out.exists()


def test_a_running_test_is_not_overwritten(cli, tmp_path):
    write_job(tmp_path / "job.xlf", sentences(4))
    lines(tmp_path / "mt.txt", "abcd")
    assert cli("prepare", "job.xlf", "--mt", "mt.txt").exit_code == 0
    work = lines(tmp_path / "prepared/translator-1/translator-1_job.xlf", ["work"])
    assert cli("prepare", "job.xlf", "--mt", "mt.txt").exit_code == 2
    assert work.read_text() == "work\n"


def without_translations(path):
    """Canonical XML of all but the targets, suggestions and segment states."""
    root = etree.parse(path).getroot()
    names = ("target", "alt-trans", "insertedmatch", "latest-trans-props", "seg-defs", "matches")
    etree.strip_elements(root, *(f"{{*}}{name}" for name in names), with_tail=False)
    states = ("status", "percent", "locked", "translate", "origin", "match", "engine", "score")
    for unit in root.iter("{*}trans-unit"):
        for child in unit:
            child.tail = None
        for name in unit.keys():  # noqa: SIM118
            if name.endswith((*states, "confirmed", "origin-detail")):
                del unit.attrib[name]
    return etree.canonicalize(root, rewrite_prefixes=True)


def check_patched_copy(job, tmp_path):
    before = xliffeval.read(job)
    mt = lines(tmp_path / "mt.txt", (f"MT {row}" for row in range(before.height)))
    xliffeval.prepare(job, tmp_path / "out", mt=mt, translators="a")
    copy = tmp_path / f"out/a/a_{job.name}"
    assert without_translations(copy) == without_translations(job)
    after, labelled = xliffeval.read(copy), sent(tmp_path / "out")
    reasons = labelled.get_column("exclude", default=pl.Series([None] * after.height, dtype=str))
    in_test = reasons.is_null() & labelled["origin"].is_in(["mt", "scratch"])
    assert in_test.sum() >= 2
    for row in in_test.arg_true():
        text = f"MT {row}" if labelled["origin"][row] == "mt" else None
        assert after["target"][row] == after["suggestion"][row] == text
    left = reasons.is_in(["already worked on", "locked or excluded"]).fill_null(False)
    assert after.filter(left)["target"].equals(before.filter(left)["target"])


UNTRANSLATED = {
    "job.xlf": ("", '<trans-unit id="{n}" resname="r{n}"><source>{s}</source><note>N</note>'),
    "job.mqxliff": (
        'xmlns:mq="MQXliff"',
        '<trans-unit id="{n}" mq:status="NotStarted" mq:segmentguid="g{n}"><source>{s}</source>',
    ),
    "job.mxliff": (
        'xmlns:m="http://www.memsource.com/mxlf/2.0"',
        '<trans-unit id="{n}" m:confirmed="0" m:para-id="{n}"><source>{s}</source><target/>',
    ),
    "job.sdlxliff": (
        'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"',
        '<trans-unit id="u{n}"><source>{s}</source><seg-source><mrk mtype="seg" mid="{n}">{s}</mrk>'
        '</seg-source><sdl:seg-defs><sdl:seg id="{n}"/></sdl:seg-defs>',
    ),
}


@pytest.mark.parametrize("name", UNTRANSLATED)
def test_all_else_stays_equal_as_canonical_xml(name, tmp_path):
    namespace, unit = UNTRANSLATED[name]
    units = (unit.format(n=n, s=s) + "</trans-unit>" for n, s in enumerate(sentences(5) * 2, 1))
    job = tmp_path / name
    job.write_text(
        f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" {namespace}>'
        "<!--kept-->"
        '<file original="a.docx" source-language="en" target-language="de"><header><skl>'
        f"<internal-file>UEsD</internal-file></skl></header><body>{''.join(units)}</body>"
        "</file></xliff>"
    )
    check_patched_copy(job, tmp_path)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "name",
    ["memoq/mq12_docx.mqxliff", "mxliff/mt-unconfirmed.mxliff", "sdlxliff/mostly-empty.sdlxliff"],
)
def test_real_files_stay_equal_too(name, shared, tmp_path):
    check_patched_copy(shared / "corpus" / name, tmp_path)
