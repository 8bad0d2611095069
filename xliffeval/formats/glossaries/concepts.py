"""What all glossaries hold: concepts, their terms in each language, and each term's status."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from xliffeval.errors import InputError
from xliffeval.formats.interface import Reading
from xliffeval.formats.pairs import UNKNOWN, choose_sides, no_pair
from xliffeval.notices import Excerpt, Notice
from xliffeval.segment import Segment

MAX_PAIRS = 10_000
"""Of one concept. They grow with the square of its terms."""

# The first that fits counts, as "not recommended" holds "recommended".
_STATUSES = {
    "deprecated": r"deprecat|supersed|forbid|prohibit|obsolete|reject|blacklist|banned|blocked"
    r"|outdated|avoid|not ?(recommend|allow|approv|permit)|do ?not|don't|verbot|abgelehnt|veraltet"
    r"|gesperrt|nicht|unzul|interdit|déconseill|obsolet|rejet|prohibid|rechaz|vietat",
    "admitted": r"admit|allow|permit|accept|non.?(standard|preferred)|not ?preferred|provisional"
    r"|propos|unapproved|^new|draft|erlaubt|zugelassen|zulässig|admis|autoris|ammess",
    "preferred": r"prefer|préfér|recommend|standard|legal|regulated|bevorzugt|vorzug|privilégi",
}
_STATUS_FIELD = re.compile(r"status|normative|usage$|verwendung$|statut|estado|stato")
_SWITCHES = {"forbidden": "deprecated", "deprecated": "deprecated", "preferred": "preferred"}
_BEST_FIRST = ("preferred", None, "admitted", "deprecated")


class Term(NamedTuple):
    language: str
    text: str
    status: str | None = None


class Concept(NamedTuple):
    terms: list[Term]
    note: str | None = None
    domain: str | None = None


def status_of(fields: Iterable[tuple[str, str]], unknown: set[str]) -> str | None:
    """By the names and values of a term's fields. Adds the values that it cannot place."""
    found = set()
    for name, value in fields:
        found.add(status := _status(name.lower(), value.strip().lower()))
        if status == "?":
            unknown.add(value.strip())
    return next(
        (status for status in ("deprecated", "preferred", "admitted") if status in found), None
    )


@lru_cache(maxsize=1024)
def _status(name: str, value: str) -> str | None:
    if name in _SWITCHES:
        return _SWITCHES[name] if value in ("true", "yes", "1") else None
    # How far the work on an entry has come does not rank its terms.
    if not _STATUS_FIELD.search(name) or re.search("process|working", name) or not value:
        return None
    known = (status for status, spelled in _STATUSES.items() if re.search(spelled, value))
    return next(known, None if re.match("approved|final|valid|freigegeben", value) else "?")


def rows(
    concepts: Sequence[Concept], declared: str | None, unknown: set[str], reading: Reading
) -> Iterator[Segment]:
    """A concept's best terms come first. A row with a deprecated one stays out of TMs."""
    spellings = {t.language.lower(): t.language for concept in concepts for t in concept.terms}
    languages = list(spellings.values())
    if not languages:
        return
    sources, targets = choose_sides(languages, declared, reading)
    if not sources:
        raise no_pair(languages)
    if unknown:
        said = "Terms with a status that is not known here count as allowed: {values:q}."
        reading.warnings.append(
            Notice("term-status", said, values=[*map(Excerpt, sorted(unknown))])
        )
    for target in [languages[place] for place in targets] or [UNKNOWN]:
        for number, concept in enumerate(concepts, 1):
            yield from _pairs(concept, str(number), languages[sources[0]], target)


def _pairs(concept: Concept, number: str, *languages: str) -> Iterator[Segment]:
    sources, targets = (
        sorted(
            (term for term in concept.terms if term.language.lower() == language.lower()),
            key=lambda term: _BEST_FIRST.index(term.status),
        )
        for language in languages
    )
    if len(sources) * len(targets) > MAX_PAIRS:
        said = "entry {number} has over {most:,} pairs of terms. Split it, and export it again."
        raise InputError(Notice("too-large", said, number=int(number), most=MAX_PAIRS))
    if not sources and not targets:
        return
    missing = [Term(UNKNOWN, "")]
    pairs = list(product(sources or missing, targets or missing))
    for index, (source, target) in enumerate(pairs):
        yield Segment(
            id=f"{number}[{index}]" if len(pairs) > 1 else number,
            source_lang=None if languages[0] == UNKNOWN else languages[0],
            target_lang=None if languages[1] == UNKNOWN else languages[1],
            source=source.text or None,
            target=target.text or None,
            origin="unknown",
            status="confirmed" if target.text else "untranslated",
            domain=concept.domain,
            comments=concept.note,
            rejected="deprecated" in (source.status, target.status) or None,
            extra={
                "concept": number,
                "source_status": source.status,
                "target_status": target.status,
            },
        )
