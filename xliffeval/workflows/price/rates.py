"""What was agreed, and which of it holds for one vendor and language pair."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

from xliffeval.bands import OTHER_BANDS, tm_bands
from xliffeval.errors import InputError, UsageError
from xliffeval.languages import language_tag, pair_label, primary, same_language
from xliffeval.notices import Label, Notice, Person
from xliffeval.settings import BAND_EDGES
from xliffeval.workflows.price.money import FULL, ZERO

UNITS = ("word", "character", "hour")
METRICS = ("fms", "pem", "ter")
ASIAN_WORDS = ("characters", "gmx")
REVISION = "revision"
BEST_MATCH = 102
ANY = "*"
_SET_A_RATE = Notice(
    "set a rate", "Set per_word, per_character or per_hour in the rates file, or pass --per-word."
)

Pair: TypeAlias = tuple[str, str]


class Step(NamedTuple):
    """A range of match rates or scores, both ends included, and the percent that it pays."""

    low: int
    high: int
    percent: Decimal

    @property
    def name(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}-{self.high}"


@dataclass(frozen=True)
class Terms:
    """All that prices one vendor's work in one language pair."""

    unit: str
    rate: Decimal
    currency: str | None
    minimum: Decimal
    minimum_per_job: Decimal
    asian_words: str | None
    edges: tuple[int, ...]
    bands: tuple[tuple[str, Decimal], ...]
    """Every band, best first, with its percent."""
    unnamed: tuple[str, ...]
    """The bands that pay in full because the rates do not name them."""
    metric: str | None
    steps: tuple[Step, ...]
    """Cover every score of `metric`, least editing first."""
    pair_missed: bool
    """No pair fits, although one looks as if it was meant to."""


@dataclass(frozen=True)
class Rates:
    """A rates file, or one of its pairs or vendors. What is not set here is inherited."""

    unit: str | None = None
    rate: Decimal | None = None
    currency: str | None = None
    minimum: Decimal | None = None
    minimum_per_job: Decimal | None = None
    asian_words: str | None = None
    matches: Sequence[Step] = ()
    bands: Mapping[str, Decimal] = field(default_factory=dict)
    """Those that are not a range of match rates."""
    metric: str | None = None
    steps: Sequence[Step] = ()
    pairs: Mapping[Pair, "Rates"] = field(default_factory=dict)
    vendors: Mapping[str, "Rates"] = field(default_factory=dict)
    aliases: Sequence[str] = ()

    @property
    def parts(self) -> list["Rates"]:
        inner = (*self.pairs.values(), *self.vendors.values())
        return [self, *(part for rates in inner for part in rates.parts)]

    @property
    def is_priced(self) -> bool:
        """A preset alone is not."""
        return any(part.rate for part in self.parts)

    @property
    def has_grid(self) -> bool:
        """In this part itself."""
        return bool(self.matches or self.bands or self.steps)

    def without_grids(self) -> "Rates":
        """The same prices, with no discount anywhere."""
        bare = replace(self, matches=(), bands={}, metric=None, steps=())
        return bare._inside(Rates.without_grids)

    def with_flat_mt(self, percent: Decimal) -> "Rates":
        flat = replace(self, bands={**self.bands, "mt": percent}, metric=None, steps=())
        return flat._inside(lambda rates: rates.with_flat_mt(percent))

    def _inside(self, change: Callable[["Rates"], "Rates"]) -> "Rates":
        return replace(
            self,
            pairs={pair: change(own) for pair, own in self.pairs.items()},
            vendors={vendor: change(own) for vendor, own in self.vendors.items()},
        )

    @property
    def vendor_aliases(self) -> dict[str, Sequence[str]]:
        return {vendor: own.aliases for vendor, own in self.vendors.items()}

    def _layers(self, vendor: str | None, source: str | None, target: str | None) -> list["Rates"]:
        """The general rates, the pair's, the vendor's and the vendor's pair's, in turn."""
        layers = [self, *_fitting(self.pairs, source, target)]
        if own := self.vendors.get(vendor or ""):
            if own.currency and self.currency and own.currency != self.currency:
                layers = [
                    replace(layer, rate=None, minimum=None, minimum_per_job=None)
                    for layer in layers
                ]
            layers += [own, *_fitting(own.pairs, source, target)]
        return layers

    def pays_revision(self, vendor: str | None, source: str | None, target: str | None) -> bool:
        return any(REVISION in layer.bands for layer in self._layers(vendor, source, target))

    def terms(
        self, vendor: str | None, source: str | None, target: str | None, edges: Sequence[int]
    ) -> Terms:
        pair, layers = Label(pair_label(source, target)), self._layers(vendor, source, target)
        priced = next((layer for layer in reversed(layers) if layer.rate is not None), None)
        if priced is None or priced.rate is None or priced.unit is None:
            whose = "{vendor:q} in {pair}" if vendor else "{pair}"
            said = f"There is no rate for {whose}. {{step}}"
            raise InputError(
                Notice("no rate", said, vendor=Person(vendor), pair=pair, step=_SET_A_RATE)
            )
        edges = band_edges(layers, edges)
        named = {band: percent for layer in layers for band, percent in layer.bands.items()}
        for step in (step for layer in layers for step in layer.matches):
            inside = (band for band, low in tm_bands(edges).items() if step.low <= low <= step.high)
            named |= dict.fromkeys(inside, step.percent)
        every = [*tm_bands(edges), *OTHER_BANDS]
        # A flat MT rate agreed with one vendor is not undone by the general steps.
        mt = next((lay for lay in reversed(layers) if lay.metric or "mt" in lay.bands), self)
        return Terms(
            unit=priced.unit,
            rate=priced.rate,
            currency=_last(layers, "currency"),
            minimum=_last(layers, "minimum") or ZERO,
            minimum_per_job=_last(layers, "minimum_per_job") or ZERO,
            asian_words=_last(layers, "asian_words"),
            edges=tuple(edges),
            bands=tuple((band, named.get(band, FULL)) for band in every),
            unnamed=tuple(band for band in every if band not in named),
            metric=mt.metric,
            steps=_without_gaps(mt.steps, mt.metric) if mt.metric else (),
            pair_missed=any(_just_missed(layer.pairs, source, target) for layer in layers),
        )


