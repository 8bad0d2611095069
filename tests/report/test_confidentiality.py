"""Markers planted in every place of every format reach no output of any command."""

import re
import shlex
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, is_zipfile

import openpyxl
import polars as pl
import pytest

import xliffeval
from tests import sdltm_files
from tests.report.planting import MARKER, Planting
from xliffeval.cli.output import Output
from xliffeval.columns import COLUMNS
from xliffeval.formats.registry import registry
from xliffeval.intake.documents import read_file
from xliffeval.intake.paths import Found
from xliffeval.report.redact import redact
from xliffeval.report.save import RESULT_SUFFIXES, ROW_SUFFIXES
from xliffeval.report.terminal import print_result
from xliffeval.settings import Settings
from xliffeval.workflows import FOLDERS

SMALL_FILES = {
    "manager.xliff": '<xliff version="1.2" xmlns:sdl="http://schemas.sdl.com/xliff" '
    'sdl:support="xliff12sdl"><sdl:doc-info source="a.sdlxliff"/><file original="a.docx" '
    'source-language="en" target-language="de"><body><trans-unit id="u"><source>Open</source>'
    '<seg-source><mrk mtype="seg" mid="1">Open</mrk></seg-source><target><mrk mtype="seg" mid="1">'
    'Auf</mrk></target><sdl:seg-defs><sdl:seg id="1" conf="Translated" origin="mt" '
    'origin-system="Engine"/></sdl:seg-defs></trans-unit></body></file></xliff>',
    "xtm2.xlf": '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.2" srcLang="en" '
    'trgLang="de" xmlns:xtm="urn:xliff-xtm-extensions"><file id="f"><unit id="t"><alt-trans '
    'extype="MACHINE-TRANSLATION" xmlns="urn:oasis:names:tc:xliff:document:1.2"><target>Offen'
    '</target></alt-trans><segment state="translated"><source>Open</source><target>Auf</target>'
    "</segment></unit></file></xliff>",
    "a.catkeys": "1\tgerman\tapp\t1\nOpen\tmenu\tnote\tAuf\n",
    "a.qph": '<QPH language="de"><phrase><source>Open</source><target>Auf</target>'
    "<definition>note</definition></phrase></QPH>",
}
# Their samples' names of people, engines, files and domains, and words of their texts.
SAMPLE_WORDS = re.compile(
    r"(?<![\w.@/-])(translator-|vendor-|rater-|reviser-|alpha|beta|gamma|garden|safety|manual"
    r"|[Pp]ump|[Gg]ehäuse|DESKTOP|machine|máquina|Sample engine"
    r"|client-|Engine |J10|sample-|Alpha|Beta|Ventil|Klappe|35 Nm)"
)
RATES = "--rates pricing/agency-rates.toml"
ENGINES = "compare/zqxalpha.txt compare/zqxbeta.txt --source compare/source.txt"
RUNS = {
    "analyze": [
        "formats --by engine,domain,document,team --labels labels.csv --mt-from zqx",
        "study --by month,language_pair",
        "month/may archive --job-from folder",
        "pricing/deliveries --before pricing/sent",
    ],
    "price": [
        "formats --per-word 0.1 --labels labels.csv --vendor zqxAnna",
        f"pricing/deliveries --before pricing/sent {RATES} --vendor-from folder "
        "--split-by vendor -o bill.json",
        f"pricing/deliveries/zqxvendor-a --analysis pricing/trados-analysis.xml {RATES} "
        "--vendor zqxAnna",
        f"study --fair {RATES}",
        "month/may --rates month/rates.csv --vendor-from folder --job-from folder --by month "
        "--check --split-by vendor -o bill.json",
        "offer archive --offer 30 --per-word 0.1 --by engine",
        "pricing/my-times.csv --offer 30 --per-word 0.1",
    ],
    "check": [
        "check/deliveries.csv --glossary check/glossary.csv --by month",
        "formats --labels labels.csv --by team",
    ],
    "convert": ["formats -o zqx.csv --split-by translator"],
    "merge": ["merge --edits merge/reviewed.docx --edits merge/reviewed.xlsx -o zqx-merged"],
    "compare": [f"{ENGINES} --reference compare/reference.txt --labels compare/domains.csv "
                "--by domain"],
    "review_sheets": [f"{ENGINES} --raters zqxa,zqxb -o zqx-sheets"],
    "review_ratings": ["review/ratings.csv --edits review/post-edits.csv --by domain"],
    "review_errors": [
        "review/errors.csv --by document",
        "review/reviewed.xlf",
        "own-errors.csv --typology zqx-typology.toml",
    ],
    "review_spans": [
        "--comprehensibility review/comprehensibility.txt --adequacy review/adequacy.txt "
        "--source review/source.txt"
    ],
    "match": [
        "job/zqxpump.xlf --tm job/zqxgarden.tmx",
        "formats --tm formats/zqxmemory.tmx",
        "pricing/deliveries --tm job/zqxgarden.tmx --rebuild",
    ],
    "prepare": [
        "job/zqxpump.xlf --tm job/zqxgarden.tmx --mt job/zqxalpha.txt --mt job/zqxbeta.txt "
        "--translators zqxa,zqxb -o zqx-prepared"
    ],
    "qe_train": ["gate/deliveries.csv -o zqx.qe"],
    "qe_predict": ["gate/new-job.mqxliff --model zqx.qe"],
    "gate": [
        "gate/deliveries.csv --model zqx.qe --by use_case",
        "gate/new-job.mqxliff --model zqx.qe --threshold 0.9 --lock zqx-locked",
    ],
}  # fmt: skip
OWN_FILES = {
    "labels.csv": "file,team,zqxHeader,zqxNumber,step,hours,comments\n"
    "*,zqxa,zqxb,7,zqxc,zqxd,zqxe\nzqx-none,zqxa,,,,,\n",
    "languages.csv": "file,source_lang,target_lang\n*,en,de\n",
    "own-errors.csv": "id,engine,rater,category,severity,source,target\n"
    "zqx1,zqxe,zqxr,zqxCategory,zqxSevere,zqx a,<v>zqx</v> b\n",
    "zqx-typology.toml": 'categories = ["zqxCategory"]\n[severities]\nzqxSevere = 3\n',
}


