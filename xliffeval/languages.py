"""Language codes as BCP 47 spells them, and which of them mean the same language."""

import re
from functools import lru_cache
from locale import windows_locale

import polars as pl

from xliffeval.errors import OutputError
from xliffeval.notices import Excerpt, Notice

_SIDES = ("source", "target")
_TAG = re.compile(r"[A-Za-z]{1,8}(-[A-Za-z0-9]{1,8})*")


def language_tag(code: str) -> str:
    """`EN_us` becomes `en-US`."""
    language, *rest = _key(code.strip())[:-1].split("-")
    spelled = [
        part.upper() if len(part) == 2 else part.title() if len(part) == 4 else part
        for part in rest
    ]
    return "-".join([language, *spelled])


def memoq_language(code: str) -> str:
    """memoQ's `ger-AT` as `de-AT`."""
    from langcodes import standardize_tag

    return standardize_tag(re.sub("^nnb", "nb", code))


def windows_language(lcid: int) -> str | None:
    """The code for a Windows language id."""
    return windows_locale.get(lcid)


def same_language(one: str | None, other: str | None) -> bool:
    """`de` goes with `de-AT`, but `de-AT` not with `de-DE`. Unknown goes with anything."""
    if not one or not other:
        return True
    return _key(one).startswith(_key(other)) or _key(other).startswith(_key(one))


@lru_cache(maxsize=256)
def writable(language: str | None) -> str | None:
    """The code as XLIFF and TMX accept it."""
    tag = language_tag(language or "")
    if tag and not _TAG.fullmatch(tag):
        said = "'{code}' is not a language code. Give one such as de or pt-BR, "
        said += "with --source-lang or --target-lang."
        raise OutputError(Notice("language", said, code=Excerpt(tag[:40])))
    return tag or None


def closest(wanted: str, offered: list[str]) -> list[str]:
    """The codes that are this one or, failing that, a narrower or wider form of it."""
    exact = [code for code in offered if _key(code) == _key(wanted)]
    return exact or [code for code in offered if code and same_language(code, wanted)]


def pair_label(source: str | None, target: str | None) -> str:
    """`en > de`."""
    return f"{source or '?'} > {target or '?'}"


def pair_labels() -> pl.Expr:
    """Each row's `pair_label`."""
    return pl.format("{} > {}", *(pl.col(f"{side}_lang").fill_null("?") for side in _SIDES))


def primary(language: str) -> str:
    """Without its region or script."""
    return _key(language).partition("-")[0]


def _key(language: str) -> str:
    return language.lower().replace("_", "-") + "-"
