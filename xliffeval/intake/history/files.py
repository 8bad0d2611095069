"""What each file was taken for, and what a bill has to say of those that it leaves out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from xliffeval.bands import CONTESTED, DONE_BEFORE, MAYBE_DONE, PROBABLE
from xliffeval.columns import Column, columns_for
from xliffeval.intake.documents import Document
from xliffeval.intake.side_files import is_saved_work
from xliffeval.notices import File, Notice
from xliffeval.result import Row, Table, tabulate

DELIVERED, REVISION, REPLACED = "delivered", "revision", "replaced"
SENT_OUT, MEMORY, PASSED_OVER, HANDOVER = "sent out", "TM", "passed over", "handover"
ROLES = {
    DELIVERED: "Work that counts, whatever other file it looks like.",
    HANDOVER: "It goes on from another vendor's file, whose rows stay that vendor's.",
    REVISION: "A reviser's version of another file's translation.",
    REPLACED: "An earlier state or a copy of another file, which counts in its place.",
    SENT_OUT: "The job as it went out, before anybody worked on it.",
    MEMORY: "A translation memory.",
    PASSED_OVER: "No work of this job, such as a glossary or a reference file.",
}
"""What a label's `role` may say."""
EXPORT = "an export of other files here"

_COLUMNS = [
    *columns_for("file", "job", "vendor"),
    Column("role", "Taken for", "label"),
    Column("replaced_by", "Counts in", "file", help="Where the rows left out here count."),
    Column("reason", "Why", "label"),
    *columns_for("language_pair", "segments", "words"),
    Column("left_out", "Words left out", help="Those that count in another file, or are no work."),
    Column("held", "Words held", help="Those of which the files cannot tell whose work they are."),
]
_LEFT_OUT = {
    PASSED_OVER: "Passed over as no delivery: {files}. If one is, give it the role delivered "
    "with --labels.",
    MEMORY: "Taken for a TM, and not for work: {files}.",
    REPLACED: "Counted once, in the other file: {files}.",
    SENT_OUT: "Taken for the job as it was sent out, and left out: {files}. With --before, such "
    "a file gives the deliveries their bands and suggestions.",
    DELIVERED: "Part of these files is work that counts in another: {files}.",
}
_DOUBTS = {
    PROBABLE: "{file} looks like a second version of {other}, but only their text says so.",
    CONTESTED: "{file} and {other} are the same work, and nothing in them says whose it is.",
    MAYBE_DONE: "{file} may have been finished already in the copy that was sent out. If that "
    "holds raw MT, --mt-from with its name says so.",
}
_SAVED = "{file} has rows that were held when it was saved."
_SETTLING = (
    " So {words:#word} are held. One line under the header “file,role” in a file for --labels "
    "settles it. {choices:sentences}"
)


@dataclass
class Account:
    """What became of one file's rows."""

    document: Document
    role: str = DELIVERED
    reason: str | None = None
    job: str | None = None
    vendor: str | None = None
    parallel_to: str | None = None
    """A file in which the same segments were done a second time, and count too."""
    left_out: float = 0
    shared: float = 0
    """The finished words among those that are left out."""
    elsewhere: Counter[str] = field(default_factory=Counter)
    """How many of its rows count in each other file."""
    withheld: dict[tuple[str, str], float] = field(default_factory=dict)
    """Words by reason and other file."""

    @property
    def replaced_by(self) -> str | None:
        return max(sorted(self.elsewhere), key=self.elsewhere.__getitem__, default=None)

    @property
    def row(self) -> Row:
        document = self.document
        held = sum(words for (reason, _), words in self.withheld.items() if reason in _DOUBTS)
        return {
            "file": document.name,
            "job": self.job,
            "vendor": self.vendor,
            "role": self.role,
            "replaced_by": self.replaced_by,
            "reason": self.reason,
            "language_pair": document.languages,
            "segments": document.segments or None,
            "words": document.words and round(document.words, 2),
            "left_out": round(self.left_out, 2) or None,
            "held": round(held, 2) or None,
        }


def files_table(rows: Sequence[Row]) -> Table:
    is_plain = all(row["role"] == DELIVERED and not row["held"] for row in rows)
    return tabulate("files", "What each file was taken for", _COLUMNS, rows, detail=is_plain)


