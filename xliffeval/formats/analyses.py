"""The word counts by match band that Trados (XML) and memoQ (CSV) export. They hold no segments."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO, NamedTuple

from xliffeval.errors import InputError
from xliffeval.formats import xml
from xliffeval.formats.interface import HEAD_BYTES, Probe
from xliffeval.formats.lines import to_text
from xliffeval.languages import memoq_language, windows_language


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
    "new": _NEW,
    "newBaseline": Category("mt"),
    "newLearnings": Category("mt"),
    "total": _TOTAL,
}
_MEMOQ = {
    "x-translated": _PERFECT,
    "101%": _CONTEXT,
    "repetitions": _REPEATED,
    "100%": _EXACT,
    **{f"{a}%-{b}%": Category("tm", a, b) for a, b in ((95, 99), (85, 94), (75, 84), (50, 74))},
    "nomatch": _NEW,
    "fragments": _FRAGMENTS,
    "total": _TOTAL,
}
_FOREIGN = (
    "this is neither a Trados analysis saved as XML nor a memoQ analysis saved as CSV with one "
    "row per file and all information."
)


def read_analysis(stream: BinaryIO, warnings: list[str]) -> list[Count]:
    """The categories that are not empty, for each file."""
    is_xml = xml.root(Probe(stream.read(HEAD_BYTES))).name
    stream.seek(0)
    files = _trados(stream, warnings) if is_xml else _memoq(to_text(stream.read(), warnings))
    counts = [count for file in files for count in _checked(file)]
    if not counts:
        raise InputError("the analysis counts no words. Run it again on the files of the job.")
    return counts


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


def _trados(stream: BinaryIO, warnings: list[str]) -> Iterator[list[Count]]:
    task = xml.parse(stream, warnings)
    if task.find("{*}file/{*}analyse/*") is None:
        raise InputError(_FOREIGN)
    language = task.find("{*}taskInfo/{*}language")
    lcid = "" if language is None else language.get("lcid", "")
    target = windows_language(int(lcid)) if lcid.isdecimal() else None
    for file in task.iterfind("{*}file"):
        name, counts = file.get("name", ""), []
        for band in file.iterfind("{*}analyse/*"):
            tag = str(band.tag).rpartition("}")[2]
            place = f"line {band.sourceline}: {tag}'s"
            if tag in ("fuzzy", "internalFuzzy"):
                ends = (int(_number(band.get(end), f"{place} {end}")) for end in ("min", "max"))
                category = Category("tm", *ends)
            elif tag in _TRADOS:
                category = _TRADOS[tag]
            else:
                continue
            segments, words, characters = (
                _number(band.get(key), f"{place} {key}")
                for key in ("segments", "words", "characters")
            )
            counts.append(Count(name, target, category, segments, words, characters))
        if not counts:
            raise InputError(f"line {file.sourceline}: {name} has no counts. Export it again.")
        yield counts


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
        name = {"1": "100%", "1.01": "101%"}.get(re.sub(",", ".", name), name)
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
