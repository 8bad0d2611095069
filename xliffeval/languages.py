"""Language codes as BCP 47 spells them, and which of them mean the same language."""

import re
from functools import lru_cache
from locale import windows_locale

import polars as pl

from xliffeval.errors import OutputError
from xliffeval.notices import Excerpt, Notice

_SIDES = ("source", "target")
_TAG = re.compile(r"[A-Za-z]{1,8}(-[A-Za-z0-9]{1,8})*")
_WINDOWS_CORRECTIONS = (
    "0004:zh-Hans 7c04:zh-Hant 042c:az-Latn-AZ 082c:az-Cyrl-AZ 042e:hsb-DE 0430:st-ZA 0431:ts-ZA "
    "0433:ve-ZA 043d:yi 0443:uz-Latn-UZ 0843:uz-Cyrl-UZ 0453:km-KH 0455:my-MM 0459:sd-Deva-IN "
    "0859:sd-Arab-PK 045c:chr-Cher-US 085f:tzm-Latn-DZ 0460:ks-Arab 0465:dv-MV 0467:ff-NG "
    "046c:nso-ZA 0470:ig-NG 0471:kr-NG 0472:om-ET 0473:ti-ET 0873:ti-ER 0474:gn-PY 0475:haw-US "
    "0476:la 0477:so-SO 0486:quc-Latn-GT 048c:prs-AF 0491:gd-GB 0492:ku-Arab-IQ 0c51:dz-BT "
    "081a:sr-Latn-CS 0c1a:sr-Cyrl-CS 141a:bs-Latn-BA 181a:sr-Latn-BA 1c1a:sr-Cyrl-BA "
    "201a:bs-Cyrl-BA 241a:sr-Latn-RS 281a:sr-Cyrl-RS 2c1a:sr-Latn-ME 301a:sr-Cyrl-ME 001a:hr "
    "2009:en-JM 2409:en-029 3c09:en-HK 4809:en-SG 4c09:en-AE 380a:es-UY 580a:es-419 5c0a:es-CU "
    "200c:fr-RE 240c:fr-CD 280c:fr-SN 2c0c:fr-CM 300c:fr-CI 340c:fr-ML 380c:fr-MA 3c0c:fr-HT "
    "0818:ro-MD 0819:ru-MD 0832:tn-BW 0845:bn-BD 0846:pa-Arab-PK 0849:ta-LK 0861:ne-IN "
    "7814:nn"
)
"""Where Python's table differs from Microsoft's [MS-LCID], or has no entry."""
_WINDOWS = {int(entry[:4], 16): entry[5:] for entry in _WINDOWS_CORRECTIONS.split()}


def language_tag(code: str) -> str:
    """`EN_us` and `eng-US` become `en-US`."""
    language, *rest = _key(code.strip())[:-1].split("-")
    spelled = [
        part.upper() if len(part) == 2 else part.title() if len(part) == 4 else part
        for part in rest
    ]
    return "-".join([language, *spelled])


def memoq_language(code: str) -> str:
    """memoQ's `ger-AT` as `de-AT`."""
    return language_tag(re.sub("^nnb", "nb", code))


def windows_language(lcid: int) -> str | None:
    """The code for a Windows language id or, for a region that we lack, for its language."""
    if code := _WINDOWS.get(lcid) or windows_locale.get(lcid):
        return language_tag(code)
    usual = 0x400 | lcid & 0x3FF
    code = _WINDOWS.get(usual) or windows_locale.get(usual)
    # Croatian, Serbian and Bosnian share a number.
    return primary(code) if code and usual != 0x41A else None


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


@lru_cache(maxsize=1024)
def _key(code: str) -> str:
    language, _, rest = (code.lower().replace("_", "-") + "-").partition("-")
    if re.fullmatch("[a-z]{3}", language):
        from langcodes import standardize_tag

        # It also replaces Tagalog by Filipino.
        language = "tl" if language == "tgl" else standardize_tag(language).partition("-")[0]
    return f"{language}-{rest}"
