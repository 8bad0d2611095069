"""The word counts by match band that Trados (XML) and memoQ (CSV) export. They hold no segments.

What Trados has no place for, we write in processing instructions, which other readers pass over.
"""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from locale import windows_locale
from typing import BinaryIO, NamedTuple, cast
from urllib.parse import quote, unquote
from uuid import uuid4

from lxml import etree

from xliffeval.errors import InputError
from xliffeval.formats import xml
from xliffeval.formats.interface import HEAD_BYTES, Probe
from xliffeval.formats.lines import to_text
from xliffeval.languages import closest, memoq_language, windows_language


class Category(NamedTuple):
    origin: str
    """As in the segment table, or `locked`."""
    low: int | None = None
    high: int | None = None


class Count(NamedTuple):
    file: str
    target_lang: str | None
    category: Category
    segments: float
    words: float
    characters: float | None


class Analysis(NamedTuple):
    counts: list[Count]
    """The categories that are not empty, for each file."""
    source_lang: str | None = None
    job: str | None = None
    vendor: str | None = None
    is_ours: bool = False


_OURS = "xliffeval"
_STAND_INS = {"non-translatable": "exact", "revision": "new", "unknown": "new"}
"""Where the bands go that Trados lacks."""
_SETTINGS = {
    "reportInternalFuzzyLeverage": "no",
    "reportLockedSegmentsSeparately": "yes",
    "reportCrossFileRepetitions": "no",
}
_COUNTED = ("segments", "words", "characters")
_UNCOUNTED = ("placeables", "tags", "repairWords", "fullRecallWords", "partialRecallWords")
_FUZZY = [Category("tm", *ends) for ends in ((50, 74), (75, 84), (85, 94), (95, 99))]
_TOTAL, _FRAGMENTS = Category("total"), Category("fragments")
_NEW, _REPEATED = Category("scratch"), Category("repetition")
_EXACT, _CONTEXT, _PERFECT = (Category("tm", rate, rate) for rate in (100, 101, 102))
_TRADOS = {
    "perfect": _PERFECT,
    "inContextExact": _CONTEXT,
    "exact": _EXACT,
    "locked": Category("locked"),
    "crossFileRepeated": _REPEATED,
    "repeated": _REPEATED,
    "total": _TOTAL,
    "new": _NEW,
    "newBaseline": Category("mt"),
    "newLearnings": Category("mt"),
}
_MEMOQ = {
    "x-translated": _PERFECT,
    "101%": _CONTEXT,
    "repetitions": _REPEATED,
    "100%": _EXACT,
    **{f"{band.low}%-{band.high}%": band for band in reversed(_FUZZY)},
    "nomatch": _NEW,
    "fragments": _FRAGMENTS,
    "total": _TOTAL,
}
_FOREIGN = (
    "this is neither a Trados analysis saved as XML nor a memoQ analysis saved as CSV with one "
    "row per file and all information."
)


def is_analysis(head: bytes) -> bool:
    """Among the members of a package."""
    return xml.root(Probe(head[:HEAD_BYTES])).name == "task" and b"<analyse" in head


def read_analysis(stream: BinaryIO, warnings: list[str]) -> Analysis:
    is_xml = xml.root(Probe(stream.read(HEAD_BYTES))).name
    stream.seek(0)
    if is_xml:
        analysis = _trados(xml.parse(stream, warnings))
    else:
        files = _memoq(to_text(stream.read(), warnings))
        analysis = Analysis([count for file in files for count in _checked(file)])
    if not analysis.counts:
        raise InputError("the analysis counts no words. Run it again on the files of the job.")
    return analysis


def _checked(counts: Sequence[Count]) -> list[Count]:
    """Refuses categories that miss the total: one may be new, or counted within another."""
    totals = [count.words for count in counts if count.category == _TOTAL]
    if not totals:
        raise InputError(f"the total of {counts[0].file} is missing. Export the analysis again.")
    parts = [c for c in counts if c.category != _TOTAL and (c.words or c.segments)]
    for apart in ("", "locked", "fragments"):
        if abs(sum(c.words for c in parts if c.category.origin != apart) - totals[0]) < 0.5:
            return [
                count._replace(category=_NEW) if count.category == _FRAGMENTS else count
                for count in parts
                if count.category != _FRAGMENTS or apart != "fragments"
            ]
    raise InputError(
        f"the bands of {counts[0].file} add up to {sum(c.words for c in parts):,.0f} words, but "
        f"its total is {totals[0]:,.0f}. Export the analysis again."
    )


