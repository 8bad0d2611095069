"""The match rate: which words count, what makes 100, and which of equal matches is taken."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extractOne

from xliffeval.errors import InputError
from xliffeval.intake.scoring import MAX_CHARACTERS
from xliffeval.metrics.lookup import closest, closest_earlier
from xliffeval.notices import Excerpt, File, Notice
from xliffeval.text import UNSPACED, Tag, decode, untagged

FORMULA = (
    "The match rate is 100 × (1 − word edits / words of the longer source), rounded down. Letter "
    "case, punctuation around words and tags do not count as edits, but only a source with "
    "identical text and tags scores 100; any other scores 99 at most."
)
_EDGE = rf"[\s{UNSPACED}]"
_LOOSE_PUNCTUATION = rf"(^|{_EDGE})\p{{P}}+|\p{{P}}+($|{_EDGE})"


class Match(NamedTuple):
    rate: int
    entry: int


class Sources:
    """A table's sources, spelled for each kind of comparison."""

    def __init__(self, table: pl.DataFrame) -> None:
        table = table.select(pl.col("source").str.normalize("NFC").str.strip_chars(), "tags")
        words = untagged("source").str.to_lowercase().str.replace_all(_LOOSE_PUNCTUATION, "$1 $2")
        self.words: list[str] = table.select(words).to_series().to_list()
        self.texts: list[str] = table["source"].to_list()
        self.tags: list[str | None] = table["tags"].to_list()

    def identity(self, row: int) -> tuple[str | Tag, ...]:
        """Equal for two rows only if their text and tags are."""
        return tuple(decode(self.texts[row], self.tags[row]))


def best_matches(segments: pl.DataFrame, entries: pl.DataFrame, minimum: int) -> list[Match | None]:
    """Each segment's best entry, if it reaches `minimum`."""
    if entries.is_empty():
        return [None] * segments.height
    _refuse_long(segments)
    ours, theirs = Sources(segments), Sources(entries)
    # A text that recurs, on either side, is looked up once.
    asked, held = _rows_by_words(ours), _rows_by_words(theirs)
    groups = list(held.values())
    matches: list[Match | None] = [None] * segments.height
    found = closest(list(asked), list(held), minimum)
    for (words, rows), best in zip(asked.items(), found, strict=True):
        tied = sorted(e for group in best.entries for e in groups[group]) if best else []
        exact = {theirs.identity(entry): entry for entry in reversed(held.get(words, ()))}
        texts = [theirs.texts[entry] for entry in tied]
        for row in rows:
            if (entry := exact.get(ours.identity(row))) is not None:
                matches[row] = Match(100, entry)
            elif best:
                nearest = extractOne(ours.texts[row], texts, scorer=Levenshtein.distance)
                assert nearest is not None
                matches[row] = Match(min(best.rate, 99), tied[nearest[2]])
    return [match if match and match.rate >= minimum else None for match in matches]


def internal_rates(segments: pl.DataFrame, minimum: int) -> list[int | None]:
    """Each segment's best rate against an earlier one. A repetition has its first occurrence's."""
    _refuse_long(segments)
    sources = Sources(segments)
    distinct = dict(zip(sources.texts, sources.words, strict=True))
    found = closest_earlier(list(distinct.values()), minimum)
    rates = {
        text: min(best.rate, 99)
        for text, best in zip(distinct, found, strict=True)
        if best and minimum < 100
    }
    return [rates.get(text) for text in sources.texts]


def with_own_tags(
    source: Sequence[str | Tag], entry: tuple[str, str, str | None]
) -> list[str | Tag]:
    """The translation of an entry (source, target, tags), with the segment's own tags in it.

    Formats spell one tag differently, so the nth tag of a kind stands for the segment's nth.
    """
    old, target = decode(entry[0], entry[2]), decode(entry[1], entry[2])
    ours = dict.fromkeys(run for run in source if isinstance(run, Tag))
    theirs = dict.fromkeys(run for run in old if isinstance(run, Tag))
    spare: dict[str, deque[Tag]] = defaultdict(deque)
    for tag in ours:
        if tag not in theirs:
            spare[tag.kind].append(tag)
    renamed: dict[str | Tag, Tag] = {
        tag: spare[tag.kind].popleft() for tag in theirs if tag not in ours and spare[tag.kind]
    }
    return [renamed.get(run, run) for run in target]


def _rows_by_words(sources: Sources) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for row, words in enumerate(sources.words):
        rows[words].append(row)
    return rows


def _refuse_long(segments: pl.DataFrame) -> None:
    if (long := segments["source"].str.len_chars() > MAX_CHARACTERS).any():
        file, id = segments.filter(long).select("file", "id").row(0)
        said = (
            "{file}: segment {id} has over {n:,} characters, too many to match. Split it into "
            "sentences or paragraphs."
        )
        place = {"file": File(file), "id": Excerpt(id) if id else "without an id"}
        raise InputError(Notice("too long", said, n=MAX_CHARACTERS, **place))
