"""Invented histories whose true amounts are known, in every kind of file."""

import random
import shutil
import uuid
import zipfile
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

import xliffeval
from tests.job_files import STAMPED, WRITERS, Row, Stamp, table

RATES = 'currency = "EUR"\nper_word = 1\n[bands]\n100 = 30\nrepetition = 30\nmt = 70\nrevision = 20'
MT, MATCH, REVISION = 7, 3, 2
"""What a row of ten words pays."""
ROWS = 12


class Month:
    """Writes what vendors deliver into `in`, and keeps what each is truly owed."""

    def __init__(self, seed, suffix, folder):
        self.chance, self.suffix, self.folder = random.Random(seed), suffix, folder
        self.clock = datetime(2026, 5, 1, 9)
        self.owed, self.words, self.saved = Counter(), 0, 0
        (folder / "sent").mkdir(parents=True)
        for number in range(3):
            rows = self.job(f"manual-{number}.docx", self.document())
            if self.chance.random() < 0.4:
                self.job(f"manual-{number}.docx", self.new_edition(rows))
            if self.chance.random() < 0.4:
                self.sibling(f"sibling-{number}.docx", rows)

    def sentence(self):
        return " ".join(f"w{self.chance.randrange(10**6)}" for _ in range(10))

    def row(self, **facts):
        guid = str(uuid.UUID(int=self.chance.getrandbits(128), version=4))
        return Row(**{"guid": guid, "source": self.sentence(), "offer": self.sentence()} | facts)

    def document(self):
        matches = (0, ROWS - 1) if self.chance.random() < 0.5 else ()
        return [self.row(is_match=number in matches) for number in range(ROWS)]

    def new_edition(self, rows):
        """Most of it comes from the TM now."""
        kept = [self.row(source=r.source, offer=r.target or r.offer, is_match=True) for r in rows]
        return [kept[0], self.row(), self.row(), *kept[3:]]

    def sibling(self, name, rows):
        """Another product's manual. Its translator makes the same edits to the same MT."""
        shared = self.chance.choice([6, 11])
        own = [self.row(source=row.source, offer=row.offer, is_match=row.is_match) for row in rows]
        own[shared:] = [self.row() for _ in own[shared:]]
        self.save("sent", name, own)
        done = self.translated(own, "a", range(ROWS))
        same = zip(done[:shared], rows, strict=False)
        done[:shared] = [row if row.is_match else replace(row, target=o.target) for row, o in same]
        self.deliver("a", name, done)

    def stamp(self, login):
        self.clock += timedelta(seconds=self.chance.randrange(5, 90))
        return Stamp(login, self.clock)

    def translated(self, rows, vendor, numbers):
        """The 100% matches that pre-translation confirmed go with the rows beside them."""
        rows, login = list(rows), f"login-{vendor}"
        for number in numbers:
            row = rows[number]
            self.owed[vendor] += MATCH if row.is_match else MT
            if not row.is_match:
                text = self.sentence() if number % 4 else row.offer
                rows[number] = replace(
                    row, target=text, translated=self.stamp(login), changed=self.stamp(login)
                )
        return rows

    def changed(self, rows, login):
        numbers = self.chance.sample([n for n, row in enumerate(rows) if row.target], 1)
        return [
            replace(row, target=self.sentence(), changed=self.stamp(login)) if n in numbers else row
            for n, row in enumerate(rows)
        ]

    def job(self, name, sent):
        self.save("sent", name, sent)
        if self.chance.random() < 0.2:
            self.deliver("", name, sent)
        is_new = sum(row.is_match for row in sent) <= 2
        stories = ["one", "split", "handover", "in two goes"] if is_new else ["one"]
        stories += [] if any(row.is_match for row in sent) else ["side by side"]
        story, first, rest = self.chance.choice(stories), range(6), range(6, ROWS)
        if story in ("one", "side by side"):
            last, rows = "a", self.translated(sent, "a", range(ROWS))
            if story == "side by side":
                self.deliver("b", name, self.translated(sent, "b", range(ROWS)))
        else:
            half, last = self.translated(sent, "a", first), "a" if story == "in two goes" else "b"
            self.deliver("a", name, half)
            rows = self.translated(sent if story == "split" else half, last, rest)
        self.deliver(last, name, rows)
        if story == "split":
            rows = half[:6] + rows[6:]
        elif story != "handover" and self.chance.random() < 0.5:
            rows = self.changed(rows, self.chance.choice([f"login-{last}", "laptop"]))
            self.deliver(last, self.chance.choice([name, f"final {name}"]), rows)
        if self.chance.random() < 0.4:
            approved = [replace(row, reviewer="login-c") for row in self.changed(rows, "login-c")]
            self.owed["c"] += REVISION * ROWS
            self.deliver("c", name, approved)
        elif self.suffix in STAMPED and story != "split" and self.chance.random() < 0.3:
            self.write(f"in/{last}", ".csv", table(name, rows, stamped=True))
        return rows

    def deliver(self, vendor, name, rows):
        path = self.save(f"in/{vendor}", name, rows)
        if self.chance.random() < 0.2:
            shutil.copy(path, path.with_stem(f"copy of {path.stem}"))
            self.words += 10 * ROWS
        if self.chance.random() < 0.2:
            with zipfile.ZipFile(path.with_suffix(".zip"), "w") as package:
                package.write(path, f"de/{path.name}")
            path.unlink()

    def save(self, folder, name, rows):
        return self.write(folder, self.suffix, WRITERS[self.suffix](name, rows))

    def write(self, folder, suffix, text):
        """Under a name that gives nothing away."""
        path = self.folder / folder / f"{self.chance.randrange(10**9)}{suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        self.words += 10 * ROWS * folder.startswith("in")
        return path


def billed(folder, **options):
    (folder / "rates.toml").write_text(RATES)
    bill = xliffeval.price(
        folder / "in", rates=folder / "rates.toml", vendor_from="folder", **options
    )
    paid = Counter({row["vendor"]: row["amount"] for row in bill["totals"] if row["amount"]})
    return bill, paid, sum(row["held"] or 0 for row in bill["totals"])


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("seed", range(12))
def test_nobody_gets_more_than_the_truth_and_what_is_missing_is_held(tmp_path, suffix, seed):
    month = Month(seed, suffix, tmp_path)
    bill, paid, held = billed(tmp_path, before=tmp_path / "sent" if seed % 2 else (), text=seed < 6)
    assert not paid - month.owed
    assert (month.owed - paid).total() <= held
    if suffix in STAMPED:
        assert (paid, held) == (month.owed, 0)
    accounted = sum(row["words"] or 0 for name in ("totals", "unpaid") for row in bill[name])
    assert accounted == month.words


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("seed", range(20, 24))
def test_renaming_repacking_reordering_and_copying_never_raise_a_bill(tmp_path, suffix, seed):
    month = Month(seed, suffix, tmp_path)
    _, before, _ = billed(tmp_path, repetitions="job")
    for path in sorted((tmp_path / "in").glob("*/*")):
        moved = path.rename(path.with_stem(f"{month.chance.randrange(10**9)}"))
        if month.chance.random() < 0.3:
            with zipfile.ZipFile(moved.with_name(f"again {moved.stem}.zip"), "w") as package:
                package.write(moved, f"other{moved.suffix}")
        elif month.chance.random() < 0.2:
            (tmp_path / "in/z").mkdir(exist_ok=True)
            shutil.copy(moved, tmp_path / "in/z")
    _, after, _ = billed(tmp_path, repetitions="job")
    assert after.total() <= before.total()
