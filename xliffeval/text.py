"""Inline tags and word counts.

Readers and writers see a text as runs and `Tag`s. The table holds it as a string in which tags are
`{1}`, `{2}`, with the row's `tags` column saying what each number stands for.
"""

import json
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

import polars as pl

HAN = "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
KANA = "\u3041-\u30fa\u30fc-\u30ff\u31f0-\u31ff\uff66-\uff9f"
THAI = "\u0e01-\u0e5b"
UNSPACED = HAN + KANA + THAI
"""The body of a character class: the scripts that put no spaces between words."""

# GMX-V 2.0
CHARACTERS_PER_WORD = {"zh": 2.8, "ja": 3.0, "th": 6.0}

_TOKEN = r"(\{)\{|(\})\}|\{([0-9]{1,9})\}"
_tokens = re.compile(_TOKEN)


class Tag(NamedTuple):
    """An inline tag. Two are equal when they stand for the same thing, whatever their ids."""

    kind: Literal["open", "close", "empty"]
    code: str = ""
    """The native code, such as `<b>`."""
    name: str = ""
    """What the tag stands for where the code does not tell: its type, or failing that its id."""


Text: TypeAlias = str | Sequence[str | Tag]


def encode(texts: Sequence[Text | None]) -> tuple[list[str | None], str | None]:
    """The table's spelling of one row's texts, and its `tags`. An empty text becomes null."""
    tokens: dict[Tag, str] = {}
    spelled: list[str | None] = []
    for text in texts:
        line = ""
        for run in (text,) if isinstance(text, str) else text or ():
            if isinstance(run, str):
                line += run.replace("{", "{{").replace("}", "}}")
            else:
                line += tokens.get(run) or tokens.setdefault(run, f"{{{len(tokens) + 1}}}")
        spelled.append(line or None)
    if not tokens:
        return [plain(text) or None for text in texts], None
    return spelled, _dump_tags(tuple(tokens))


def decode(text: str | None, tags: str | None) -> list[str | Tag]:
    """The runs and tags of a text in the table. A number that `tags` lacks stays text."""
    if not text or not tags:
        return [text] if text else []
    known = load_tags(tags)
    runs: list[str | Tag] = []
    pending, end = "", 0
    for token in _tokens.finditer(text):
        pending += text[end : token.start()]
        end = token.end()
        tag = known.get(int(token[3])) if token[3] else None
        if tag is None:
            pending += token[1] or token[2] or token[0]
        else:
            runs += [pending, tag] if pending else [tag]
            pending = ""
    pending += text[end:]
    return [*runs, pending] if pending else runs


def plain(text: Text | None) -> str:
    """The text without its tags."""
    if isinstance(text, str):
        return text
    return "".join(run for run in text or () if isinstance(run, str))


@lru_cache(maxsize=4096)
def _dump_tags(tags: tuple[Tag, ...]) -> str:
    entries = [
        {"number": number} | {key: value for key, value in tag._asdict().items() if value}
        for number, tag in enumerate(tags, 1)
    ]
    return json.dumps(entries, ensure_ascii=False, separators=(",", ":"))


@lru_cache(maxsize=4096)
def load_tags(tags: str) -> dict[int, Tag]:
    """A `tags` cell by tag number. Raises ValueError if it is not one."""
    try:
        return {
            int(entry["number"]): Tag(entry["kind"], entry.get("code", ""), entry.get("name", ""))
            for entry in json.loads(tags)
        }
    except (TypeError, KeyError, AttributeError, RecursionError) as error:
        raise ValueError("not a list of inline tags") from error


def untagged(column: str) -> pl.Expr:
    """A text column of the table without its tags."""
    text = pl.col(column)
    return (
        pl.when(pl.col("tags").is_null()).then(text).otherwise(text.str.replace_all(_TOKEN, "$1$2"))
    )


def bare(column: str) -> pl.Expr:
    """A text column without its tags and whitespace, which tools respell."""
    return untagged(column).str.normalize("NFC").str.replace_all(r"\s", "")


def composed(texts: pl.Series) -> list[str]:
    """In NFC. Python checks first whether a text already is, which polars does not."""
    return [unicodedata.normalize("NFC", text) for text in texts.fill_null("").to_list()]


def _single_spaced(texts: pl.Series) -> pl.Series:
    """Counting plain spaces is several times faster than counting matches of a pattern."""
    return texts.str.replace_all(r"\s{2,}|[^\S ]", " ").str.strip_chars()


def count_characters(texts: pl.Series) -> pl.Series:
    """Without whitespace, in tag-free texts."""
    spaced = _single_spaced(texts)
    return spaced.str.len_chars() - spaced.str.count_matches(" ", literal=True)


def count_words(texts: pl.Series, languages: pl.Series) -> pl.Series:
    """Runs between whitespace in tag-free texts; Chinese, Japanese and Thai go by characters."""
    spaced = _single_spaced(texts)
    words = (spaced.str.count_matches(" ", literal=True) + (spaced != "")).cast(pl.Float64)
    unspaced = texts.str.contains(f"[{UNSPACED}]").fill_null(False)
    if not unspaced.any():
        return words
    text, language = pl.col("text"), pl.col("language").str.to_lowercase()
    japanese = language.str.starts_with("ja").fill_null(False) | (
        text.str.contains(f"[{KANA}]") & ~language.str.starts_with("zh").fill_null(False)
    )
    factor = pl.when(japanese).then(CHARACTERS_PER_WORD["ja"]).otherwise(CHARACTERS_PER_WORD["zh"])
    by_characters = (
        text.str.count_matches(f"[{HAN}{KANA}]") / factor
        + text.str.count_matches(f"[{THAI}]") / CHARACTERS_PER_WORD["th"]
        # Names and numbers inside such text are words; its punctuation is not.
        + text.str.replace_all(f"[{UNSPACED}]", " ").str.count_matches(r"\S*[\p{L}\p{N}]\S*")
    )
    table = pl.DataFrame({"text": texts, "language": languages})
    return table.select(pl.when(unspaced).then(by_characters).otherwise(words)).to_series()
