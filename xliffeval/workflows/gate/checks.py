"""Faults that keep MT from passing, whatever its score: no translation, broken tags or numbers."""

import re
from collections import Counter
from collections.abc import Iterator

import polars as pl

from xliffeval.text import Tag, decode, untagged
from xliffeval.workflows.qe.rows import MT_TEXT

NOT_TRANSLATED, BROKEN_TAGS, BROKEN_NUMBERS = "not translated", "broken tags", "broken numbers"

_LITERAL_TAG = re.compile(r"(</?[A-Za-z][^<>]*>|\{\w*\}|%(?:\d+\$)?[sdf@](?![a-z]))")
_NUMBER = re.compile(
    r"(?P<minus>(?<![^\s(\[])[-−–])?"
    r"(?P<digits>(?!0)\d{1,3}(?P<group>[\s'’])\d{3}(?!\d)(?:(?P=group)\d{3}(?!\d))*(?:[.,]\d+)?"
    r"|\d+(?:[.,]\d+)*)"
)
_GROUPED = re.compile(r"(?!0)\d{1,3}(?P<group>[.,])\d{3}(?:(?P=group)\d{3})*(?:[.,]\d+)?")
_DATE = re.compile(r"\d\d?\.\d\d?\.\d{4}")
_SIGNS = str.maketrans("٫٬．", ".,.")
# Languages whose regions differ, such as Spanish, are left out.
_DECIMAL_SIGNS = {
    **dict.fromkeys(["en", "he", "hi", "ja", "ko", "th", "zh"], "."),
    **dict.fromkeys(["cs", "da", "de", "et", "fi", "fr", "hu", "it", "nb", "nl", "pl"], ","),
    **dict.fromkeys(["pt", "ro", "ru", "sv", "tr", "uk"], ","),
}


def faults(table: pl.DataFrame) -> pl.Series:
    """Each row's fault, or null: also where the texts are not there to check."""
    texts = table.select("source", MT_TEXT.alias("mt"), "tags", "source_lang", "target_lang")
    suspect = texts.select(pl.concat_str("source", "mt").str.contains(r"[\d<{%]")).to_series()
    rows = suspect.arg_true()
    found = pl.Series([fault(*row) for row in texts[rows].iter_rows()], dtype=pl.String)
    source, mt = (
        untagged(name).str.normalize("NFC").str.to_lowercase().str.replace_all(r"\P{L}+", "")
        for name in ("source", "mt")
    )
    # An engine that fails hands back the source, or only its tags, and either can score well.
    failed = (source != "") & ((mt == source) | (mt == ""))
    broken = found.clear(table.height).scatter(rows, found)
    verdict = pl.when(failed).then(pl.lit(NOT_TRANSLATED)).otherwise(broken)
    return texts.select(_fault=verdict).to_series()


def fault(
    source: str,
    translation: str,
    tags: str | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
) -> str | None:
    source_text, source_tags = _apart(source, tags)
    text, own_tags = _apart(translation, tags)
    if _structure(source_tags) != _structure(own_tags):
        return BROKEN_TAGS
    if Counter(_numbers(source_text, source_lang)) != Counter(_numbers(text, target_lang)):
        return BROKEN_NUMBERS
    return None


def _apart(text: str, tags: str | None) -> tuple[str, list[Tag]]:
    """The words and the tags. Markup and placeholders that were left as text are tags too."""
    words, found = [], []
    for run in decode(text, tags):
        if isinstance(run, Tag):
            found.append(run)
        else:
            pieces = _LITERAL_TAG.split(run)
            words += pieces[::2]
            found += map(_literal, pieces[1::2])
    return "\0".join(words), found


def _literal(code: str) -> Tag:
    if code.startswith("</"):
        return Tag("close", code)
    paired = code.startswith("<") and not code.endswith("/>") and code.lower() != "<br>"
    return Tag("open" if paired else "empty", code)


def _structure(tags: list[Tag]) -> Counter[object]:
    """The tags, and which closes which. A translation may move them, but not cross or swap them."""
    parts: Counter[object] = Counter(tags)
    opened = []
    for tag in tags:
        if tag.kind == "open":
            opened.append(tag)
        elif tag.kind == "close" and opened:
            parts[opened.pop(), tag] += 1
    return parts


def _numbers(text: str, language: str | None) -> Iterator[str]:
    """Each number in one spelling, so that 1,000.5 equals 1 000,5."""
    decimal = _DECIMAL_SIGNS.get((language or "").split("-")[0])
    text = re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text.translate(_SIGNS))
    for found in _NUMBER.finditer(text):
        digits = re.sub(r"[\s'’]", "", found["digits"])
        if _DATE.fullmatch(digits):
            yield from (part.lstrip("0") for part in digits.split("."))
            continue
        if (grouped := _GROUPED.fullmatch(digits)) and grouped["group"] != decimal:
            digits = digits.replace(grouped["group"], "")
        yield ("-" if found["minus"] else "") + digits.replace(",", ".").lstrip("0")
