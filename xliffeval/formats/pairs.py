"""Which of a multilingual entry's languages are source and target, in TMs and glossaries."""

from collections.abc import Iterable, Sequence

from xliffeval.errors import InputError
from xliffeval.formats.interface import Reading
from xliffeval.languages import closest, primary
from xliffeval.notices import Label, Notice

UNKNOWN = "und"


def choose_sides(
    languages: Sequence[str], declared: str | None, reading: Reading
) -> tuple[list[int], list[int]]:
    """The positions of the sources and of the targets. No source: the wanted pair is not there.

    `declared` is the file's own source language.
    """
    source, target = reading.source_lang, reading.target_lang
    places = list(range(len(languages)))
    if set(languages) == {UNKNOWN}:
        return places[:1], places[1:]

    def among(wanted: str | None, places: list[int]) -> list[int]:
        codes = closest(wanted, [languages[place] for place in places]) if wanted else None
        return [place for place in places if codes is None or languages[place] in codes]

    def count(places: list[int]) -> int:
        return len({languages[place].lower() for place in places})

    if source:
        sources = among(source, places)
    else:
        wanted = among(target, places) if target else []
        rest = [place for place in places if place not in wanted] or places[:1]
        first = among(languages[rest[0]], rest) if rest and count(places) < 3 else rest
        sources = (among(declared, rest) if declared else []) or first
    if len(sources) == len(places) and count(places) < 3:
        # Both are one language, as in a TM of edits or of British for American English.
        sources = sources[:1]
    targets = among(target, [place for place in places if place not in sources])
    if not sources or (target and not targets):
        return [], []
    if count(sources) > 1:
        raise _several(languages, "--source-lang" if source else "--source-lang and --target-lang")
    if reading.whole:
        return sources, targets
    # Another variety of the source language is not the translation.
    own = primary(languages[sources[0]])
    targets = [place for place in targets if primary(languages[place]) != own] or targets
    if count(targets) > 1:
        raise _several(languages, "--target-lang")
    return sources, targets


def _several(languages: Iterable[str], flags: str) -> InputError:
    said = (
        f"It holds several languages ({{held}}). Choose the pair with {flags}. From one source "
        "language, `convert --split-by language` writes them all."
    )
    return InputError(Notice("languages", said, held=_listed(languages)))


def no_pair(languages: Iterable[str]) -> InputError:
    said = (
        "No entry has the wanted language pair. Choose with --source-lang and --target-lang "
        "among: {held}."
    )
    return InputError(Notice("languages", said, held=_listed(languages)))


def _listed(languages: Iterable[str]) -> Label:
    return Label(", ".join(list(dict.fromkeys(languages))[:30]) or "none")
