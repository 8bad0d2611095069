"""`review spans`: how marks of comprehensibility and of adequacy overlap, after Popović."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

import polars as pl

from xliffeval.columns import Column, columns_for, interval_columns
from xliffeval.errors import InputError
from xliffeval.formats.spans import MAJOR, MINOR, NONE, Word
from xliffeval.notices import File, Notice, interval
from xliffeval.result import Chart, Result, Table, tabulate
from xliffeval.text import UNSPACED
from xliffeval.workflows.review import agreement, intervals
from xliffeval.workflows.review.intervals import ratios
from xliffeval.workflows.review.judgements import CRITERION
from xliffeval.workflows.review.spans.reading import MarkedText

# By adequacy and comprehensibility, in the order of the paper's Table 2.
RELATIONS = {
    (MAJOR, NONE): ("A-Major", "Wrong, reads well"),
    (MAJOR, MINOR): ("A-Major+C-Minor", "Wrong, reads oddly"),
    (MAJOR, MAJOR): ("A+C-Major", "Wrong, unclear"),
    (MINOR, MAJOR): ("A-Minor+C-Major", "Flawed, unclear"),
    (NONE, MAJOR): ("C-Major", "Right, unclear"),
    (MINOR, MINOR): ("A+C-Minor", "Flawed, reads oddly"),
    (NONE, MINOR): ("C-Minor", "Right, reads oddly"),
    (MINOR, NONE): ("A-Minor", "Flawed, reads well"),
}
CRITERIA = ("comprehensibility", "adequacy")

_A, _C, _TYPE = pl.col("adequacy"), pl.col("comprehensibility"), pl.col("type")
_WRONG = _A == MAJOR
_HIDDEN, _HALF_HIDDEN = _WRONG & (_C == NONE), _WRONG & (_C == MINOR)
_RELATION = Column("relation", "Relation", "label", help="A is adequacy, C comprehensibility.")
_WORDS = Column("words", "Words", help="Words of the translation.")
_PERCENT = Column("percent", "Of all words", "percent", 2)
_PASSAGE = (
    Column("line", "Line"),
    _RELATION,
    Column("passage", "Passage", "text"),
    Column("translation", "Translation", "text"),
)
_SEEN = {"C": "comprehensibility only", "A": "adequacy only", "AC": "both"}


def summarize(texts: Sequence[MarkedText]) -> Result:
    lines = _lines(texts)
    marks = _tabulated(texts, lines)
    # A gap that only the monolingual reader sensed is no part of the translation.
    words = marks.filter((pl.col("text") != "") & (pl.col("omission") != "C"))
    if words.is_empty():
        said = "{file}: it holds marks, but no words. Pass the marked translation."
        raise InputError(Notice("empty", said, file=File(texts[0].name)))
    passages, omissions = _misleading(words, texts), _omissions(marks)
    agreed = agreement.agreement_tables(
        _for_agreement(marks, lines), "On each segment's worst mark."
    )
    return Result(
        "Comprehensibility and adequacy",
        findings=[
            *_findings(words, omissions, passages),
            *(agreement.describe(agreed[0], CRITERIA) if agreed[0].rows else ()),
        ],
        tables=[
            _issues(words),
            _relations(words),
            *_types(marks),
            omissions,
            _files(words),
            *agreed,
            tabulate(
                "misleading",
                "Misleading passages",
                [*columns_for("file"), *_PASSAGE, *columns_for("source")],
                passages,
                "Wrong in meaning, yet a reader without the source saw little or nothing amiss.",
                detail=passages.height > 12,
            ),
        ],
        charts=[
            Chart("Marked words", "bars", "relations", "meaning", ["percent"], y_title="% of words")
        ],
        method=[
            "Words are those of the translation, with the omission marks of the adequacy pass. An "
            "error type counts once for each passage, however many words it has.",
            intervals.METHOD,
        ],
        columns=[*_PASSAGE[1:3], Column("passage_words", "Words of the passage")],
        working=passages.cast({"line": pl.String}).rename(
            {"line": "id", "translation": "suggestion"}
        ),
    )


def _lines(texts: Sequence[MarkedText]) -> pl.DataFrame:
    """Several people's marks on one line of the same translation share a `_segment`."""
    translations: list[list[str]] = []
    rows = []
    for text in texts:
        same = (n for n, other in enumerate(translations) if _alike(text.letters, other))
        if (number := next(same, len(translations))) == len(translations):
            translations.append(text.letters)
        rows += [(text.name, n, number, len(line)) for n, line in enumerate(text.lines, 1)]
    table = pl.DataFrame(rows, ["file", "line", "translation", "size"], orient="row")
    table = table.with_columns(_segment=pl.struct("translation", "line").hash())
    return table.filter(pl.max("size").over("_segment") > 0).drop("translation")


