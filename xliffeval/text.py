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
LIKE_THAI = "\u0e01-\u0e5b\u0e81-\u0edf\u0f00-\u0fda\u1000-\u109f\u1780-\u17dd"
"""Thai, Lao, Tibetan, Burmese and Khmer."""
UNSPACED = HAN + KANA + LIKE_THAI
"""The body of a character class: the scripts that put no spaces between words."""

# GMX-V 2.0. It has no factor for Lao, Tibetan, Burmese and Khmer, which go by Thai's.
CHARACTERS_PER_WORD = {"zh": 2.8, "ja": 3.0, "th": 6.0}

_TOKEN = r"(\{)\{|(\})\}|\{([0-9]{1,9})\}"
_tokens = re.compile(_TOKEN)
_to_json = json.JSONEncoder(ensure_ascii=False).encode
_ICU_CHOICE = r"\{\s*[\w.]+\s*,\s*(?:plural|selectordinal|select)\s*,"
_ICU_TYPE = r",\s*(?:number|date|time|spellout|ordinal|duration)\s*(?:,[^{}]*)?"
_ICU_ARGUMENT = rf"\{{\s*([\w.]+)\s*{_ICU_TYPE}\}}"
_icu_tokens = re.compile(rf"({_ICU_CHOICE}|[{{}}#])")
_BLOCKS = "br|cr|hr|tab|line-?break|softbreak|p|div|h[1-6]|li|[uod]l|d[dt]|t[dhr]|blockquote|option"
_BREAK_NAME = re.compile(
    rf"(x-|xlf:)?([lp]b|nbsp|space|newline|(page-?)?break)|x-(html-)?({_BLOCKS})", re.IGNORECASE
)
_BREAK_CODE = re.compile(
    rf'(^|val=")(\s|\\[nrt]|&(amp;)?(nbsp|ensp|emsp|thinsp|#(9|10|13|32|160|xa0?));)+("|$)'
    rf"|(<|&lt;)/?(\w+:)?({_BLOCKS})(?![\w:-])",
    re.IGNORECASE,
)


class Tag(NamedTuple):
    """An inline tag. Two are equal when they stand for the same thing, whatever their ids."""

    kind: Literal["open", "close", "empty"]
    code: str = ""
    """The native code, such as `<b>`."""
    name: str = ""
    """What the tag stands for where the code does not tell: its type, or failing that its id."""


Text: TypeAlias = str | Sequence[str | Tag]


def as_runs(text: Text | None) -> Sequence[str | Tag]:
    return [text] if isinstance(text, str) else text or []


def with_tags(text: str, pattern: re.Pattern[str]) -> Text:
    """With what the pattern's one group finds, such as `<b>`, `</b>` or `<br/>`, as tags."""
    parts = pattern.split(text)
    if len(parts) == 1:
        return text
    runs: list[str | Tag] = [*parts]
    runs[1::2] = [
        Tag("close" if code[1] == "/" else "empty" if code[-2] == "/" else "open", code)
        for code in parts[1::2]
    ]
    return list(filter(None, runs))


def encode(texts: Sequence[Text | None]) -> tuple[list[str | None], str | None]:
    """The table's spelling of one row's texts, and its `tags`. An empty text becomes null."""
    tokens: dict[Tag, str] = {}
    spelled: list[str | None] = []
    for text in texts:
        line = ""
        for run in (text,) if isinstance(text, str) else text or ():
            if isinstance(run, Tag):
                line += tokens.get(run) or tokens.setdefault(run, f"{{{len(tokens) + 1}}}")
            elif "{" in run or "}" in run:
                line += run.replace("{", "{{").replace("}", "}}")
            else:
                line += run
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


@lru_cache(maxsize=4096)
def parts_words(tag: Tag) -> bool:
    """Whether it stands for a break or a space."""
    return bool(_BREAK_NAME.fullmatch(tag.name) or _BREAK_CODE.search(tag.code))


def plain(text: Text | None) -> str:
    """The text without its tags, but with a space where only a tag parted two words."""
    if isinstance(text, str):
        return text
    parts: list[str] = []
    parted = False
    for run in text or ():
        if not isinstance(run, str):
            parted = parted or parts_words(run)
        elif run:
            if parted and parts and not (parts[-1][-1].isspace() or run[0].isspace()):
                parts.append(" ")
            parts.append(run)
            parted = False
    return "".join(parts)


@lru_cache(maxsize=4096)
def _dump_tags(tags: tuple[Tag, ...]) -> str:
    """Seven times as fast as the JSON encoder, for files in which every tag is new."""
    entries = []
    for number, (kind, code, name) in enumerate(tags, 1):
        entry = f'"number":{number},"kind":"{kind}"'
        if code:
            entry += f',"code":{_to_json(code)}'
        if name:
            entry += f',"name":{_to_json(name)}'
        entries.append(f"{{{entry}}}")
    return f"[{','.join(entries)}]"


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