def _last(layers: Sequence[Rates], key: str) -> Any:
    values = (getattr(layer, key) for layer in reversed(layers))
    return next((value for value in values if value is not None), None)


def band_edges(layers: Iterable[Rates], asked: Sequence[int]) -> list[int]:
    """The usual edges, except where the rates draw their own. Others must fit the rates."""
    edges, needed = set(BAND_EDGES), set[int]()
    for step in (step for layer in layers for step in layer.matches):
        inside = set(range(step.low + 1, step.high + 1))
        ends = {step.low, step.high + 1} - {0, BEST_MATCH + 1}
        edges, needed = edges - inside | ends, needed - inside | ends
    if tuple(asked) == BAND_EDGES:
        return sorted(edges) or list(asked)
    if missing := sorted(needed - set(asked)):
        said = (
            "--bands is {asked}, but the rates have a band that starts at {edge}. Leave --bands "
            "out, and the rates define the bands."
        )
        raise UsageError(Notice("usage", said, asked=",".join(map(str, asked)), edge=missing[0]))
    return list(asked)


def _without_gaps(steps: Sequence[Step], metric: str) -> tuple[Step, ...]:
    cuts = sorted({0, 101, *(s.low for s in steps), *(s.high + 1 for s in steps)})
    named = {step.low: step.percent for step in steps}
    filled = [Step(low, end - 1, named.get(low, FULL)) for low, end in pairwise(cuts)]
    return tuple(filled if metric == "ter" else reversed(filled))


def _fitting(pairs: Mapping[Pair, Rates], source: str | None, target: str | None) -> list[Rates]:
    """The pairs that cover these languages, the most exact last."""

    def covers(code: str, language: str | None) -> bool:
        is_prefix = f"{language}-".lower().startswith(f"{code}-".lower())
        return code == ANY or is_prefix or bool(language and code in _wider_codes(language))

    def exactness(pair: Pair) -> tuple[int, int]:
        of_source, of_target = map(_exactness, pair)
        return of_source + of_target, of_target

    certain = [pair for pair in pairs if all(map(covers, pair, (source, target)))]
    possible = [
        pair
        for pair in pairs
        if pair not in certain
        and all(
            c == ANY or same_language(c, x) for c, x in zip(pair, (source, target), strict=True)
        )
    ]
    if any(ANY not in pair for pair in certain):
        possible = []
    if len(possible) > 1 or (possible and not (source and target)):
        said = (
            "Work in {pair} could be {pairs} in the rates. Give it its own pair there, or set its "
            "languages with --source-lang and --target-lang, or with --labels."
        )
        own, *others = (Label(pair_label(*pair)) for pair in [(source, target), *possible])
        raise InputError(Notice("pair unknown", said, pair=own, pairs=others))
    return [pairs[pair] for pair in sorted([*certain, *possible], key=exactness)]


@cache
def _wider_codes(language: str) -> list[str]:
    """By CLDR: zh-CN is zh-Hans, es-MX is es-419, and nb is no."""
    from babel.core import get_global

    first, *rest = language_tag(language).split("-")
    region = [part for part in rest if len(part) in (2, 3)][:1]
    likely, place = get_global("likely_subtags"), "_".join([first, *region])
    usual = (likely.get(place) or likely.get(first) or "").split("_")
    script = [part for part in (*rest, *usual[1:]) if len(part) == 4][:1]
    wider = [[first, *script], [first, *region], [first, *script, *region]]
    # Other parents, such as pt-PT of pt-AO, are markets of their own.
    parents = (get_global("parent_exceptions").get(code) for code in (place, first))
    wider += [parent.split("_") for parent in parents if parent in ("es_419", "no")]
    return ["-".join(parts) for parts in wider]


def _exactness(code: str) -> int:
    """A country says more than a script or a part of the world, and nb more than no."""
    if code in (ANY, "no"):
        return int(code != ANY)
    return 2 + sum(2 if len(part) == 2 else 1 for part in code.split("-")[1:])


def _just_missed(pairs: Mapping[Pair, Rates], source: str | None, target: str | None) -> bool:
    """Rates for en-US do not cover en-GB."""

    def alike(code: str, language: str | None) -> bool:
        return primary(code) in (ANY, primary(language or ""))

    near = any(all(map(alike, pair, (source, target))) for pair in pairs)
    return near and not _fitting(pairs, source, target)