def _alike(lines: Sequence[str], others: Sequence[str]) -> bool:
    """Markers slip now and then, but two engines rarely agree on nine lines in ten."""
    same = [one == other for one, other in zip_longest(lines, others, fillvalue="") if one or other]
    return sum(same) >= 0.9 * len(same)


def _tabulated(texts: Sequence[MarkedText], lines: pl.DataFrame) -> pl.DataFrame:
    """One row a word."""
    places = lines.filter(pl.col("size") > 0)
    columns = zip(*(word for text in texts for line in text.lines for word in line), strict=True)
    names = {3 * a + c: name for (a, c), (name, _) in RELATIONS.items()}
    return (
        places.select(pl.exclude("size").repeat_by("size").explode())
        .hstack(pl.DataFrame(dict(zip(Word._fields, columns, strict=True))))
        .with_columns(relation=(3 * _A + _C).replace_strict(names, default=None))
    )


def _issues(words: pl.DataFrame) -> Table:
    rows = []
    for criterion in CRITERIA:
        for name, grade in (("major", MAJOR), ("minor", MINOR)):
            n = int((words[criterion] == grade).sum())
            share = 100 * n / words.height
            rows.append({"criterion": criterion, "grade": name, "words": n, "percent": share})
    columns = [CRITERION, Column("grade", "Grade", "label"), _WORDS, replace(_PERCENT, digits=1)]
    return tabulate("issues", "Words with issues", columns, rows)


def _relations(words: pl.DataFrame) -> Table:
    counts = dict(words["relation"].value_counts().rows())
    wrong = words.select(_WRONG.sum()).item()
    rows = [
        {
            "relation": name,
            "meaning": meaning,
            "words": (n := counts.get(name, 0)),
            "percent": 100 * n / words.height,
            "percent_of_major": 100 * n / wrong if adequacy == MAJOR and wrong else None,
        }
        for (adequacy, _), (name, meaning) in RELATIONS.items()
    ]
    share = Column("percent_of_major", "Of wrong words", "percent", 1, "Of major adequacy errors.")
    columns = [_RELATION, Column("meaning", "Meaning", "label"), _WORDS, _PERCENT, share]
    return tabulate("relations", "How the two kinds of issue overlap", columns, rows)


def _types(marks: pl.DataFrame) -> list[Table]:
    """Like the paper, for major issues only."""
    order = [name for grades, (name, _) in RELATIONS.items() if MAJOR in grades]
    run = pl.struct("file", "line", "relation", "type")
    starts = (pl.col("text") == "") | run.ne_missing(run.shift())
    rows = (
        marks.filter(pl.col("omission") != "C")
        .filter(starts & (_TYPE != "") & pl.col("relation").is_in(order))
        .with_columns(_TYPE.str.split("+"))
        .explode("type")
        .with_columns(_TYPE.first().over(_TYPE.str.to_lowercase()))
        .group_by("relation", "type")
        .agg(issues=pl.len().cast(pl.Int64))
        .with_columns(percent=100 * pl.col("issues") / pl.sum("issues").over("relation"))
        .sort(pl.col("relation").cast(pl.Enum(order)), -pl.col("issues"), "type")
    )
    share = Column("percent", "Share", "percent", 1, "Of this relation's typed issues.")
    columns = [_RELATION, Column("type", "Error type", "name"), Column("issues", "Issues"), share]
    first = rows.filter(pl.int_range(pl.len()).over("relation") < 3)
    return [
        tabulate("top_types", "The most frequent error types", columns, first),
        tabulate("types", "All error types", columns, rows, detail=True),
    ]