def _number(text: str | None, place: str) -> float:
    digits = (text or "").strip()
    if re.fullmatch(r"\d{1,3}([.,'’\s]\d{3})+", digits):
        digits = re.sub(r"\D", "", digits)
    if not re.fullmatch(r"\d{1,9}([.,]\d+)?", digits):
        raise InputError(f"{place} is “{digits[:20]}”, not a count. Export the analysis again.")
    return float(digits.replace(",", "."))


def _trados(task: etree._Element) -> Analysis:
    if task.find("{*}file/{*}analyse/*") is None:
        raise InputError(_FOREIGN)
    language, project = (task.find(f"{{*}}taskInfo/{{*}}{tag}") for tag in ("language", "project"))
    lcid, ours = "" if language is None else language.get("lcid", ""), _our_facts(task)
    target = ours.get("target") or (windows_language(int(lcid)) if lcid.isdecimal() else None)
    files = (_trados_file(file, target) for file in task.iterfind("{*}file"))
    job = None if project is None else project.get("name") or None
    counts = [count for file in files for count in _checked(file)]
    return Analysis(counts, ours.get("source"), job, ours.get("vendor"), "version" in ours)


def _our_facts(element: etree._Element) -> dict[str, str]:
    found = cast("list[etree._Element]", element.xpath(f"processing-instruction('{_OURS}')"))
    return {key: unquote(value) for note in found for key, value in note.attrib.items()}


def _trados_file(file: etree._Element, target: str | None) -> list[Count]:
    name, counts, own_band = file.get("name", ""), [], _our_facts(file).get("band")
    for band in file.iterfind("{*}analyse/*"):
        tag = str(band.tag).rpartition("}")[2]
        place = f"line {band.sourceline}: {tag}'s"
        if tag in ("fuzzy", "internalFuzzy"):
            ends = (int(_number(band.get(end), f"{place} {end}")) for end in ("min", "max"))
            category = Category("tm", *ends)
        elif own_band and tag == _STAND_INS.get(own_band):
            category = Category(own_band)
        elif tag in _TRADOS:
            category = _TRADOS[tag]
        else:
            continue
        segments, words, characters = (_number(band.get(key), f"{place} {key}") for key in _COUNTED)
        counts.append(Count(name, target, category, segments, words, characters))
    if not counts:
        raise InputError(f"line {file.sourceline}: {name} has no counts. Export it again.")
    return counts