def side_roles(documents: Sequence[Document]) -> Iterator[tuple[str, str] | None]:
    """For each, the role and the reason if it lies among the deliveries and is none."""
    others = [document for document in documents if not document.is_reference]
    names = {PurePosixPath(document.name).name for document in others}
    kinds = {document.role for document in others}
    for document in documents:
        if document.is_reference:
            yield PASSED_OVER, "in a reference folder"
        elif document.is_explicit or document.role in ("delivery", "log"):
            yield None
        elif document.role == "memory":
            is_beside = kinds & {"delivery", "table"} and not is_saved_work(document.name)
            yield (MEMORY, "beside deliveries") if is_beside else None
        elif not names.isdisjoint(document.exported):
            yield PASSED_OVER, EXPORT
        elif document.role == "review" and "delivery" in kinds:
            yield PASSED_OVER, "a review table beside CAT files"
        elif not document.shows_work and "delivery" in kinds:
            yield PASSED_OVER, "a table without times, suggestions or origins beside CAT files"
        else:
            yield None


def findings(accounts: Sequence[Account]) -> list[Notice]:
    """What is held first, and then what is left out."""
    doubted = {a.document.name for a in accounts if any(r == PROBABLE for r, _ in a.withheld)}
    found = [notice for account in accounts for notice in _held(account, doubted)]
    contested = {other for a in accounts for reason, other in a.withheld if reason == CONTESTED}
    left: dict[str, list[Notice]] = defaultdict(list)
    for account in sorted(accounts, key=lambda account: -account.left_out):
        is_named = account.document.name in contested
        if not is_named and (account.shared or account.role not in (DELIVERED, REVISION)):
            role = DELIVERED if account.role == REVISION else account.role
            left[role].append(_listed(account))
    found += [
        Notice("left-out", said, files=left[role], role=role)
        for role, said in _LEFT_OUT.items()
        if role in left
    ]
    done = [
        Notice("file", "{file} ({words:#word})", file=File(account.document.name), words=words)
        for account in accounts
        if (words := account.withheld.get((DONE_BEFORE, "")))
    ]
    if done:
        said = "Somebody had finished this before it was sent out, so it does not count: {files}."
        found.append(Notice("done-before", said, files=done))
    return found


def paid_twice(accounts: Sequence[Account]) -> Iterator[Notice]:
    """It is right for a test, and a bill must say so."""
    pairs = [
        Notice("file", "{file} and {other}", file=File(a.document.name), other=File(a.parallel_to))
        for a in accounts
        if a.parallel_to and a.role == DELIVERED
    ]
    if pairs:
        said = (
            "One document was translated twice, each time in its own way, and both are paid: "
            "{pairs}. If one is a revision or was replaced, give it that role with --labels."
        )
        yield Notice("parallel", said, pairs=pairs)


def _listed(account: Account) -> Notice:
    other = account.replaced_by
    words = account.shared if account.role in (DELIVERED, REVISION) else account.left_out
    said = "{file} ({words:#word}, see {other})" if other else "{file} ({words:#word})"
    said = said if account.document.segments else "{file} (not read)"
    others = {"other": File(other)} if other else {}
    return Notice("file", said, file=File(account.document.name), words=words, **others)


def _held(account: Account, doubted: Collection[str]) -> Iterator[Notice]:
    file = File(account.document.name)
    for (reason, other), words in account.withheld.items():
        if reason not in _DOUBTS:
            continue
        others = {"other": File(other)} if other else {}
        # Of two probable versions in no known order, either may be the later one.
        ways = _ways_out(PROBABLE if other in doubted else reason, file, File(other))
        yield Notice(
            "held",
            (_DOUBTS[reason] if other or reason == MAYBE_DONE else _SAVED) + _SETTLING,
            file=file,
            reason=reason,
            words=words,
            choices=[
                Notice("choice", "{case}: “{file},{role}”.", case=case, file=labelled, role=role)
                for case, labelled, role in ways
                if labelled
            ],
            **others,
        )


def _ways_out(reason: str, file: File, other: File) -> list[tuple[str, File, str]]:
    """Each case in words, with the file and the role of the label that says so."""
    if reason == MAYBE_DONE:
        return [
            ("It is this vendor's translation", file, DELIVERED),
            ("They went on from it", file, HANDOVER),
            ("They only revised it", file, REVISION),
        ]
    if reason == CONTESTED:
        return [
            ("It belongs where the first lies", other, REPLACED),
            ("It belongs where the second lies", file, REPLACED),
        ]
    return [
        ("It replaces the other", other, REPLACED),
        ("It is separate work", file, DELIVERED),
        ("It goes on from the other", file, HANDOVER),
        ("It is a revision", file, REVISION),
    ]
