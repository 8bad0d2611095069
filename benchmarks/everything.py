"""Every command and format, through each interface, at two sizes, beside a peer.

    python -m benchmarks.everything MLQE_PE_FOLDER [SIZES] [WORD]

Prints a Markdown table of seconds on one core; WORD picks the rows that have it in their name. The
command line and the peers are CPU time of the whole process. Python is CPU time of the call, after
imports. The page is wall time, from the upload to the report or download, once it is running.
"""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from itertools import islice
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from rapidfuzz.distance import Levenshtein
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from benchmarks import reading
from benchmarks.material import mlqe_pe, run, varied, write_study, xliffeval
from benchmarks.metrics import as_chinese
from tests.memoq_files import unit, write

ROOT = Path(__file__).resolve().parent.parent
PEER_SAMPLE = 2000
"""The obvious stack scores at most this many segments, and its time is scaled up."""
CALL = """
import json, sys, time, xliffeval
name, inputs, options, report = json.loads(sys.argv[1])
function, save, start = getattr(xliffeval, name), xliffeval.save, time.process_time()
result = function(inputs, **options)
if report:
    save(result, report)
print(time.process_time() - start)
"""
TOOLKIT = """
import sys
from translate.storage import factory, xliff
given, *outputs = sys.argv[1:]
store = xliff.xlifffile.parsefile(given) if given.endswith("xliff") else factory.getobject(given)
pairs = [(unit.source, unit.target) for unit in store.units]
for output in outputs:
    store = factory.getclass(output)()
    for source, target in pairs:
        store.addsourceunit(source).target = target
    store.savefile(output)
"""


@dataclass
class Case:
    name: str
    command: str
    inputs: list[str]
    options: dict = field(default_factory=dict)
    report: str = ""
    page: dict | None = None
    """The page's form, if the page offers this."""
    peer: str = ""


def kinds_of_text(triples: list) -> dict[str, list]:
    by_edits = sorted(triples, key=lambda t: Levenshtein.normalized_distance(t[1], t[2]))
    half, chance = len(triples) // 2, random.Random(1)
    joined = (zip(*triples[at : at + 3], strict=True) for at in range(len(triples) - 2))
    return {
        "mixed edits": triples,
        "light edits": chance.sample(by_edits[:half], half),
        "heavy edits": chance.sample(by_edits[half:], half),
        "long segments": [tuple(map(" ".join, sides)) for sides in joined],
        "Chinese": [tuple(map(as_chinese, triple)) for triple in triples[:5000]],
    }


def cases(texts: dict[str, list], size: int) -> Iterator[Case]:
    """Writes each case's files into the current folder, just before it is needed."""
    for kind, triples in reversed(texts.items()):
        write_study(Path("study.mqxliff"), varied(triples), size)
        write_study(Path("sample.mqxliff"), varied(triples), min(size, PEER_SAMPLE))
        yield Case(f"analyze, {kind}", "analyze", ["study.mqxliff"], page={}, peer="obvious stack")
    study, rates = ["study.mqxliff"], {"rates": str(ROOT / "samples/rates.toml")}
    for suffix in ("html", "xlsx"):
        yield Case(f"analyze to {suffix}", "analyze", study, report=f"out.{suffix}")
    yield Case("price", "price", study, rates, page=rates)
    yield Case("price --fair", "price", study, {"fair": True}, page={"fair": "on"})
    for name, suffix in (
        *((name, name) for name in ("csv", "tsv", "jsonl", "parquet", "xlsx", "tmx", "po")),
        *(("xliff", "xlf"), ("xliff2", "xlf")),
    ):
        peer = "translate-toolkit" if name in ("tmx", "po", "xliff") else ""
        options, form = {"output": f"made.{suffix}", "to": name}, {"action": "convert", "to": name}
        yield Case(f"convert to {name}", "convert", study, options, page=form, peer=peer)
        if not Path(options["output"]).exists():
            xliffeval("convert", *study, "-o", options["output"], "--to", name)
        made = [str(Path(options["output"]).rename(f"{name}.{suffix}"))]
        yield Case(f"analyze {name}", "analyze", made, page={})
    for name in ("mxliff", "sdlxliff"):
        Path(f"job.{name}").write_text("".join(reading.generate(name, size)), "utf-8")
        form = {"action": "convert", "to": "tmx"}
        options = {"output": "made.tmx"}
        yield Case(
            f"convert {name} to tmx",
            "convert",
            [f"job.{name}"],
            options,
            page=form,
            peer="translate-toolkit",
        )
    yield from evaluation_cases(list(islice(varied(texts["mixed edits"]), size)))