def qualitivity_workbook():
    book = openpyxl.Workbook()
    visits = book.create_sheet("Document Activities")
    texts = ["Source (Text)", "Target (Text)", "Updated (Text)"]
    visits.append(["Document Name", "Segment ID", *texts, "Active Milliseconds", "Comments"])
    visits.append(["manual", 1, "Go", "Geh", "Los", 4200, "note"])
    book.save(stream := BytesIO())
    return stream.getvalue()


def meaning(path):
    """What a file is read as, apart from its words."""

    def read(content):
        path.write_bytes(content)
        contents = read_file(Found(path.name, path, True, len(content)), Settings())
        return [
            (document.format, rows.count().row(0), rows.select("origin", "status").rows())
            for document in contents.documents
            for rows in [document.table.select(k for k in COLUMNS if k in document.table)]
        ]

    return read


@pytest.fixture(scope="module")
def planting(samples, tmp_path_factory):
    """A folder with the samples marked, and with each format's faulty variants."""
    root, planting = tmp_path_factory.mktemp("zqx"), Planting()
    for path in filter(Path.is_file, samples.rglob("*")):
        name = "/".join(SAMPLE_WORDS.sub(r"zqx\1", p) for p in path.relative_to(samples).parts)
        if path.parent.name != "formats" and path.suffix != ".pyc":
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            text = SAMPLE_WORDS.sub(r"zqx\1", path.read_bytes().decode(errors="surrogateescape"))
            is_packed = is_zipfile(path)
            content = path.read_bytes() if is_packed else text.encode(errors="surrogateescape")
            (root / name).write_bytes(content)
    for name, text in OWN_FILES.items():
        (root / name).write_text(text, "utf-8")

    others = [*samples.glob("omegat/*/*"), *samples.parent.glob("plugins/*/sample.*")]
    others += samples.glob("merge/*.???x")
    files = {path.name: path.read_bytes() for path in [*samples.glob("formats/*"), *others]}
    files |= {name: text.encode() for name, text in SMALL_FILES.items()}
    files["log.xlsx"] = qualitivity_workbook()
    unit = sdltm_files.segment("Open"), sdltm_files.segment("Auf"), sdltm_files.TRANSLATED
    files["a.sdltm"] = sdltm_files.write(root / "a.sdltm", [unit]).read_bytes()
    planting.root, planting.formats = root, set()
    (root / "formats").mkdir()
    (root / "faults").mkdir()
    for name, content in sorted(files.items()):
        read = meaning(path := root / "formats" / f"zqx{name}")
        planting.formats.update(format for format, *_ in read(content))
        marked, faults = planting.variants(name, content, read)
        path.write_bytes(marked)
        for number, fault in enumerate(faults):
            (root / "faults" / f"zqx{number}-{name}").write_bytes(fault)
    for folder, content in [("formats", files["trados.sdlxliff"]), ("faults", b"<xliff")]:
        with ZipFile(root / folder / "zqx.sdlrpx", "w") as package:
            package.writestr("zqx/zqx.sdlxliff", content)
    return planting


