"""Suggestions and post-edits as Excel's rich text, with their changes marked."""

from unicodedata import is_normalized, normalize

import polars as pl
import regex
from rapidfuzz.distance import Indel

from xliffeval.formats.tables.worksheet import escaped, joined
from xliffeval.report.changes import TOKEN

# Unicode sets these two aside for a program's own use.
_CHANGE, _KEEP = "\ufdd0", "\ufdd1"

_REST = '<sz val="11"/><rFont val="Calibri"/></rPr><t xml:space="preserve">'
_PLAIN, _END = f"<r><rPr>{_REST}", "</t></r>"
_CHANGED = {
    "suggestion": f'<r><rPr><strike/><color rgb="FFB3261E"/>{_REST}',
    "target": f'<r><rPr><u/><color rgb="FF0C7A33"/>{_REST}',
}

_split = regex.compile(TOKEN).split


def marked_runs(rows: pl.DataFrame) -> dict[str, pl.Series]:
    """The runs of both texts, or null in a row that was not edited."""
    if any(name not in rows or rows[name].dtype != pl.String for name in _CHANGED):
        return {}
    has_mark = pl.any_horizontal(pl.col(list(_CHANGED)).str.contains_any([_CHANGE, _KEEP]))
    edited = (pl.col("suggestion") != pl.col("target")) & ~has_mark
    pairs = [
        _marked(before, after) if differs else (None, None)
        for before, after, differs in rows.select(*_CHANGED, _=edited).iter_rows()
    ]
    texts = pl.DataFrame(pairs, dict.fromkeys(_CHANGED, pl.String), orient="row")
    return texts.select(**{name: _runs(name) for name in _CHANGED}).to_dict()


def _runs(name: str) -> pl.Expr:
    switches = {_CHANGE: _END + _CHANGED[name], _KEEP: _END + _PLAIN}
    runs = joined(_PLAIN, escaped(pl.col(name)).str.replace_many(switches), _END)
    return runs.str.replace_all(_PLAIN + _END, "", literal=True)


def _marked(suggestion: str, target: str) -> tuple[str, str]:
    """Both texts, with each run that the other lacks between the two marks."""
    before, after = _split(suggestion), _split(target)
    steps = Indel.opcodes(_tokens(suggestion, before), _tokens(target, after))
    for action, start, end, new_start, new_end in steps.as_list():
        if action == "delete":
            before[2 * start] += _CHANGE
            before[2 * end - 1] += _KEEP
        elif action == "insert":
            after[2 * new_start] += _CHANGE
            after[2 * new_end - 1] += _KEEP
    return "".join(before), "".join(after)


def _tokens(text: str, parts: list[str]) -> list[str]:
    """Splitting gives gaps and tokens in turn."""
    tokens = parts[1::2]
    return tokens if is_normalized("NFC", text) else [normalize("NFC", token) for token in tokens]
