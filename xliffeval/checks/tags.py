"""Tags and placeholders that were lost, added or crossed."""

import re
from collections import Counter
from collections.abc import Iterator

import polars as pl

from xliffeval.checks.suspects import examine
from xliffeval.text import Tag, decode

# <Enter> is a key and <Your name> a prompt, and both are translated.
_MARKUP = r"(?!<[A-Z][a-z]+(?: \w+)*>)</?[A-Za-z][^<>]*>"
_PRINTF = r"%(?:\d+\$|\(\w+\))?(?:\.\d+|0\d)?l{0,2}[sdif@](?![a-z])"
_CODE = re.compile(
    rf"({_MARKUP}|\{{\{{ *[\w.]+ *\}}\}}|\{{(?:[\w.]*|\w+:[^{{}}\s]+)\}}|{_PRINTF})", re.ASCII
)
_ANY_CODE = r"<[^<>]*>|\{+[^{}]*\}+|%[\w$().@]+"
"""Matches all that `_CODE` does, and the table's own tags."""
_TRANSLATED_VALUE = re.compile(r"""\b(alt|title|placeholder|aria-label)=("[^"]*"|'[^']*')""")
_VOID = re.compile(r"<(br|hr|img|input|wbr)\b", re.IGNORECASE)
_ICU = re.compile(r"\{\s*(\w+)\s*,\s*(?:plural|select|selectordinal)\s*,")
_ICU_BRANCH = re.compile(r"((?<=[},])\s*(?:offset:\d+\s*)?=?\w+\s*)\{")


def faults(rows: pl.DataFrame) -> pl.DataFrame:
    source, target = (pl.col(name).str.extract_all(_ANY_CODE) for name in ("source", "target"))
    return examine(rows.filter(source != target).select("row", "source", "target", "tags"), _faults)


def words_and_tags(text: str, tags: str | None) -> tuple[str, list[Tag]]:
    """Markup and placeholders that were left as text are tags too. Each leaves a NUL."""
    words, found = [], []
    for run in decode(text, tags):
        if isinstance(run, Tag):
            found.append(_compared(run))
            continue
        if _ICU.search(run):
            run = _ICU.sub(r"{\1}", _ICU_BRANCH.sub(" ", run))
        pieces = _CODE.split(run)
        words += pieces[::2]
        found += map(_as_tag, pieces[1::2])
    return "\0".join(words), found


def _faults(source: str, target: str, tags: str | None) -> Iterator[str]:
    wanted, given = (words_and_tags(text, tags)[1] for text in (source, target))
    lost, added = Counter(wanted) - Counter(given), Counter(given) - Counter(wanted)
    if _ICU.search(source):
        # Each language has its own number of plural forms.
        lost, added = Counter({*wanted} - {*given}), Counter({*given} - {*wanted})
    pairs, own_pairs = _pairs(wanted), _pairs(given)
    # A translator may set a title in italics.
    for pair in (own_pairs - pairs).elements():
        if all(added[tag] for tag in pair):
            added -= Counter(pair)
    yield from (f"{_shown(tag)} is missing" for tag in lost)
    yield from (f"{_shown(tag)} is added" for tag in added)
    if not (lost or added or _ICU.search(source)):
        yield from (f"{_shown(start)} is not closed in its place" for start, _ in pairs - own_pairs)


def _as_tag(code: str) -> Tag:
    if code.startswith("</"):
        return Tag("close", code)
    paired = code.startswith("<") and not code.endswith("/>") and not _VOID.match(code)
    return _compared(Tag("open" if paired else "empty", code))


def _compared(tag: Tag) -> Tag:
    """Without what a translation may change in it."""
    return tag._replace(code=_TRANSLATED_VALUE.sub(r"\1", tag.code).replace(" /", "/"))


def _pairs(tags: list[Tag]) -> Counter[tuple[Tag, Tag]]:
    """Which tag closes which. A translation may move them, but not cross or swap them."""
    pairs: Counter[tuple[Tag, Tag]] = Counter()
    opened = []
    for tag in tags:
        if tag.kind == "open":
            opened.append(tag)
        elif tag.kind == "close" and opened:
            pairs[opened.pop(), tag] += 1
    return pairs


def _shown(tag: Tag) -> str:
    return tag.code[:40] or f"the {'end ' if tag.kind == 'close' else ''}tag {tag.name}".strip()