def write_analysis(analysis: Analysis, stream: BinaryIO) -> None:
    """As Trados saves one. All counts are of one target language."""
    target = analysis.counts[0].target_lang
    task = etree.Element("task", name="analyse")
    _add_facts(
        task, version="1", vendor=analysis.vendor, source=analysis.source_lang, target=target
    )
    run = {"runAt": f"{datetime.now():%Y-%m-%d %H:%M:%S}", "runTime": "0 seconds"}
    info = etree.SubElement(task, "taskInfo", {"taskId": str(uuid4()), **run})
    etree.SubElement(info, "project", name=_writable(analysis.job or ""), number=str(uuid4()))
    lcid = target and _windows_id(target)
    etree.SubElement(info, "language", lcid=str(lcid or ""), name=_writable(target or ""))
    etree.SubElement(info, "customer")
    etree.SubElement(info, "settings", _SETTINGS)
    entries = defaultdict(list)
    for count in analysis.counts:
        origin = count.category.origin
        entries[count.file, origin if origin in _STAND_INS else None].append(count)
    for (name, band), counts in entries.items():
        shown = f"{name} ({band})" if band else name
        file = etree.SubElement(task, "file", name=_writable(shown), guid=str(uuid4()))
        _add_facts(file, band=band)
        _add_counts(file, counts)
    _add_counts(etree.SubElement(task, "batchTotal"), analysis.counts)
    etree.ElementTree(task).write(stream, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _windows_id(language: str) -> int | None:
    """A language without a region gets its usual one, as Trados knows no other kind."""
    ids = [lcid for lcid in sorted(windows_locale) if lcid > 0x400]
    codes = {windows_language(lcid) or "": lcid for lcid in reversed(ids)}
    return min((codes[code] for code in closest(language, list(codes))), default=None)


def _writable(name: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in name)


def _add_facts(element: etree._Element, **facts: str | None) -> None:
    if known := [f'{key}="{quote(value)}"' for key, value in facts.items() if value]:
        element.append(etree.PI(_OURS, " ".join(known)))


def _add_counts(parent: etree._Element, counts: Sequence[Count]) -> None:
    tags = {category: tag for tag, category in _TRADOS.items()} | {Category("mt"): "newBaseline"}
    tags |= {Category(band): tag for band, tag in _STAND_INS.items()}
    usual: list[str | Category] = [*_TRADOS, *_FUZZY]
    bands: dict[str | Category, list[Count]] = {key: [] for key in usual}
    for count in counts:
        bands.setdefault(tags.get(count.category, count.category), []).append(count)
        bands["total"].append(count)
    own = [key for key, found in bands.items() if isinstance(key, Category) and found]
    if set(own) - set(_FUZZY):
        # The rates drew their own ranges, which the usual ones could overlap.
        bands = {key: found for key, found in bands.items() if isinstance(key, str) or found}
    analyse = etree.SubElement(parent, "analyse")
    for key, found in bands.items():
        sums = {name: sum(getattr(count, name) or 0 for count in found) for name in _COUNTED}
        figures = {name: f"{round(figure, 2):.12g}" for name, figure in sums.items()}
        figures |= dict.fromkeys(_UNCOUNTED, "0")
        if isinstance(key, str):
            etree.SubElement(analyse, key, figures)
        else:
            etree.SubElement(
                analyse, "fuzzy", {"min": str(key.low), "max": str(key.high), **figures}
            )


def _memoq(text: str) -> Iterator[list[Count]]:
    header = re.search(r'segments"? *([,;\t|]) *"?words', text, re.IGNORECASE)
    if not header:
        raise InputError(_FOREIGN)
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=header[1], skipinitialspace=True)
    try:
        rows = [(n, row) for n, row in enumerate(lines, 1) if any(cell.strip() for cell in row)]
    except csv.Error as error:
        raise InputError(f"row {lines.line_num}: {error}.") from error
    heads = [[re.sub(r"\s", "", cell).lower() for cell in row] for _, row in rows[:50]]
    at = next((n for n, cells in enumerate(heads) if cells.count("segments") > 1), None)
    if at is None or "file" not in heads[at]:
        raise InputError(_FOREIGN)
    starts = [place for place, cell in enumerate(heads[at]) if cell == "segments"]
    if any(heads[at][start + 1 : start + 3] != ["words", "characters"] for start in starts):
        raise InputError(_FOREIGN)
    categories = _memoq_categories(heads[at - 1] if at else [], starts)
    for number, row in rows[at + 1 :]:
        cells = row + [""] * len(heads[at])
        name = cells[heads[at].index("file")].strip()
        if name.lower() in ("total", "totals"):
            continue
        if not name:
            raise InputError(f"row {number} names no file. If it is a sum, remove it.")
        target = None
        if code := re.match(r"\[([a-z]{3}(-\w+)?)\]\s", name):
            target = memoq_language(code[1])
            name = name[code.end() :]
        yield [
            Count(
                name,
                target,
                category,
                *(_number(cells[n], f"row {number}, column {n + 1}") for n in range(col, col + 3)),
            )
            for col, category in zip(starts, categories, strict=True)
        ]


def _memoq_categories(above: Sequence[str], starts: Sequence[int]) -> list[Category]:
    """The row of band names is optional."""
    names = [above[start] if start < len(above) else "" for start in starts]
    if not any(names) and len(names) == len(_MEMOQ):
        return list(_MEMOQ.values())
    found = []
    for name, start in zip(names, starts, strict=True):
        # Excel saves 100% as 1 or 100.00%.
        name = {"1": "100%", "1.01": "101%"}.get(name.replace(",", "."), name)
        name = re.sub(r"[.,]0+%", "%", name.partition("/")[0])
        if ends := re.fullmatch(r"(\d\d)%?[-–](\d\d)%?", name):
            found.append(Category("tm", int(ends[1]), int(ends[2])))
        elif name in _MEMOQ:
            found.append(_MEMOQ[name])
        else:
            raise InputError(
                f"column {start + 1}: “{name[:30]}” is not a match band that xliffeval knows. "
                "Export the analysis with memoQ set to English, with all its bands."
            )
    return found
