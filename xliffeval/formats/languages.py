"""Language codes as XML formats need and spell them."""

import re

from xliffeval.errors import OutputError

_TAG = re.compile(r"[A-Za-z]{1,8}(-[A-Za-z0-9]{1,8})*")


def language_tag(language: str | None) -> str | None:
    """The code as XLIFF and TMX accept it."""
    tag = (language or "").strip().replace("_", "-")
    if tag and not _TAG.fullmatch(tag):
        raise OutputError(
            f"{tag[:40]!r} is not a language code. Give one such as de or pt-BR, "
            "with --source-lang or --target-lang."
        )
    return tag or None


def closest(wanted: str, offered: list[str]) -> list[str]:
    """The codes that are this one or, failing that, a narrower or wider form of it."""
    key = _key(wanted)
    return [code for code in offered if _key(code) == key] or [
        code for code in offered if key.startswith(_key(code)) or _key(code).startswith(key)
    ]


def primary(language: str) -> str:
    """Without its region or script."""
    return _key(language).partition("-")[0]


def _key(language: str) -> str:
    return language.lower().replace("_", "-") + "-"
