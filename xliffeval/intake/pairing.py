"""What the files as they were sent out (`--before`) say of the deliveries' rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import polars as pl

from xliffeval.bands import is_untouched, unfinished
from xliffeval.columns import SCHEMA
from xliffeval.formats.revisions import REVIEWED
from xliffeval.intake.counterparts import Copy, Counterparts, align, copies, nearest
from xliffeval.intake.documents import Document
from xliffeval.intake.history.candidates import SAME_TEXT
from xliffeval.intake.history.handover import Done, with_done, with_earlier_work
from xliffeval.intake.normalize import DOCUMENT
from xliffeval.intake.offers import (
    OFFERED,
    Offer,
    joined,
    offered,
    split_like,
    take_offers,
    with_offers,
)
from xliffeval.languages import same_language
from xliffeval.notices import Excerpt, Notice, about
from xliffeval.text import decode

_NEEDED = (
    *(*DOCUMENT, "id", "_identity", "_format", *OFFERED, "tags", "match", "qe", "engine", "locked"),
    *("_done", "status"),
)
_RENAMED_TEXT = 0.95
"""Of both documents, where their names differ: sibling manuals share most of their text too."""


class Sent(NamedTuple):
    """What one delivered row was when it went out."""

    offer: Offer
    done: Done | None


def sent_copies(documents: Sequence[Document]) -> list[Copy]:
    """With no more than pairing needs, as those of a whole archive are held at once."""
    sizes = pl.Series([document.table.height for document in documents])
    about_files = pl.DataFrame(
        {"_format": [d.format for d in documents], "_role": [d.role for d in documents]}
    ).select(pl.all().repeat_by(sizes).explode())
    table = pl.concat((d.table for d in documents), how="diagonal_relaxed", rechunk=True)
    table = with_done(table.hstack(about_files))
    texts = [name for name in (REVIEWED[0], "target", "suggestion") if name in table]
    if REVIEWED[1] in table:
        table = table.with_columns(tags=pl.coalesce(REVIEWED[1], "tags"))
    table = with_offers(table, texts)
    return copies(table, _NEEDED)


class SentOut:
    def __init__(self, sent: Iterable[Copy], binding: bool = False) -> None:
        """For a bill, what was sent is `binding`, whatever the translator unlocked or inserted."""
        self.binding = binding
        self.counterparts = Counterparts(sent)
        self.by_identity: dict[str | None, list[Copy]] = defaultdict(list)
        for copy in self.counterparts.all:
            self.by_identity[copy.first_identity].append(copy)
        self.by_identity.pop(None, None)

    def pair(self, table: pl.DataFrame, documents: Sequence[Document]) -> pl.DataFrame:
        """The table's `_part` is each row's place among the documents, which get the warnings."""
        sent: dict[int, Sent] = {}
        for delivered in copies(table):
            rows, own = delivered.table["_row"].to_list(), documents[delivered.table["_part"][0]]
            agreed = _agreed(delivered, self._copies(delivered, own.format))
            sent.update((rows[row], found) for row, found in agreed)
        offers = [sent[row].offer if row in sent else None for row in range(table.height)]
        table = take_offers(self._as_bound(table, offers, documents), offers).with_columns(
            _sent_origin=pl.Series([offer and offer.origin for offer in offers], dtype=pl.String),
            _sent_match=pl.Series([o and o.match for o in offers], dtype=SCHEMA["match"]),
        )
        _warn_of_unpaired(table, documents)
        done = {row: (found.offer, found.done) for row, found in sent.items() if found.done}
        return with_earlier_work(table, done)

    def _copies(self, delivered: Copy, tool: str) -> list[Copy]:
        known = (c for each in delivered.identities for c in self.by_identity.get(each, ()))
        found = [c for c in dict.fromkeys(known) if same_language(c.language, delivered.language)]
        found = found or self.counterparts.of(delivered, cache(partial(_fits, delivered, tool)))
        if len(found) > 1:
            found = nearest(_latest_before(found, delivered), delivered)
        return found

    def _as_bound(
        self, table: pl.DataFrame, sent: Sequence[Offer | None], documents: Sequence[Document]
    ) -> pl.DataFrame:
        """With the locks as sent, and without the suggestions that took the place of those sent."""
        was_locked = pl.lit(pl.Series([offer and offer.locked for offer in sent], dtype=pl.Boolean))
        # A stale target stands in for its own suggestion only until the real one is known.
        stale = was_locked.is_not_null() & is_untouched() & (pl.col("origin") == "unknown")
        # What was locked after it was finished is work like any other.
        locked_later = ~was_locked & unfinished().is_null() & pl.col("_by_hand").ne_missing(False)
        table = table.with_columns(
            suggestion=pl.when(~stale.fill_null(False)).then("suggestion"),
            locked=pl.when(locked_later, "locked").then(False).otherwise("locked"),
        )
        if not self.binding:
            return table
        unlocked = table.filter(was_locked, pl.col("locked").ne_missing(True))["_part"]
        for part, rows in Counter(unlocked).items():
            said = (
                "{rows:#segment} went out locked and came back unlocked, and will not be paid. If "
                "that work was agreed, set locked to false with --labels."
            )
            notice = Notice("unlocked", said, rows=rows)
            documents[part].warnings.append(about(documents[part].name, notice))
        matched = pl.Series([bool(o and o.text and o.origin in ("mt", "tm")) for o in sent])
        return table.with_columns(
            locked=pl.when(was_locked).then(True).otherwise("locked"),
            suggestion=pl.when(is_untouched() | ~matched).then("suggestion"),
        )


def _warn_of_unpaired(table: pl.DataFrame, documents: Sequence[Document]) -> None:
    unpaired = table.select("_part", "id", of=pl.len().over("_part"))
    unpaired = unpaired.filter(table["_sent_origin"].is_null())
    for part, rows, ids in unpaired.group_by("_part", "of").agg("id").iter_rows():
        said = (
            "{rows:#segment} of {of:,} stayed unpaired, as --before has no one segment with "
            "that source (ids {ids})."
        )
        excerpts = [Excerpt(each) for each in ids if each]
        notice = Notice("unpaired", said, rows=len(ids), of=rows, ids=excerpts)
        documents[part].warnings.append(about(documents[part].name, notice))


def _fits(delivered: Copy, tool: str, sent: Copy) -> bool:
    """Whether it is this very document, and no sibling or other edition."""
    ours, theirs = set(delivered.identities) - {None}, set(sent.identities) - {None}
    if not ours.isdisjoint(theirs):
        return True
    is_named = not delivered.names.isdisjoint(sent.names)
    if ours and theirs and tool == sent.table["_format"][0]:
        return is_named and "".join(delivered.sources) == "".join(sent.sources)
    shared = sum(len(delivered.sources[row]) for rows, _ in align(delivered, sent) for row in rows)
    shorter, longer = sorted(sum(map(len, copy.sources)) for copy in (delivered, sent))
    if not is_named and delivered.table["document"][0] and sent.table["document"][0]:
        return shared >= _RENAMED_TEXT * longer
    return shared >= SAME_TEXT * shorter


def _latest_before(found: Sequence[Copy], delivered: Copy) -> list[Copy]:
    """A job that went from hand to hand went out several times."""
    finished = delivered.table.select(unfinished().is_null()).to_series()
    approved = (delivered.table["status"] == "reviewed").sum()

    def progress(sent: Copy) -> tuple[bool, int]:
        done = sent.table["_done"].struct["sure"].sum()
        is_revised = approved > (sent.table["status"] == "reviewed").sum()
        return (not done or is_revised or done < finished.sum()), int(done)

    best = max(map(progress, found))
    return [sent for sent in found if progress(sent) == best]


def _agreed(delivered: Copy, fitting: Sequence[Copy]) -> list[tuple[int, Sent]]:
    """Where several sent-out copies fit equally well, only what they agree on is known."""
    if not fitting:
        return []
    first, *others = (dict(_as_sent(delivered, copy)) for copy in fitting)
    for copy in fitting:
        copy.forget()
    return [
        (row, found)
        for row, found in first.items()
        if all(other.get(row, found).offer[:3] == found.offer[:3] for other in others)
    ]


def _as_sent(delivered: Copy, sent: Copy) -> Iterator[tuple[int, Sent]]:
    offers, done = offered(sent), sent.table["_done"].to_list()
    for ours, theirs in align(delivered, sent):
        offer = joined(offers[theirs.start : theirs.stop])
        if len(ours) == 1:
            yield ours[0], Sent(offer, done[theirs[0]])
        else:
            targets = delivered.table[ours.start : ours.stop].select("target", "tags").iter_rows()
            parts = split_like(offer.text, [decode(*target) for target in targets])
            for row, part in zip(ours, parts, strict=True):
                # An estimate for the whole says nothing of each part.
                yield row, Sent(offer._replace(text=part, qe=None), done[theirs[0]])