def evaluation_cases(triples: list) -> Iterator[Case]:
    chance = random.Random(1)

    def lines(name: str, rows: Iterator[str]) -> str:
        Path(name).write_text("".join(f"{row}\n" for row in rows), "utf-8")
        return name

    def marked(text: str) -> str:
        words = text.replace("<", "").replace(">", "").split()
        return " ".join(f"<major>{w}</major>" if chance.random() < 0.1 else w for w in words)

    write(Path("job.mqxliff"), (unit(n, t[0]) for n, t in enumerate(triples)))
    sides = [[re.sub("</?b>", "", triple[side]) for triple in triples] for side in range(3)]
    source, mt, edits = (
        lines(f"{name}.txt", rows)
        for name, rows in zip(("source", "a", "edits"), sides, strict=True)
    )
    other = lines("b.txt", (text.partition(" ")[2] for text in sides[1]))
    yield Case(
        "analyze line-aligned text",
        "analyze",
        [],
        {"source": source, "suggestion": mt, "target": edits},
    )
    yield Case("compare, 2 engines", "compare", [mt, other], {"reference": edits})
    yield Case("match, TM of the same size", "match", ["job.mqxliff"], {"tm": "tmx.tmx"})
    options = {"output": "prepared", "mt": mt, "translators": "a,b"}
    yield Case("prepare, 2 translators", "prepare", ["job.mqxliff"], options)
    yield Case("qe train", "qe_train", ["study.mqxliff"], {"output": "trained.qe"})
    if not Path("model.qe").exists():
        xliffeval("qe", "train", "sample.mqxliff", "-o", "model.qe")
    yield Case("qe predict", "qe_predict", ["study.mqxliff"], {"model": "model.qe"}, "out.csv")
    yield Case("gate", "gate", ["study.mqxliff"], {"model": "model.qe"})
    yield Case(
        "review sheets, 2 engines",
        "review_sheets",
        [mt, other],
        {"source": source, "output": "sheets"},
    )
    keys = [f"{n // 4},{'ab'[n % 2]},r{n // 2 % 2}" for n in range(len(triples))]
    ratings = (f"{key},adequacy,{chance.randint(1, 5)}" for key in keys)
    yield Case(
        "review ratings",
        "review_ratings",
        [lines("ratings.csv", ["id,engine,rater,criterion,score", *ratings])],
    )
    errors = (f"{key},Accuracy,{chance.choice(['minor', 'major'])},One two" for key in keys)
    yield Case(
        "review errors",
        "review_errors",
        [lines("errors.csv", ["id,engine,rater,category,severity,source", *errors])],
    )
    passes = {
        name: lines(f"{name}.txt", map(marked, sides[1]))
        for name in ("comprehensibility", "adequacy")
    }
    yield Case("review spans", "review_spans", [], passes)


def afresh() -> None:
    for folder in ("prepared", "sheets"):
        shutil.rmtree(folder, ignore_errors=True)
    Path("sheets-key.csv").unlink(missing_ok=True)


def on_the_command_line(case: Case) -> float:
    afresh()
    flags = [
        f"--{key}" + ("" if value is True else f"={value}") for key, value in case.options.items()
    ]
    report = ["-o", case.report] if case.report else []
    return xliffeval(*case.command.split("_"), *case.inputs, *flags, *report).cpu


def in_python(case: Case) -> float:
    afresh()
    call = json.dumps([case.command, case.inputs, case.options, case.report])
    return float(run(sys.executable, "-c", CALL, call).output)


def on_the_page(case: Case, url: str) -> float:
    def upload(role: str, path: str) -> FileStorage:
        return FileStorage(BytesIO(Path(path).read_bytes()), f"{role}/{Path(path).name}")

    form = {**case.page, "deliveries": upload("deliveries", case.inputs[0])}
    if "rates" in form:
        form["rates"] = upload("rates", form["rates"])
    boundary, body = encode_multipart(form)
    headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    fetch, start = build_opener(ProxyHandler({})).open, time.perf_counter()
    job = url + json.load(fetch(Request(f"{url}jobs", body, headers)))["url"]
    while not (status := json.load(fetch(job)))["done"]:
        time.sleep(0.05)
    if status["errors"]:
        sys.exit(f"{case.name}: {status['errors']}")
    fetch(f"{job}/{(status['files'] or [status['results'][-1] + '.html'])[0]}").read()
    fetch(Request(job, method="DELETE"))
    return time.perf_counter() - start


def by_the_peer(case: Case, size: int) -> float:
    if case.peer == "translate-toolkit":
        output = f"peer{Path(case.options['output']).suffix}"
        return run(sys.executable, "-c", TOOLKIT, case.inputs[0], output).cpu
    script = ROOT / "benchmarks/obvious_stack.py"
    start_up = run(sys.executable, "-c", "import sacrebleu, translate.storage.xliff").cpu
    sample = run(sys.executable, script, "sample.mqxliff").cpu - start_up
    return start_up + sample * max(size / PEER_SAMPLE, 1)


def main(folder: str, sizes: str = "500,100000", word: str = "") -> None:
    texts, rows = kinds_of_text(mlqe_pe(Path(folder))), {}
    serve = [sys.executable, "-u", "-m", "xliffeval", "serve", "--no-browser"]
    server = subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    os.sched_setaffinity(server.pid, [max(os.sched_getaffinity(0))])
    try:
        url = next(found[0] for line in server.stdout if (found := re.search(r"http\S+/", line)))
        for size in map(int, sizes.split(",")):
            with tempfile.TemporaryDirectory() as scratch:
                os.chdir(scratch)
                for case in (case for case in cases(texts, size) if word in case.name):
                    times = [
                        on_the_command_line(case),
                        in_python(case),
                        None if case.page is None else on_the_page(case, url),
                        by_the_peer(case, size) if case.peer else None,
                    ]
                    cells = ["" if seconds is None else f"{seconds:.1f}" for seconds in times]
                    rows.setdefault(case.name, []).extend(cells)
                    print(size, case.name, *cells, file=sys.stderr)
                os.chdir(ROOT)
    finally:
        server.terminate()
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
