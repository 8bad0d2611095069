"""How a language writes numbers, months and its own name, from Unicode's CLDR."""

import re
from contextlib import suppress
from functools import cache, lru_cache

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol
from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

from xliffeval.languages import primary
from xliffeval.text import UNSPACED

_SCALES = (10**3, 10**4, 10**5, 10**6, 10**7, 10**8, 10**9, 10**12)
_SHORT_SCALES = {
    "k": 10**3,
    **dict.fromkeys(("m", "mn", "mio", "mln", "млн"), 10**6),
    **dict.fromkeys(("b", "bn", "mrd", "mld", "md", "млрд", "milliard", "milliards"), 10**9),
}
_TEENS_AND_TENS = (*range(11, 20), *range(20, 100, 10))
_UNSPACED = re.compile(f"[{UNSPACED}]")
_WORD = re.compile(r"[^\s\d\0-@\[-`{-~«»\u2010-\u206f]+")


@cache
def decimal_sign(language: str | None) -> str | None:
    """None if it is unknown. Spanish and Arabic have both signs, by country."""
    locale = None if language in ("es", "ar") else _locale(language)
    return get_decimal_symbol(locale) if locale else None


def language_names(language: str | None) -> list[str]:
    """What a table's header may call it, the most exact first: de-AT, German (Austria), Deutsch."""
    names: list[str | None] = []
    for code in dict.fromkeys((language, primary(language))) if language else ():
        locale = _locale(code)
        names += [code, locale.english_name, locale.display_name] if locale else [code]
    return list(filter(None, names))


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def spells(text: str, number: int, language: str | None) -> bool:
    """Whether the text has this number in words, in any form, or as a Roman numeral."""
    units = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
    if 0 < number < 40 and re.search(rf"\b{'X' * (number // 10)}{units[number % 10]}\b", text):
        return True
    lower = text.casefold()
    if not (names := [name for name in _number_names(number, language) if _may_hold(lower, name)]):
        return False
    # "Seventy" is no form of "seven".
    others = {word for n in _TEENS_AND_TENS if n > number for word in _number_names(n, language)}
    words = [word for word in _words(text) if word not in others]
    return any(_holds(text, words, name) for name in names)


def names_month(text: str, month: int, language: str | None) -> bool:
    if not (locale := _locale(language)):
        return False
    forms = (
        locale.months[use][width] for use in locale.months for width in ("wide", "abbreviated")
    )
    names = {each[month] for each in forms if _may_hold(text.casefold(), each[month])}
    return any(_holds(text, _words(text), name) for name in names)


@lru_cache(maxsize=2**14)
def scales(word: str, language: str | None) -> set[int]:
    """What a number is multiplied by if this word, such as million or Mio., follows it."""
    found = {_SHORT_SCALES[word]} if word in _SHORT_SCALES else set()
    for name, scale in _scale_names(language).items():
        is_cut_short = len(word) > 2 and name.startswith(word)
        if is_cut_short or _is_form_of(word, name) or (_UNSPACED.match(name) and word[:1] == name):
            found.add(scale)
    return found


def _may_hold(lower: str, name: str) -> bool:
    return name[:3].casefold().rstrip(".-") in lower


def _holds(text: str, words: list[str], name: str) -> bool:
    wanted = _words(name)
    if _UNSPACED.match(name):
        return name in text
    return bool(wanted) and any(
        all(map(_is_form_of, words[start : start + len(wanted)], wanted))
        for start in range(len(words) - len(wanted) + 1)
    )


def _is_form_of(word: str, name: str) -> bool:
    """CLDR lacks the cases of many languages: `dvanácti` is `dvanáct`, but `sixty` is not `six`."""
    if len(name) < 5:
        return word == name
    return word.startswith(name[:-1]) and len(word) <= len(name) + 3


@lru_cache(maxsize=2**14)
def _number_names(number: int, language: str | None) -> set[str]:
    names: set[str] = set()
    # Nobody spells out 1,873.
    if (engine := _speller(language)) and (number < 1000 or len(str(number).strip("0")) < 3):
        for purpose in (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL):
            with suppress(ValueError, RbnfError):
                names.update(engine.format_number(number, purpose).text_by_ruleset.values())
    # "A hundred", for "one hundred".
    if number in (100, *_SCALES):
        names |= {name.split()[-1] for name in names if len(name.split()) == 2}
    return names


@cache
def _scale_names(language: str | None) -> dict[str, int]:
    """The smallest scale claims a word: ten thousand ends in thousand too."""
    names = {}
    for scale in reversed(_SCALES):
        for name in _number_names(2 * scale, language) | _number_names(5 * scale, language):
            names[name[-1] if _UNSPACED.match(name) else name.split()[-1].casefold()] = scale
    return names


@cache
def _speller(language: str | None) -> RbnfEngine | None:
    """Where the file does not say, English is the likeliest."""
    code = primary(language or "en").replace("nb", "no")
    return RbnfEngine.for_language(code) if code in RbnfEngine.get_supported_languages() else None


@cache
def _locale(language: str | None) -> Locale | None:
    for code in (language, primary(language)) if language else ():
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse(code, sep="-")
    return None
