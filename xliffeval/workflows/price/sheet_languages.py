"""Languages and pairs as people write them in a rates sheet: "German (Austria)", "EN-DE"."""

import re
from collections.abc import Mapping
from functools import cache

from babel import Locale
from babel.languages import get_official_languages

from xliffeval.languages import primary

_LOCALES = ("en", "de", "fr", "es", "it", "pt", "nl", "pl")
"""The languages that a sheet may be kept in. Where two share a name, the first holds."""
# What the trade says, and CLDR does not.
_LANGUAGES = {"bengali": "bn", "farsi": "fa", "slovene": "sl", "mandarin": "zh"}
_VARIANTS = {"uk": "GB", "great britain": "GB", "usa": "US", "prc": "CN", "hong kong": "HK"}
_VARIANTS |= {"latam": "419", "korea": "KR", "turkey": "TR", "czech republic": "CZ"}
_ARROW = re.compile(r"\s*(?:[-=–]*>+|→|/|\s(?:to|into)\s)\s*", re.IGNORECASE)
_DASH = re.compile(r"[-–—]")


def language_code(name: str) -> str:
    """What is no known name comes back as it is: a code, or a slip."""
    if re.fullmatch(r"[a-zA-Z]{2}([-_]\w+)*", name):
        return name
    languages, variants = _names()
    words = _words(name)
    if code := languages.get(_key(words)):
        return code
    first, *rest = (_words(part) for part in re.split(r"[(),–-]", name))
    found = [variants.get(_key(part)) for part in rest if part]
    code = languages.get(_key(first)) or (first[0] if re.match(r"[a-zA-Z]{2} *\(", name) else None)
    if not code or not all(found):
        return name
    # A script comes before a region.
    return "-".join([code, *sorted(filter(None, found), key=lambda part: len(part) != 4)])


def pair_names(text: str) -> list[str]:
    """The source and the target or, where that is not plain, something else."""
    if len(names := _ARROW.split(text)) > 1:
        return names
    cuts = ([text[: at.start()].strip(), text[at.end() :].strip()] for at in _DASH.finditer(text))
    pairs = [cut for cut in cuts if all(map(_is_language, cut)) and not _is_locale(*cut)]
    return pairs[0] if len(pairs) == 1 else [text]


def _is_language(name: str) -> bool:
    code = language_code(name)
    return " " not in code and primary(code) in Locale("en").languages


def _is_locale(language: str, region: str) -> bool:
    """FR-CA is Canadian French sooner than French to Catalan."""
    return language.lower() in map(primary, get_official_languages(region, de_facto=True))


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", name.casefold().replace(".", "").replace("å", "a"))


def _key(words: list[str]) -> str:
    """The same for "Brazilian Portuguese" and "Portuguese (Brazilian)"."""
    return " ".join(sorted(words))


@cache
def _names() -> tuple[dict[str, str], dict[str, str]]:
    """The codes of languages, and those of regions and scripts."""

    def by_name(*tables: Mapping[str, str]) -> dict[str, str]:
        return {
            _key(_words(name)): code.replace("_", "-")
            for table in reversed(tables)
            for code, name in table.items()
        }

    locales = list(map(Locale, _LOCALES))
    languages = by_name(*(locale.languages for locale in locales)) | _LANGUAGES
    variants = by_name(*(names for own in locales for names in (own.territories, own.scripts)))
    variants |= {code.lower(): code for code in map(str, locales[0].territories)}
    return languages, variants | {_key(name.split()): code for name, code in _VARIANTS.items()}