def strip_tags(texts: pl.Series, tags: pl.Series) -> pl.Series:
    """`plain` for a text column of the table, with its `tags`."""
    if not tags.count():
        return texts
    tagged = tags.is_not_null()
    stripped = texts.str.replace_all(r"\{[0-9]{1,9}\}", "").zip_with(tagged, texts)
    # The few texts with braces of their own, or with a tag that parts two words, go one by one.
    is_special = tagged & texts.str.contains(r"\{\{|\}\}")
    cells = [c for c in tags.drop_nulls().unique() if any(map(parts_words, load_tags(c).values()))]
    if cells:
        is_special |= tags.is_in(cells) & texts.str.contains(r"\S(\{[0-9]+\})+\S")
    if len(rows := is_special.arg_true()):
        special = map(plain, map(decode, texts.gather(rows), tags.gather(rows)))
        stripped.scatter(rows, pl.Series(special, dtype=pl.String))
    return stripped


def untagged(column: str) -> pl.Expr:
    """A text column of the table without its tags."""
    pair = pl.struct(text=pl.col(column).cast(pl.String), tags=pl.col("tags").cast(pl.String))
    return pair.map_batches(
        lambda rows: strip_tags(*rows.struct.unnest()), pl.String, is_elementwise=True
    ).alias(column)


def bare(column: str) -> pl.Expr:
    """A text column without its tags and whitespace, which tools respell."""
    text = pl.col(column)
    tagless = text.str.replace_all(_TOKEN, "$1$2")
    stripped = pl.when(pl.col("tags").is_null()).then(text).otherwise(tagless)
    return stripped.str.normalize("NFC").str.replace_all(r"\s", "")


def composed(texts: pl.Series) -> list[str]:
    """In NFC. Python checks first whether a text already is, which polars does not."""
    return [unicodedata.normalize("NFC", text) for text in texts.fill_null("").to_list()]


def count_words(texts: pl.Series, languages: pl.Series) -> pl.Series:
    return counts(texts, languages)["words"]


def counts(texts: pl.Series, languages: pl.Series) -> pl.DataFrame:
    """Of tag-free texts: `characters` without whitespace, and `words` between whitespace.

    Scripts without spaces go by characters. Only for texts that have some, `character_words`
    takes each such character for a word, as Trados does.
    """
    # Counting plain spaces is several times faster than counting matches of a pattern.
    spaced = _without_icu(texts).str.replace_all(r"\s{2,}|[^\S ]", " ").str.strip_chars()
    spaces = spaced.str.count_matches(" ")
    words = (spaces + (spaced != "")).cast(pl.Float64)
    character_words = words.clear(len(words))
    if len(rows := spaced.str.contains(f"[{UNSPACED}]").arg_true()):
        by_factor, each = _count_unspaced(spaced.gather(rows), languages.gather(rows))
        words.scatter(rows, by_factor)
        character_words.scatter(rows, each)
    characters = spaced.str.len_chars() - spaces
    return pl.DataFrame(
        {"characters": characters, "words": words, "character_words": character_words}
    )


def _count_unspaced(texts: pl.Series, languages: pl.Series) -> list[pl.Series]:
    """Words by GMX-V's factors, and with each character as one."""
    text, language = pl.lit(texts), pl.lit(languages).str.to_lowercase().fill_null("")
    japanese = language.str.starts_with("ja") | (
        text.str.contains(f"[{KANA}]") & ~language.str.starts_with("zh")
    )
    factor = pl.when(japanese).then(CHARACTERS_PER_WORD["ja"]).otherwise(CHARACTERS_PER_WORD["zh"])
    eastern = texts.str.count_matches(f"[{HAN}{KANA}]")
    southern = texts.str.count_matches(f"[{LIKE_THAI}]")
    # Names and numbers inside such text are words; its punctuation is not.
    others = texts.str.replace_all(f"[{UNSPACED}]", " ").str.count_matches(r"\S*[\p{L}\p{N}]\S*")
    by_factor = eastern / pl.select(factor).to_series() + southern / CHARACTERS_PER_WORD["th"]
    return [by_factor + others, (eastern + southern + others).cast(pl.Float64)]


def _without_icu(texts: pl.Series) -> pl.Series:
    """An argument with a format, such as `{n, number, integer}`, counts as `{n}` does."""
    if not (found := texts.str.contains(rf"{_ICU_CHOICE}|{_ICU_ARGUMENT}")).any():
        return texts
    rows = found.arg_true()
    messages = texts.gather(rows).str.replace_all(_ICU_ARGUMENT, "{${1}}")
    return texts.clone().scatter(rows, list(map(_without_icu_syntax, messages)))


def _without_icu_syntax(message: str) -> str:
    """With the text of every case, as each is translated. Unbalanced braces are left as text."""
    kept: list[str] = []
    inside: list[str] = []
    for place, part in enumerate(_icu_tokens.split(message)):
        within = inside[-1] if inside else None
        if place % 2 == 0:
            kept.append(" " if within == "choice" else part)
        elif part == "#":
            kept.append("" if "choice" in inside[-2:] else part)
        elif part == "}":
            kept.append(" " if inside and inside.pop() != "argument" else part)
        elif part != "{":
            inside.append("choice")
        elif within == "choice":
            inside.append("case")
        else:
            inside.append("argument")
            kept.append(part)
    return message if inside else "".join(kept)
