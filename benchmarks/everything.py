"""Every command and format, as a command and in Python, at two sizes, beside a peer.

    python -m benchmarks.everything MLQE_PE_FOLDER [SIZES] [WORD]

Prints a Markdown table of seconds on one core; WORD picks the rows that have it in their name. The
command line and the peers are CPU time of the whole process. Python is CPU time of the call, after
imports. `benchmarks.page` times the page.
"""

import json
import os
import random
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from benchmarks import reading
from benchmarks.material import kinds_of_text, mlqe_pe, run, varied, write_study, xliffeval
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
    peer: str = ""


def cases(texts: dict[str, list], size: int) -> Iterator[Case]:
    """Writes each case's files into the current folder, just before it is needed."""
    for kind, triples in reversed(texts.items()):
        write_study(Path("study.mqxliff"), varied(triples), size)
        write_study(Path("sample.mqxliff"), varied(triples), min(size, PEER_SAMPLE))
        yield Case(f"analyze, {kind}", "analyze", ["study.mqxliff"], peer="obvious stack")
    study, rates = ["study.mqxliff"], {"rates": str(ROOT / "samples/rates.toml")}
    for suffix in ("html", "xlsx"):
        yield Case(f"analyze to {suffix}", "analyze", study, report=f"out.{suffix}")
    yield Case("price", "price", study, rates)
    yield Case("price --offer", "price", study, {"offer": 30, "per_word": 0.1})
    yield Case("check", "check", study)
    yield Case("price --fair", "price", study, {"fair": True})
    for name, suffix in (
        *((name, name) for name in ("csv", "tsv", "jsonl", "parquet", "xlsx", "tmx", "po")),
        *(("xliff", "xlf"), ("xliff2", "xlf")),
    ):
        peer = "translate-toolkit" if name in ("tmx", "po", "xliff") else ""
        options = {"output": f"made.{suffix}", "to": name}
        yield Case(f"convert to {name}", "convert", study, options, peer=peer)
        if not Path(options["output"]).exists():
            xliffeval("convert", *study, "-o", options["output"], "--to", name)
        made = [str(Path(options["output"]).rename(f"{name}.{suffix}"))]
        yield Case(f"analyze {name}", "analyze", made)
    for name in ("mxliff", "sdlxliff"):
        Path(f"job.{name}").write_text("".join(reading.generate(name, size)), "utf-8")
        options = {"output": "made.tmx"}
        yield Case(
            f"convert {name} to tmx",
            "convert",
            [f"job.{name}"],
            options,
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
        f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}")
        for key, value in case.options.items()
    ]
    report = ["-o", case.report] if case.report else []
    return xliffeval(*case.command.split("_"), *case.inputs, *flags, *report).cpu


def in_python(case: Case) -> float:
    afresh()
    call = json.dumps([case.command, case.inputs, case.options, case.report])
    return float(run(sys.executable, "-c", CALL, call).output)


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
    for size in map(int, sizes.split(",")):
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            for case in (case for case in cases(texts, size) if word in case.name):
                peer = f"{by_the_peer(case, size):.1f}" if case.peer else ""
                cells = [f"{on_the_command_line(case):.1f}", f"{in_python(case):.1f}", peer]
                rows.setdefault(case.name, []).extend(cells)
                print(size, case.name, *cells, file=sys.stderr)
            os.chdir(ROOT)
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
