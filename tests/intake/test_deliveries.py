"""Folders, wildcards and packages: what counts as a delivery, and how often."""

import csv
import io
import random
import shutil
import zipfile

import pytest

import xliffeval
from tests.memoq_files import document, unit, write
from xliffeval import InputError
from xliffeval.bands import PROBABLE


def job(translator="a", target="Los", name="manual.docx"):
    units = [
        unit(1, "Go now", target, 4, translator, suggestion="Geh"),
        unit(2, "Stop", "Halt", 3, translator),
    ]
    return document(units, name)


def left_out(result):
    (finding,) = (each for each in result.findings if each.kind == "left-out")
    return finding


def packed(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


TMX = (
    '<tmx version="1.4"><header srclang="en"/><body><tu><tuv xml:lang="en"><seg>Old</seg></tuv>'
    '<tuv xml:lang="de"><seg>Alt</seg></tuv></tu></body></tmx>'
)


def test_nested_packages_are_read_by_content_without_side_files(tmp_path):
    inner = {"document.mqxliff": job(), "Versions\\0001\\document.mqxliff": job(target="Alt")}
    back = {"one.bin": packed(inner), "tm.tmx": TMX, "Reference/old.xlf": job(name="old")}
    (tmp_path / "all.dat").write_bytes(packed({"x.mqback": packed(back), "note.pdf": "%PDF"}))
    table = xliffeval.read(tmp_path / "all.dat", base=tmp_path)
    assert table["target"].to_list() == ["Los", "Halt"]
    assert table["file"][0] == "all.dat/x.mqback/one.bin/document.mqxliff"


def test_a_trados_project_names_its_side_files_and_assignee(tmp_path):
    def file(role, *copies):
        languages = "".join(
            f'<LanguageFile LanguageCode="{code}"><FileVersions>'
            + "".join(
                f'<FileVersion VersionNumber="{n}" PhysicalPath="{p}"/>'
                for n, p in enumerate(paths, 1)
            )
            + "</FileVersions></LanguageFile>"
            for code, *paths in copies
        )
        return (
            f'<ProjectFile Role="{role}"><LanguageFiles>{languages}</LanguageFiles></ProjectFile>'
        )

    project = (
        '<PackageProject><LanguageDirection SourceLanguageCode="en"/><ProjectFiles>'
        + file("Translatable", ("en", "en\\a.xlf"), ("de", "de\\a.v1.xlf", "de\\a.xlf"))
        + file("Reference", ("de", "de\\style.xlf"))
        + '</ProjectFiles><ManualTask AssignedTo="vendor-1"/></PackageProject>'
    )
    members = {
        name: job(target=name) for name in ("en/a.xlf", "de/a.v1.xlf", "de/a.xlf", "de/style.xlf")
    }
    (tmp_path / "p.sdlrpx").write_bytes(packed({**members, "p.sdlproj": project}))
    rows = xliffeval.analyze(tmp_path / "p.sdlrpx").working
    assert rows.select("target", "_assignee").rows() == [
        ("de/a.xlf", "vendor-1"),
        ("Halt", "vendor-1"),
    ]


def test_a_copy_counts_once_and_each_translators_version_counts(tmp_path):
    for number in range(10):
        (tmp_path / f"{number}.mqxliff").write_text(job(f"t{number}"))
    (tmp_path / "again.mqxlz").write_bytes(packed({"document.mqxliff": job("t3")}))
    result = xliffeval.analyze([tmp_path, tmp_path / "*.mqxliff", tmp_path / "1.mqxliff"])
    assert [row["segments"] for row in result["bands"]] == [10, 10]
    assert "Counted once, in the other file" in left_out(result)


def test_identical_files_count_twice_only_as_two_jobs(tmp_path):
    for name in ("a", "b", "copy of a"):
        (tmp_path / f"{name}.mqxliff").write_text(job(""))
    (tmp_path / "labels.csv").write_text("file,translator,job\na.mqxliff,A,1\nb.mqxliff,B,2\n")
    rows = xliffeval.analyze(tmp_path, labels=tmp_path / "labels.csv").segments
    assert rows["translator"].to_list() == ["A", "A", "B", "B"]


def test_equal_word_counts_of_two_vendors_or_files_are_no_copies(tmp_path):
    (tmp_path / "a.csv").write_text("file,vendor,origin,words\na,x,mt,100\nb,x,mt,100\n")
    (tmp_path / "b.csv").write_text("file,vendor,origin,words\nc,y,mt,100\n")
    assert xliffeval.read(tmp_path / "a.csv").height == 2
    assert xliffeval.read(tmp_path)["file"].to_list() == ["a", "b", "c"]


def test_the_file_as_sent_out_beside_its_delivery_is_not_billed_again(tmp_path):
    exact = unit(1, "Hello", "Hallo", 0, "pm", suggestion="Hallo", match=100)
    write(tmp_path / "out.mqxliff", [exact, unit(2, "Stop")])
    write(tmp_path / "back.mqxliff", [exact, unit(2, "Stop", "Halt", 3, "a")])
    result = xliffeval.analyze(tmp_path, base=tmp_path)
    assert result.segments["file"].to_list() == ["back.mqxliff"] * 2
    assert "sent out, and left out: out.mqxliff (2 words, see back.mqxliff)" in left_out(result)


def test_tms_glossaries_and_our_own_exports_beside_deliveries_do_not_count(tmp_path):
    (tmp_path / "job.mqxliff").write_text(job())
    (tmp_path / "tm.tmx").write_text(TMX)
    (tmp_path / "glossary.csv").write_text("source,target\ngate,Tor\n")
    (tmp_path / "times.csv").write_text("origin,words,seconds\nmt,5,9\n")
    for _ in range(2):
        result = xliffeval.analyze(tmp_path)
        assert result.segments.height == 3
        xliffeval.save(result, tmp_path / "rows.csv")
    assert xliffeval.analyze([tmp_path, tmp_path / "tm.tmx"]).segments.height == 4


@pytest.mark.parametrize("memory", [TMX[:-20], TMX + " " * 2**22], ids=["damaged", "large"])
def test_a_tm_is_left_unread_unless_it_is_all_there_is(tmp_path, memory):
    (tmp_path / "job.mqxliff").write_text(job())
    (tmp_path / "tm.tmx").write_text(memory)
    result = xliffeval.analyze(tmp_path, base=tmp_path)
    assert (result.failures, result["files"][1]["role"]) == ([], "TM")
    (tmp_path / "job.mqxliff").unlink()
    if memory.startswith(TMX):
        assert xliffeval.read(tmp_path)["target"].to_list() == ["Alt"]
    else:
        with pytest.raises(InputError, match=r"tm\.tmx"):
            xliffeval.read(tmp_path)


def test_brackets_in_a_wildcard_are_part_of_the_name(tmp_path):
    write(tmp_path / "[final] ü" / "a.mqxliff", [unit(1, "Go", "Los")])
    assert xliffeval.read(tmp_path / "[final] ü" / "*.mqxliff").height == 1


def encrypted():
    data = bytearray(packed({"a.mqxliff": job()}))
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


def nested(depth):
    return packed({"a.zip": nested(depth - 1)}) if depth else job().encode()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mqxliff", lambda: b"", "empty"),
        ("a.mqxliff", lambda: job().encode()[:-200], "line"),
        ("a.mqxlz", lambda: packed({"a.mqxliff": job()})[:-30], "cut short"),
        ("a.zip", encrypted, "password-protected"),
        ("a.sdlxliff", lambda: b"%PDF-1.7", "no format"),
        ("a.zip", lambda: packed({"a.xlf": b" " * 2**26 + b" "}), "zip bomb"),
        ("a.zip", lambda: nested(6), "nested over 5 deep"),
    ],
)
def test_a_bad_file_is_named_with_its_cause_and_the_batch_goes_on(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content())
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        xliffeval.read(tmp_path / name)
    (tmp_path / "good.mqxliff").write_text(job())
    result = xliffeval.analyze(tmp_path)
    assert result.segments.height == 2
    assert [name in failure for failure in result.failures] == [True]