def readable(content):
    """All that a file holds, packed or not."""
    if is_zipfile(BytesIO(content)):
        with ZipFile(BytesIO(content)) as archive:
            return " ".join(map(readable, map(archive.read, archive.namelist())))
    if content.startswith(b"PAR1"):
        content += pl.read_parquet(BytesIO(content)).write_ndjson().encode()
    return content.decode(errors="replace").replace("\0", "")


@pytest.fixture
def result_of(planting, cli, monkeypatch):
    def run(command, arguments):
        results = []
        monkeypatch.chdir(planting.root)
        monkeypatch.setattr(Output, "present", lambda _, result: results.append(result))
        done = cli(*command.split("_"), *shlex.split(arguments))
        assert results, done.stderr
        return results[0]

    return run


@pytest.fixture
def outputs(tmp_path, capsys):
    def written(result, **options):
        """Everything that is made of a result, by kind."""
        shown, found = redact(result, **options), {}
        for name, each in {"": shown, **shown.bills}.items():
            print_result(each)
            found[f"terminal {name}"] = f"{name} {capsys.readouterr().out}"
            for suffix in RESULT_SUFFIXES + (ROW_SUFFIXES if each.working is not None else ()):
                xliffeval.save(each, tmp_path / f"out{suffix}")
                found[f"{suffix} {name}"] = readable((tmp_path / f"out{suffix}").read_bytes())
        return found

    return written


def leaks(planting, outputs):
    found = {}
    for kind, text in outputs.items():
        found = {
            place: f"{kind}: {words}" for place, words in planting.found_in(text).items()
        } | found
    return [f"{place} in {words!r}" for place, words in found.items()]


def test_every_format_and_command_is_covered(planting):
    assert {entry.name for entry in registry().formats if entry.read} <= planting.formats
    assert set(FOLDERS) - {"read", "list_formats"} == set(RUNS)


@pytest.mark.parametrize(
    ("command", "arguments"), [(name, run) for name, runs in RUNS.items() for run in runs]
)
def test_no_marker_is_in_any_output(planting, result_of, outputs, command, arguments):
    if "--model zqx.qe" in arguments and not (planting.root / "zqx.qe").exists():
        result_of("qe_train", RUNS["qe_train"][0])
    result = result_of(command, arguments)
    assert MARKER.search(repr(result) + repr(result.inputs))
    # Our own words, left undeclared, would be numbered too.
    undeclared = {c.key for table in result.tables for c in table.columns if c.kind == "own"}
    assert [key for key in undeclared if key not in arguments] == []
    everything = outputs(result, no_text=True, anonymize=True)
    assert leaks(planting, everything) == []


def test_no_marker_is_in_a_message_about_a_faulty_file(planting, result_of, outputs):
    result = result_of("analyze", "'faults/*'")
    assert len(planting.found_in(" ".join(result.failures + result.warnings))) > 20
    everything = outputs(result, no_text=True, anonymize=True)
    assert leaks(planting, everything) == []


@pytest.mark.parametrize(
    "format", [entry.name for entry in registry().formats if entry.write and entry.role != "review"]
)
def test_an_anonymized_conversion_holds_only_the_segments_own_text(planting, tmp_path, format):
    inputs, labels = (
        planting.root / "formats",
        [planting.root / "labels.csv", planting.root / "languages.csv"],
    )
    result = xliffeval.convert(inputs, tmp_path / "out.x", to=format, labels=labels, anonymize=True)
    texts = result.segments.select("^(source|suggestion|target|tags|reviewed_.*)$").write_csv()
    written = " ".join(readable(path.read_bytes()) for path in tmp_path.iterdir())
    own = planting.found_in(texts)
    assert [place for place in planting.found_in(written) if place not in own] == []
