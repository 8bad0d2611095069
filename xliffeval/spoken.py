"""Our own codes in a client's words, and what a table of segments covers."""

import re

import polars as pl

from xliffeval.bands import LABELLED, TOO_FAST, TOO_SLOW, UNTIMED
from xliffeval.columns import COLUMNS, LANGUAGES
from xliffeval.languages import pair_labels
from xliffeval.notices import File, Label, Notice, Person, Private, counted

_COVERED = (
    *("file", "source_lang", "target_lang", "vendor", "translator", "rater", "stage"),
    *("modified", "words"),
)
_MAX_NAMED = 4
_MATCHES = re.compile(r"(\d+)(?:-(\d+))?")
_LIMITS = re.compile(r"([\d.,]+):([\d.,]+)")
# In a cell, then in a sentence.
_BANDS = {
    "mt": ("MT", "MT"),
    "tm": ("TM match", "TM matches"),
    "scratch": ("From scratch", "work from scratch"),
    "repetition": ("Repetition", "repetitions"),
    "revision": ("Revision", "revision"),
    "unknown": ("Unknown origin", "work of unknown origin"),
    "non-translatable": ("Non-translatable", "non-translatables"),
}
_REASONS = {
    LABELLED: "excluded in the labels file",
    UNTIMED: "no time",
    TOO_FAST: "implausibly fast",
    TOO_SLOW: "implausibly slow",
}
_RULES = {
    "iqr": "times near each band's usual (iqr)",
    "cap": "all times, long ones cut short (cap)",
    "none": "all times (none)",
}


def band_name(band: str) -> str:
    """For a sentence: `75–84% matches`, `work from scratch`."""
    return _band(band)[1]


def spoken(key: str, value: str) -> str:
    """A cell of this column. What is no code of ours stays as it is."""
    if key in ("band", "origin"):
        # A step may follow the band: `mt, FMS 85-94`.
        band, comma, step = value.partition(", ")
        return _band(band)[0] + comma + step
    if key in ("reason", "excluded"):
        return _REASONS.get(value, value)
    if key == "rule":
        return _RULES.get(value) or _LIMITS.sub(r"\1 to \2 seconds a word", value)
    return COLUMNS[value].title if key == "metric" and value in COLUMNS else value


def _band(band: str) -> tuple[str, str]:
    if not (found := _MATCHES.fullmatch(band)):
        return _BANDS.get(band, (band, band))
    rates = f"{found[1]}–{found[2]}%" if found[2] else f"{found[1]}%"
    return f"{rates} match", f"{rates} matches"


def coverage(table: pl.DataFrame) -> dict[str, str]:
    """The files, languages, people, dates and words of these segments, where they are known."""
    facts: dict[str, str] = {}
    if table.is_empty():
        return facts
    # Filtering an archive's texts would copy them.
    table = table.select(key for key in _COVERED if key in table)
    _name(facts, "file", _short_names(_distinct(table, "file")), File)
    if "source_lang" in table and "target_lang" in table:
        pairs = table.select(LANGUAGES).unique(maintain_order=True)
        known = [pair for pair in pairs.select(pair_labels()).to_series() if pair != "? > ?"]
        _name(facts, "language pair", known, Label)
    is_revision = pl.col("stage").eq_missing("revision") if "stage" in table else pl.lit(False)
    translated, revised = table.filter(~is_revision), table.filter(is_revision)
    vendors = _distinct(table, "vendor")
    if set(vendors) <= set(_distinct(table, "translator")):
        vendors = []
    _name(facts, "vendor", vendors, Person)
    for noun, rows in (("translator", translated), ("reviser", revised)):
        people = _distinct(rows, "translator")
        # A row that names nobody has its vendor for a translator, who is no further person.
        _name(facts, noun, [name for name in people if name not in vendors] or people, Person)
    _name(facts, "rater", _distinct(table, "rater"), Person)
    if table.schema.get("modified") == pl.Datetime and table["modified"].count():
        days = table["modified"].dt.date()
        facts["Dates"] = " to ".join(dict.fromkeys([str(days.min()), str(days.max())]))
    # A revised segment has a second row, unless only its revision was read.
    table = revised if translated.is_empty() else translated
    if "words" in table and table["words"].dtype.is_numeric() and table["words"].count():
        facts["Words"] = f"{table['words'].sum():,.0f} in {counted(table.height, 'segment')}"
    return facts


def _distinct(table: pl.DataFrame, key: str) -> list[str]:
    if key not in table:
        return []
    return table[key].unique(maintain_order=True).drop_nulls().cast(pl.String).to_list()


def _short_names(paths: list[str]) -> list[str]:
    """Without the folders of the sender's disk, but for the last where it tells files apart."""
    names = [path.rpartition("/")[2] for path in paths]
    return names if len(set(names)) == len(names) else ["/".join(p.split("/")[-2:]) for p in paths]


def _name(facts: dict[str, str], noun: str, names: list[str], kind: type[Private]) -> None:
    """A few are named, and more are counted."""
    title = noun.capitalize() if len(names) == 1 else f"{noun.capitalize()}s"
    if len(names) > _MAX_NAMED:
        facts[title] = f"{len(names):,}"
    elif names:
        facts[title] = Notice("covers", "{names}", names=list(map(kind, names)))