def test_damaged_packages_end_in_rows_or_a_message(tmp_path):
    chance, sound = (
        random.Random(1),
        packed({"a.mqxlz": packed({"d.mqxliff": job()}), "b.xlf": job()}),
    )
    for _ in range(150):
        data = bytearray(sound)
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        (tmp_path / "a.zip").write_bytes(data)
        try:
            assert set(xliffeval.analyze(tmp_path / "a.zip").segments["target"]) == {"Los", "Halt"}
        except InputError as error:
            assert "a.zip" in str(error)


@pytest.mark.filterwarnings("ignore")
def test_every_corpus_file_gives_its_counts(shared):
    with (shared / "corpus/manifest.tsv").open(encoding="utf-8") as lines:
        entries = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    pairs = {"tmx/multilingual.tmx": ("en", "de"), "tmx/kit-2C.tmx": (None, "fr")}
    for entry in entries:
        if entry["file"].startswith("memoq-reports"):
            continue
        source, target = pairs.get(entry["file"], (None, None))
        rows = xliffeval.read(
            shared / "corpus" / entry["file"], source_lang=source, target_lang=target
        )
        seconds = rows["seconds"].fill_null(0) + rows["review_seconds"].fill_null(0)
        ours = {
            "segments": rows.height,
            "timed": (seconds > 0).sum(),
            "seconds": seconds.sum(),
            "mt": (rows["origin"] == "mt").sum(),
        }
        for name, count in ours.items():
            if entry[name]:
                assert count == pytest.approx(float(entry[name]), abs=0.001), (entry["file"], name)


