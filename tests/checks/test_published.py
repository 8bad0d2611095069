"""False alarms and planted faults, on the post-edits of two studies."""

import random
import re

import polars as pl
import pytest

from xliffeval.checks.names import OF_THE_TEXT
from xliffeval.checks.problems import find_problems
from xliffeval.intake.batch import collect
from xliffeval.settings import Settings

TEXTS = ("source", "suggestion", "target", "tags", "source_lang", "target_lang")


@pytest.fixture(scope="module", params=["zouhar2021", "scarton2019"])
def post_edits(request, shared):
    folder = shared / "datasets" / request.param
    if request.param == "zouhar2021":
        rows = collect(
            folder / "mxliff", Settings(labels=folder / "labels.csv"), scored=False
        ).table
        return rows.filter("_delivered").select(TEXTS)
    names = re.findall(r"<(.*?)>", (folder / "header").read_text())
    options = {"separator": "\t", "quote_char": None, "has_header": False, "infer_schema": False}
    rows = pl.concat(
        pl.read_csv(folder / f"ann{n}", new_columns=names, **options) for n in range(5)
    )
    languages = {"source_lang": pl.lit("en"), "target_lang": pl.lit("es")}
    return rows.select(
        source="S", suggestion="MT", target="PE", tags=pl.lit(None, pl.String), **languages
    )


def test_few_finished_segments_are_flagged(post_edits):
    assert post_edits.height in (1482, 5235)
    assert find_problems(post_edits, OF_THE_TEXT)["row"].n_unique() <= 0.01 * post_edits.height


def with_number(change):
    def plant(source, target, chance):
        if not (found := [n for n in re.finditer(r"\d+", target) if n[0] in source]):
            return None
        number = chance.choice(found)
        new = change(number[0], chance)
        return new != number[0] and (
            source,
            target[: number.start()] + new + target[number.end() :],
        )

    return plant


def another_digit(digits, chance):
    place = chance.randrange(len(digits))
    return digits[:place] + str(chance.randrange(10)) + digits[place + 1 :]


def with_code(code, broken):
    def plant(source, target, chance):
        def inserted(text, code):
            words = text.split()
            place = chance.randrange(len(words))
            words[place] = code.replace("_", words[place])
            return " ".join(words)

        return inserted(source, code), inserted(target, broken)

    return plant


def half_translated(source, target, chance):
    left, done = source.split(), target.split()
    if len(left) >= 20:
        return source, " ".join(done[: len(done) // 2] + left[len(left) // 2 :])
    return None


FAULTS = {
    "changed digit": ("numbers", with_number(another_digit)),
    "swapped digits": ("numbers", with_number(lambda digits, _: digits[1::-1] + digits[2:])),
    "added zero": ("numbers", with_number(lambda digits, _: digits + "0")),
    "lost number": ("numbers", with_number(lambda digits, _: "")),
    "lost tags": ("tags", with_code("<b>_</b>", "_")),
    "lost end tag": ("tags", with_code("<b>_</b>", "<b>_")),
    "swapped tags": ("tags", with_code("<b>_</b>", "</b>_<b>")),
    "translated placeholder": ("tags", with_code("_ {name}", "_ {nombre}")),
    "copied source": (
        "untranslated",
        lambda source, target, _: source != target and (source, source),
    ),
    "half translated": ("untranslated", half_translated),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_planted_faults_are_found(post_edits, fault):
    check, plant = FAULTS[fault]
    flagged = find_problems(post_edits, [check])["row"].implode()
    clean = post_edits.filter(~pl.int_range(pl.len(), dtype=pl.UInt32).is_in(flagged))
    chance, planted = random.Random(1), []
    rows = clean.sample(fraction=1, shuffle=True, seed=1).to_dicts()
    for place, row in enumerate(rows):
        if len(planted) < 400 and (texts := plant(row["source"], row["target"], chance)):
            row["source"], row["target"] = texts
            planted.append(place)
    found = {*find_problems(pl.DataFrame(rows, clean.schema), [check])["row"]} & {*planted}
    assert len(planted) > 300
    assert len(found) >= 0.95 * len(planted)