def _omissions(marks: pl.DataFrame) -> Table:
    counts = {name: int((marks["omission"] == code).sum()) for code, name in _SEEN.items()}
    total = sum(counts.values())
    rows = [
        {"seen_in": name, "omissions": n, "percent": 100 * n / total if total else None}
        for name, n in counts.items()
    ]
    columns = [
        Column("seen_in", "Seen in", "label"),
        Column("omissions", "Omissions"),
        Column("percent", "Share", "percent", 1),
    ]
    return tabulate("omissions", "Omissions", columns, rows)


def _hidden_share(words: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
    shares = ratios(words, keys, 100 * _HIDDEN.cast(pl.Int64), _WRONG.cast(pl.Int64), "hidden")
    return shares.with_columns(pl.col("low", "high").clip(0, 100))


def _files(words: pl.DataFrame) -> Table:
    sizes = words.group_by("file").agg(words=pl.len(), wrong=_WRONG.sum())
    rows = _hidden_share(words, ["file"]).join(sizes, on="file", maintain_order="left")
    columns = [
        *columns_for("file", "segments"),
        _WORDS,
        Column("wrong", "Wrong words", help="With a major adequacy mark."),
        Column("hidden", "Hidden", "percent", 1, "Of those, the share that reads well."),
        *interval_columns(kind="percent"),
    ]
    return tabulate("texts", "By text", columns, rows, detail=rows.height == 1)


def _for_agreement(marks: pl.DataFrame, lines: pl.DataFrame) -> pl.DataFrame:
    """An empty translation has a mark only from those who noticed it."""
    worst = marks.filter(pl.col("text") != "").group_by("file", "line").agg(pl.max(*CRITERIA))
    return (
        lines.join(worst, on=["file", "line"], how="left", maintain_order="left")
        .select(pl.col(CRITERIA).fill_null(NONE), rater="file", unit="_segment")
        .unpivot(index=["rater", "unit"], variable_name="criterion")
        .with_columns(grade="value")
    )


def _misleading(words: pl.DataFrame, texts: Sequence[MarkedText]) -> pl.DataFrame:
    """Runs of wrong words that read well come first, and the longest of them."""
    line = ["file", "line"]
    joined = pl.col("text").str.join(" ")
    # Matches do not overlap, so one pass closes only every other gap.
    for _ in range(2):
        joined = joined.str.replace_all(f"([{UNSPACED}]) ([{UNSPACED}])", "$1$2")
    sources = pl.DataFrame(
        [(text.name, n, source) for text in texts for n, source in enumerate(text.sources, 1)],
        {"file": pl.String, "line": pl.Int64, "source": pl.String},
        orient="row",
    )
    wholes = words.group_by(line).agg(translation=joined)
    return (
        words.with_columns(_run=pl.struct(*line, "relation").rle_id())
        .filter(_HIDDEN | _HALF_HIDDEN)
        .group_by("_run", *line, "relation")
        .agg(passage=joined, passage_words=pl.len().cast(pl.Int64))
        .join(wholes, on=line)
        .join(sources, on=line, how="left")
        .sort("relation", -pl.col("passage_words"), "_run")
        .drop("_run")
    )


def _findings(words: pl.DataFrame, omissions: Table, passages: pl.DataFrame) -> Iterator[Notice]:
    wrong, half = words.select(wrong=_WRONG.sum(), half=_HALF_HIDDEN.sum()).row(0)
    if wrong:
        share = _hidden_share(words, []).row(0, named=True)
        said = (
            "Of the words with a major adequacy error, {hidden:.1f}%{span} read well, and would "
            "mislead a reader without the source. Another {half:.1f}% only read oddly."
        )
        span = interval(share["low"], share["high"], "z.1f", "%")
        yield Notice("hidden", said, hidden=share["hidden"], span=span, half=100 * half / wrong)
    said = (
        "{n:,} of {all:#word} ({share:.1%}) have a major adequacy error, with "
        "{passages:#misleading passage} among them."
    )
    size = words.height
    yield Notice("wrong", said, n=wrong, all=size, share=wrong / size, passages=passages.height)
    _, unseen, seen = (row["omissions"] for row in omissions.rows)
    if unseen + seen:
        said = "Readers without the source noticed {n:,} of {all:#omission}."
        yield Notice("omissions", said, n=seen, all=unseen + seen)