def test_languages_choose_within_a_folder(tmp_path, samples):
    shutil.copy(samples / "study/translator-a.mqxliff", tmp_path)
    write(tmp_path / "de.mqxliff", [unit(1, "Go", "Los")], target_lang="DE_at")
    assert xliffeval.analyze(tmp_path, target_lang="de").segments["target_lang"].to_list() == [
        "de-AT"
    ]


def test_equal_word_counts_are_a_copy_under_the_same_name_and_held_under_another(tmp_path):
    for name in ("jan.csv", "feb.csv", "old/jan.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("vendor,origin,words\nx,mt,100\n")
    rows = xliffeval.analyze(tmp_path, base=tmp_path).segments
    assert rows.select("file", "excluded").rows() == [("feb.csv", PROBABLE), ("jan.csv", "untimed")]


def test_tables_of_times_that_are_equally_long_are_no_versions_of_each_other(tmp_path):
    for name, status in (("jan", "confirmed"), ("feb", "untranslated"), ("mar", "reviewed")):
        (tmp_path / f"{name}.csv").write_text(f"translator,words,seconds,status\na,5,9,{status}\n")
    result = xliffeval.analyze(tmp_path)
    assert (result.segments.height, result.warnings) == (3, [])


def test_two_engines_against_one_reference_both_count(tmp_path):
    for name, output in (("alpha", "a b"), ("beta", "a c")):
        (tmp_path / f"{name}.csv").write_text(f"source,suggestion,target\ns,{output},a b\n")
    assert xliffeval.read(tmp_path, scored=True)["ter"].to_list() == [0, 50]


def test_each_translators_earlier_state_is_left_out(tmp_path):
    for who in "ab":
        first = unit(1, "Go", f"Los {who}", 4, who)
        write(tmp_path / f"{who}-half.mqxliff", [first, unit(2, "Stop")])
        write(tmp_path / f"{who}.mqxliff", [first, unit(2, "Stop", "Halt", 3, who)])
    rows = xliffeval.analyze(tmp_path, base=tmp_path).segments
    assert rows["file"].to_list() == ["a.mqxliff"] * 2 + ["b.mqxliff"] * 2


@pytest.mark.parametrize("typed", ["", "*", "**", "**/*.mqxliff"])
def test_wildcards_pass_over_what_folders_do_and_reference_files_are_named(tmp_path, typed):
    for name in ("document", "Versions/0001/document", "References/old", "~$job"):
        write(tmp_path / f"{name}.mqxliff", [unit(1, "Go", name)])
    result = xliffeval.analyze(tmp_path / typed)
    assert result.segments["target"].to_list() == ["document"]
    assert "References/old.mqxliff (1 word)" in left_out(result)
    assert xliffeval.analyze([tmp_path / typed, tmp_path / "References"]).segments.height == 2


def trados_projects():
    members = {}
    for vendor in ("one", "two"):
        copies = "".join(
            f'<LanguageFile LanguageCode="{code}"><FileVersion VersionNumber="1" '
            f'PhysicalPath="{code}\\References\\a.sdlxliff"/></LanguageFile>'
            for code in ("en", "de")
        )
        members[f"{vendor}/p.sdlproj"] = (
            '<Project><LanguageDirection SourceLanguageCode="en"/>'
            f'<ProjectFile>{copies}</ProjectFile><ManualTask AssignedTo="{vendor}"/></Project>'
        )
        for code in ("en", "de"):
            members[f"{vendor}/{code}/References/a.sdlxliff"] = job(vendor, f"{code} {vendor}")
    return packed(members)


def test_each_trados_project_speaks_for_its_own_files_packed_or_not(tmp_path):
    (tmp_path / "all.zip").write_bytes(trados_projects())
    rows = xliffeval.analyze(tmp_path / "all.zip").working.filter(id="1")
    assert rows.select("target", "_assignee").rows() == [("de one", "one"), ("de two", "two")]
    shutil.unpack_archive(tmp_path / "all.zip", tmp_path / "all")
    assert xliffeval.read(tmp_path / "all").filter(id="1")["target"].equals(rows["target"])


def test_inputs_that_are_no_paths_are_refused(samples):
    for inputs in ("", xliffeval.read(samples / "formats/segments.csv", labels=None, mt_from=None)):
        with pytest.raises(xliffeval.UsageError):
            xliffeval.analyze(inputs)
