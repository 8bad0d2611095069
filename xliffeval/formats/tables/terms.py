"""The words that people and their spreadsheets use for our origins, statuses, yes and no."""

import re
from collections.abc import Mapping

import polars as pl

from xliffeval.columns import header_key
from xliffeval.errors import UsageError
from xliffeval.formats.tables.cells import refuse, trimmed
from xliffeval.formats.tables.headers import spare_name
from xliffeval.notices import Label, Notice
from xliffeval.segment import ORIGINS

REJECTED = "rejected"
"""In a table, a status or a column of its own. The row is `confirmed`, and `_rejected`."""

SYNONYMS = {
    "origin": dict.fromkeys(ORIGINS, "")
    | {
        "mt": "nmt, smt, amt, machine, machine translation, automatic translation, mtpe, pemt, pe, "
        "post-edit, post-editing, post-edited",
        "tm": "translation memory, fuzzy, fuzzy match, exact, exact match, context match, tm match",
        "repetition": "repetitions, rep, reps, auto-propagated",
        "scratch": "from scratch, ht, human, human translation",
        "unknown": "?",
    },
    "status": {
        "untranslated": "not translated, not started, new, initial, needs translation",
        "draft": "edited, unconfirmed, in progress, pre-translated, fuzzy, unfinished",
        "confirmed": "translated, done, translator confirmed",
        "reviewed": "approved, proofread, signed off, final, translation approved, "
        "approved translation, approved sign-off, reviewer confirmed",
        REJECTED: "translation rejected, rejected translation, sign-off rejected",
    },
    "stage": {"translation": "", "revision": "review"},
}
# Excel spells TRUE and FALSE in its own language.
YES = """true yes y t 1 1.0 x ✓ locked ja wahr oui vrai sí si sì sim verdadero verdadeiro vero waar
    sand sann sant tosi kyllä prawda tak pravda ano igaz igen doğru evet adevărat da истина да
    істина так αληθες αληθές ναι tõene patiess tiesa cert はい 是 예""".split()  # noqa: SIM905
NO = """false no n f 0 0.0 unlocked nein falsch non faux falso onwaar nee falsk falskt usann nej nei
    epätosi ei fałsz nie nepravda ne hamis nem yanliş yanlış hayir hayır fals nu não ложь нет
    хибність ні ψευδες ψευδές όχι väär vale aplams klaidinga netočno napačno いいえ 否 아니요
    """.split()  # noqa: SIM905

_NOISE = r"[\s_.-]"


def yes_or_no(cells: pl.Series, rows: pl.Series) -> pl.Series:
    text = trimmed(cells)
    refuse(~text.is_in(YES + NO), cells, rows, "is neither yes nor no. Write true or false.")
    return text.is_in(YES)


def our_terms(cells: pl.Series, rows: pl.Series, origin_codes: Mapping[str, str]) -> pl.Series:
    """A column of SYNONYMS in our own words."""
    terms = SYNONYMS[cells.name]
    spellings = {
        _squeezed(spelling): term
        for term, synonyms in terms.items()
        for spelling in (term, *filter(None, synonyms.split(",")))
    }
    text = trimmed(cells).str.replace_all(_NOISE, "")
    step = "Replace it"
    if cells.name == "origin":
        step = "Say which with --origin-code CODE=ORIGIN"
        own = {_squeezed(code): _origin(to, spellings) for code, to in origin_codes.items()}
        # The user's code may be one that otherwise marks a missing value, such as "none".
        given = cells.cast(pl.String).str.to_lowercase().str.replace_all(_NOISE, "")
        text = text.zip_with(~given.is_in(list(own)).fill_null(False), given)
        # Studies number their engines: pe1, pe2.
        numbered = {code: code.rstrip("0123456789") for code in text.unique().drop_nulls()}
        spellings |= {code: "mt" for code, stem in numbered.items() if spellings.get(stem) == "mt"}
        spellings |= own
    problem = f"is not one of {', '.join(terms)}. {step}, or rename the column if it means "
    refuse(~text.is_in(list(spellings)), cells, rows, problem + "something else.")
    return text.replace(spellings)


def _origin(given: object, spellings: Mapping[str, str]) -> str:
    if origin := spellings.get(_squeezed(given)):
        return origin
    said = f"--origin-code names {{given:q}}, which is not one of {', '.join(ORIGINS)}."
    raise UsageError(Notice("usage", said, given=Label(given)))


def _squeezed(spelling: object) -> str:
    return re.sub(_NOISE, "", str(spelling).lower())


def with_states(table: pl.DataFrame, written: pl.Series | None) -> pl.DataFrame:
    """Reads what a status says beyond our four. `written` is that column as the table has it."""
    if name := next((name for name in table.columns if header_key(name) == REJECTED), None):
        if (cells := trimmed(table[name])).is_in(YES + NO).all():
            table = table.with_columns(_rejected=cells.is_in(YES)).drop(name)
        elif name == REJECTED:
            table = table.rename({name: spare_name(name, table.columns)})
    if written is None:
        return table
    if (rejected := table["status"] == REJECTED).any():
        table = table.with_columns(
            pl.col("status").replace(REJECTED, "confirmed"),
            _rejected=rejected | table.get_column("_rejected", default=False),
        )
    # Such a target is what was offered, and nobody's work yet.
    stale = trimmed(written).str.contains(r"^(fuzzy|unfinished|pre.?translated)$")
    if "target" in table and stale.any():
        own = "suggestion" if "suggestion" in table else None
        table = table.with_columns(suggestion=pl.coalesce(own, pl.when(stale).then("target")))
    return table
